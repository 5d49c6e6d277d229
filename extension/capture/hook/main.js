// The hook runs in the page's own world, before the page's scripts. It alone sees refused registrations,
// other callers' inputs and results, thrown errors and polyfills. The page must behave as if it were not there.

/**
 * `listening` lasts until the relay knows whether an inspector is open: calls are reported, for it to hold.
 * @type {'listening' | 'watched' | 'asleep'}
 */
let mode = 'listening';
let lastId = 0;
/** @type {object | undefined} */
let nativePrototype;

/** Asks for no element, since the first one makes the browser build this world's HTML classes. */
const hasScripts = () => document.scripts.length > 0;

function start() {
  // The link injects this script into pages that seem to lack it, and one may outlive an extension reload.
  if (signal(TO_HOOK, '{}')) return;
  const late = hasScripts();
  onSignal(TO_HOOK, (text, event) => {
    event.preventDefault();
    obey(parse(text), late);
  });
  quietly(() => hookNativeApi(/** @type {any} */ (window).ModelContext?.prototype));
  quietly(lookOutForPolyfills);
}

/**
 * @param {{mode?: typeof mode, limit?: number, run?: Run, cancel?: {request: number}}} order
 * @param {boolean} late
 */
function obey(order, late) {
  flushBacklog();
  if (order.run) polyfills.get(order.run.registry)?.run(order.run);
  if (order.cancel) for (const polyfill of polyfills.values()) polyfill.cancel(order.cancel.request);
  if (!order.mode) return;
  mode = order.mode;
  payloadLimit = order.limit ?? DEFAULT_PAYLOAD_LIMIT;
  if (mode !== 'watched') return;
  emit({ installed: { late } });
  for (const attempt of attempts) report(attempt);
  pollForPolyfills();
  for (const polyfill of polyfills.values()) polyfill.reportAll();
}

/** @param {object | undefined} prototype */
function hookNativeApi(prototype) {
  if (!prototype) return;
  nativePrototype = prototype;
  hookContext(prototype, 'native');
  wrap(SubmitEvent.prototype, 'respondWith', watchResponse);
}

/**
 * A token in a `<meta>` turns the API on after both scripts have started, and only in the page's world.
 * An event's `relatedTarget` carries the object to the relay, which can tell the browser's own from a polyfill.
 * @param {any} context
 */
function noticeOriginTrial(context) {
  const offer = quietly(() => new FocusEvent(TO_RELAY_CONTEXT, { relatedTarget: context, cancelable: true }));
  if (offer && !apply(dispatch, channel, [offer])) hookNativeApi(Object.getPrototypeOf(context));
}

/**
 * @param {object} context a `modelContext`, or the prototype of one
 * @param {string} registry
 */
function hookContext(context, registry) {
  wrap(context, 'registerTool', (original, self, args) => watchRegistration(registry, original, self, args));
  wrap(context, 'executeTool', watchRequest);
  wrap(context, 'provideContext', (original, self, args) => watchProvision(registry, original, self, args));
  wrap(context, 'unregisterTool', (original, self, args) => {
    // A polyfill that knows tools by identity was given our stand-in.
    const standIns = args.map((arg) => (Object(arg) === arg && standing(registry).find(({ tool }) => tool === arg)?.watched) || arg);
    const result = apply(original, self, standIns);
    quietly(() => withdrawAll(registry, typeof args[0] === 'string' ? args[0] : (args[0]?.name ?? '')));
    return result;
  });
  wrap(context, 'clearContext', (original, self, args) => {
    const result = apply(original, self, args);
    withdrawAll(registry);
    return result;
  });
}
