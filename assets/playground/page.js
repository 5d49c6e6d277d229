// What every page of the site needs.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * A failure that an agent can read and recover from. The browser hides the message of a thrown error.
 * @param {string} text
 */
export const failure = (text) => ({ isError: true, content: [{ type: 'text', text }] });

/**
 * Handles a form for people and agents alike. An agent gets what `handle` returns.
 * @param {string} id
 * @param {(values: Record<string, string>) => unknown} handle
 */
export function onSubmit(id, handle) {
  const form = /** @type {HTMLFormElement} */ (byId(id));
  form.addEventListener('submit', (/** @type {any} */ event) => {
    // respondWith() throws unless preventDefault() came first, and on a person's submit.
    event.preventDefault();
    const result = handle(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form))));
    if (event.agentInvoked) event.respondWith(Promise.resolve(result));
  });
}

/** The same server under its other name, which to the browser is another origin. */
export function otherOrigin() {
  const url = new URL(location.href);
  url.hostname = url.hostname === 'localhost' ? '127.0.0.1' : 'localhost';
  return url.origin;
}

/** Undefined in a browser without WebMCP, where the site still works for people. */
export const modelContext = /** @type {any} */ (document).modelContext;

export function showSupport() {
  byId('support').textContent = modelContext ? '● WebMCP is on' : '○ WebMCP is off in this browser';
  byId('support').classList.toggle('off', !modelContext);
}
