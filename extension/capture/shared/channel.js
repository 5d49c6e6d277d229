// The hook and the relay are each one script, joined by build.rs from shared/ and their own folder.
// They talk through DOM events, which cross between the page's world and ours synchronously.

/** The one fixed type. The hook sends it before the page's first script, with the name that all others begin with. */
const HELLO = 'webmcp-inspector';
const TO_RELAY = 'event';
const TO_RELAY_COUNT = 'count';
const TO_RELAY_CONTEXT = 'context';
const TO_HOOK = 'order';
const TO_HOOK_FRAME = 'frame';
/** Random, so that a page can neither hear nor forge what is said. Empty until the two have met. */
let channelName = '';

// Taken before the page can replace them, and from `window`, which for a lent hook is not its own realm's.
const { apply } = window.Reflect;
const { stringify, parse } = window.JSON;
const { addEventListener: addListener, dispatchEvent: dispatch } = window.EventTarget.prototype;
const ChannelEvent = window.CustomEvent;
const detailOf = /** @type {() => unknown} */ (Object.getOwnPropertyDescriptor(ChannelEvent.prototype, 'detail')?.get);
const NativePromise = window.Promise;
const now = window.Date.now;
const later = window.setTimeout.bind(window);

// Any event target that both worlds share would do. This one keeps its listeners through document.open().
const channel = window.performance;
const ownDocument = window.document;

/** A frame's window can outlive its first, empty document, and our scripts with it. */
const isCurrent = () => window.document === ownDocument;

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
function send(type, text) {
  // With a prototype, a getter of the page's would be asked for the members that are left out.
  const init = { __proto__: null, detail: text, cancelable: true };
  return isCurrent() && !apply(dispatch, channel, [new ChannelEvent(type, init)]);
}

/**
 * @param {string} topic
 * @param {string} text
 */
function signal(topic, text) {
  if (channelName) send(channelName + topic, text);
}

/**
 * An event's `relatedTarget` is the one way to hand an object to the other world.
 * @param {string} topic
 * @param {EventTarget} object
 * @param {typeof FocusEvent} Carrier
 * @returns {boolean} whether a listener claimed it
 */
function offer(topic, object, Carrier) {
  const init = { __proto__: null, relatedTarget: object, cancelable: true };
  return channelName !== '' && !apply(dispatch, channel, [new Carrier(channelName + topic, init)]);
}

/**
 * @param {string} topic
 * @param {(text: string) => void} listener
 */
function onSignal(topic, listener) {
  listen(channel, channelName + topic, (event) => {
    quietly(() => {
      const detail = apply(detailOf, event, []);
      if (typeof detail === 'string' && isCurrent()) listener(detail);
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
