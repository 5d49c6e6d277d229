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
/** @type {typeof FocusEvent} taken at the start, where an origin trial may yet bring the API */
let Carrier;
/** How many of the promises that the page gave to `waitForToolsUntil` are pending. */
let announcements = 0;

/** Asks for no element, since the first one makes the browser build this world's HTML classes. */
const hasScripts = () => ownDocument.scripts.length > 0;

function start() {
  channelName = window.crypto.getRandomValues(new Uint32Array(4)).join('-');
  if (!send(HELLO, channelName)) return;
  const late = hasScripts();
  // An order can run the page's code, which would find its event's type in `window.event`.
  const blank = new window.EventTarget();
  listen(blank, 'order', (event) => quietly(() => obey(parse(String(apply(detailOf, event, []))), late)));
  onSignal(TO_HOOK, (detail) => apply(dispatch, blank, [new ChannelEvent('order', { detail })]));
  listen(channel, channelName + TO_HOOK_FRAME, (event) => quietly(() => install(event.relatedTarget)));
  quietly(() => hookNativeApi(/** @type {any} */ (window).ModelContext?.prototype));
  if (!nativePrototype) Carrier = window.FocusEvent;
  quietly(lookOutForPolyfills);
}

function helloAgain() {
  send(HELLO, channelName);
}

/**
 * @param {{mode?: typeof mode, limit?: number, key?: string, run?: Run, cancel?: {request: number}}} order
 * @param {boolean} late
 */
function obey(order, late) {
  flushBacklog();
  if (order.run) polyfills.get(order.run.registry)?.run(order.run);
  if (order.cancel) for (const polyfill of polyfills.values()) polyfill.cancel(order.cancel.request);
  if (order.key) listen(channel, order.key, helloAgain);
  if (!order.mode) return;
  mode = order.mode;
  payloadLimit = order.limit ?? DEFAULT_PAYLOAD_LIMIT;
  if (mode !== 'watched') return;
  emit({ installed: { late } });
  if (announcements > 0) emit({ announced: announcements });
  dropRefusalsOfOtherRoutes();
  for (const attempt of attempts) report(attempt);
  for (const removal of removals.values()) reportRemoval(removal);
  pollForPolyfills();
  for (const polyfill of polyfills.values()) polyfill.reportAll();
}

/** @type {Watcher} */
function watchAnnouncement(original, self, args) {
  if (args.length === 0) return apply(original, self, args);
  // The browser makes a promise of its argument in just this way.
  const promise = NativePromise.resolve(args[0]);
  const result = apply(original, self, [promise]);
  const count = (/** @type {number} */ change) => {
    announcements += change;
    if (mode !== 'asleep') emit({ announced: announcements });
  };
  count(1);
  apply(nativeThen, promise, [() => count(-1), () => count(-1)]);
  return result;
}

/** @param {object | undefined} prototype */
function hookNativeApi(prototype) {
  if (!prototype) return;
  nativePrototype = prototype;
  hookContext(prototype, 'native');
  wrap(window.SubmitEvent.prototype, 'respondWith', watchResponse);
}

/**
 * A token in a `<meta>` turns the API on after both scripts have started, and only in the page's world.
 * The relay is offered the object, since it can tell the browser's own from a polyfill.
 * @param {any} context
 */
function noticeOriginTrial(context) {
  if (quietly(() => offer(TO_RELAY_CONTEXT, context, Carrier))) hookNativeApi(Object.getPrototypeOf(context));
}

/**
 * @param {object} context a `modelContext`, or the prototype of one
 * @param {string} registry
 */
function hookContext(context, registry) {
  wrap(context, 'registerTool', (original, self, args) => watchRegistration(registry, original, self, args));
  wrap(context, 'executeTool', watchRequest);
  wrap(context, 'waitForToolsUntil', watchAnnouncement);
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
