// The hook and the relay are each one script, joined by build.rs from shared/ and their own folder.
// They talk through DOM events, which cross between the page's world and ours synchronously.

const TO_RELAY = 'webmcp-inspector:event';
const TO_RELAY_COUNT = 'webmcp-inspector:count';
const TO_RELAY_CONTEXT = 'webmcp-inspector:context';
const TO_HOOK = 'webmcp-inspector:order';

// Taken before the page can replace them.
const { apply } = Reflect;
const { stringify, parse } = JSON;
const { addEventListener: addListener, dispatchEvent: dispatch } = EventTarget.prototype;
const ChannelEvent = CustomEvent;
const NativePromise = Promise;
const now = Date.now;
const later = setTimeout.bind(window);

// Any event target that both worlds share would do. This one keeps its listeners through document.open().
const channel = performance;
const ownDocument = document;

/** A frame's window can outlive its first, empty document, and our scripts with it. */
const isCurrent = () => document === ownDocument;

/**
 * @param {EventTarget} target
 * @param {string} type
 * @param {(event: any) => void} listener
 */
function listen(target, type, listener) {
  apply(addListener, target, [type, listener, true]);
}

/**
 * @param {string} type
 * @param {string} text
 * @returns {boolean} whether a listener claimed it
 */
function signal(type, text) {
  return isCurrent() && !apply(dispatch, channel, [new ChannelEvent(type, { detail: text, cancelable: true })]);
}

/**
 * @param {string} type
 * @param {(text: string, event: Event) => void} listener
 */
function onSignal(type, listener) {
  listen(channel, type, (event) => {
    quietly(() => {
      const { detail } = event;
      if (typeof detail === 'string' && isCurrent()) listener(detail, event);
    });
  });
}

/**
 * Runs our own work so that a fault in it never reaches the page.
 * @template T
 * @param {() => T} work
 * @returns {T | undefined}
 */
function quietly(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}
