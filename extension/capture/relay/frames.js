// Reads the `<iframe>`s of the document, as src/recording/frames.rs describes them.

const MAX_FRAMES = 200;
let reportedFrames = '[]';

function reportFrames() {
  const frames = [...document.getElementsByTagName('iframe')].slice(0, MAX_FRAMES).flatMap((frame) => quietly(() => describeFrame(frame)) ?? []);
  const text = stringify(frames);
  if (text !== reportedFrames) emit({ frames });
  reportedFrames = text;
}

/** @param {HTMLIFrameElement} frame */
function describeFrame(frame) {
  // What this document's header would let a frame have that asks for it.
  const trial = Object.assign(document.createElement('iframe'), { src: frame.src, allow: 'tools' });
  return {
    element: idOf(frame),
    selector: selectorOf(frame),
    src: shortText(frame.src),
    allow: shortText(frame.allow),
    position: positionIn(window, frame.contentWindow),
    mayDelegate: /** @type {any} */ (trial).featurePolicy?.allowsFeature('tools') ?? true,
  };
}

/**
 * The one thing that a frame and a parent of another origin both know about it.
 * @param {Window} outer
 * @param {Window | null} inner
 */
function positionIn(outer, inner) {
  for (let position = 0; position < outer.length; position++) if (outer[position] === inner) return position;
  return undefined;
}
