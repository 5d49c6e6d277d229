// Chrome hands the user's last click in an extension page on to any page that it messages. No agent has such a
// gesture to give, so a tool that needs one would work from the panel alone.

/** How long a click's own handlers get to use the gesture, and the longest that a press can hold things up. */
const AFTER_RELEASE_MS = 100;
const LONGEST_PRESS_MS = 1000;

/** @type {(() => void)[] | undefined} what waits for the end of a press */
let waiting;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let release;

/**
 * Delegating a capability uses the gesture up, and is the one way to do so that shows nothing.
 * @template T
 * @param {() => T} reachThePage
 */
export function withoutGesture(reachThePage) {
  const options = { targetOrigin: location.origin, delegate: 'payment' };
  if (navigator.userActivation.isActive) postMessage(null, options);
  return reachThePage();
}

/**
 * For a message that the user did not ask for. Spending the gesture in the middle of a click would keep
 * that click from opening a file or copying.
 * @param {() => void} send
 */
export function betweenPresses(send) {
  if (waiting) waiting.push(send);
  else send();
}

/** @param {Window} view */
export function watchPresses(view) {
  const durations = { pointerdown: LONGEST_PRESS_MS, keydown: LONGEST_PRESS_MS, pointerup: AFTER_RELEASE_MS, keyup: AFTER_RELEASE_MS };
  for (const [type, ms] of Object.entries(durations)) {
    // Every other key acts as it goes down.
    view.addEventListener(type, (event) => (!('key' in event) || event.key === ' ') && holdFor(ms), true);
  }
}

/** @param {number} ms */
function holdFor(ms) {
  const held = (waiting ??= []);
  clearTimeout(release);
  release = setTimeout(() => {
    waiting = undefined;
    for (const send of held) send();
  }, ms);
}
