// Values as src/recording/event.rs reads them.

/** @typedef {{text: string, fullLength?: number}} Payload */
/** @typedef {{name: string, message: string, stack: string}} Thrown */
/** @typedef {(event: object) => void} Emit */

/** In characters. A watcher can ask for more. */
const DEFAULT_PAYLOAD_LIMIT = 1 << 20;
const TEXT_LIMIT = 1 << 16;
let payloadLimit = DEFAULT_PAYLOAD_LIMIT;

/** @param {object} event */
function encode(event) {
  const text = stringify(event);
  // Rust's strings cannot hold a lone surrogate, and one would cost the whole event.
  if (!text.includes('\\ud')) return text;
  return stringify(event, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value));
}

/**
 * @param {string} text
 * @param {number} fullLength
 * @returns {Payload}
 */
function payload(text, fullLength = text.length) {
  return fullLength > payloadLimit ? { text: text.slice(0, payloadLimit), fullLength } : { text };
}

/**
 * @param {unknown} value
 * @returns {Payload | undefined} nothing where JSON has no text for it
 */
function jsonPayload(value) {
  const text = quietly(() => stringify(value));
  return text === undefined ? undefined : payload(text);
}

/**
 * Chrome 150 and some polyfills hold schemas and inputs as JSON text already.
 * @param {unknown} value
 */
function textOrJsonPayload(value) {
  if (value === null) return undefined;
  return typeof value === 'string' ? payload(value) : jsonPayload(value);
}

/**
 * A name, description or message. An object is not converted, as that would run the page's code.
 * @param {unknown} value
 */
function shortText(value) {
  if (value === undefined || Object(value) === value) return '';
  const text = String(value);
  return text.length > TEXT_LIMIT ? `${text.slice(0, TEXT_LIMIT)}… (cut from ${text.length} characters)` : text;
}

/**
 * @param {any} error
 * @returns {Thrown}
 */
function describeError(error) {
  const read = (/** @type {string} */ key) => shortText(quietly(() => error[key]));
  const [name, message] = [read('name'), read('message')];
  if (name || message) return { name, message, stack: read('stack') };
  return { name, message: shortText(Object(error) === error ? jsonPayload(error)?.text : String(error)), stack: '' };
}

/**
 * What `executeTool` resolved to. Some polyfills give the tool's own value instead of text.
 * @param {unknown} result
 */
function describeReceived(result) {
  return result === null ? 'null' : { text: textOrJsonPayload(result) ?? payload(typeof result) };
}

/**
 * Whether these come from something that fills in the hints that it knows, and does not know `consequentialHint`.
 * @param {any} annotations
 */
function areFiltered(annotations) {
  return annotations?.untrustedContentHint !== undefined && annotations.consequentialHint === undefined;
}

/** @param {any} annotations */
function describeAnnotations(annotations) {
  return {
    readOnlyHint: Boolean(annotations?.readOnlyHint),
    untrustedContentHint: Boolean(annotations?.untrustedContentHint),
    consequentialHint: Boolean(annotations?.consequentialHint),
    debugging: Boolean(annotations?.debugging),
  };
}
