// The relay runs in every frame, in the extension's own world. It lists and runs the frame's native tools,
// hears their lifecycle events, reads forms, and carries those and the hook's reports to each link.

/** How long a new document holds its events for a link that may be on its way. One takes some 60 ms. */
const LISTENING_MS = 3000;

/** @type {any} */
let nativeContext;
/** @type {Registry} */
let nativeTools;
/** Chrome's id for this document, once a link has told it. */
let documentKey = '';
let isAccepting = false;
/** @type {WeakSet<Document>} */
const seenFrames = new WeakSet();

function start() {
  // The link injects this script into pages that seem to lack it.
  const world = /** @type {any} */ (globalThis);
  if (world.relayDocument === document) return;
  world.relayDocument = document;
  // A frame's window can pass from its first, empty document to this one, whose ports that relay must not take.
  const wasAccepting = world.refusePorts?.();
  // The link, the panel and other relays call these in this world.
  Object.assign(world, { acceptPorts, refusePorts, elementById, expectHook, lendHook, linkedData });

  nativeTools = new Registry(
    { list: () => nativeContext?.getTools() ?? [], execute: (...args) => nativeContext.executeTool(...args) },
    { isWatched, listing: beforeListing, listed: afterListing, counted: (count) => setToolCount('native', count), sawOwners, emit: emitAnswer },
  );
  useNativeContext(/** @type {any} */ (document).modelContext);
  listenOnWindow();
  meetHook();
  // The link cannot run its knock in every other kind of document.
  if (world.knocked || wasAccepting || !ownDocument.URL.startsWith('http')) acceptPorts();
  if (/** @type {any} */ (document).prerendering) listen(document, 'prerenderingchange', listenForAWhile);
  else listenForAWhile();
}

/** The first use of `chrome.runtime` is a quarter of what we add to a frame's load, so it waits for a link to knock. */
function acceptPorts() {
  isAccepting = true;
  chrome.runtime.onConnect.addListener(onConnect);
}

function refusePorts() {
  if (isAccepting) chrome.runtime.onConnect.removeListener(onConnect);
  return isAccepting;
}

/**
 * How a form's call ended is judged by its steps, so they go before its answer.
 * @type {Emit}
 */
function emitAnswer(event) {
  if ('settled' in event) quietly(checkActiveForms);
  emit(event);
}

/** @param {EventTarget | undefined} context */
function useNativeContext(context) {
  nativeContext = context;
  if (context) listen(context, 'toolchange', onToolChange);
}

/**
 * See `noticeOriginTrial` in the hook. No script of the page's can give an object this tag in our world.
 * @param {FocusEvent} offer
 */
function onContextOffered(offer) {
  const context = /** @type {any} */ (offer.relatedTarget);
  if (context?.[Symbol.toStringTag] !== 'ModelContext' || !isCurrent()) return;
  offer.preventDefault();
  if (nativeContext) return;
  hearLifecycle(false);
  useNativeContext(context);
  hearLifecycle(isListening());
  nativeTools.changed();
}

/** Safe to repeat, which is needed because document.open() drops these listeners. */
function listenOnWindow() {
  listen(window, 'pagehide', onPageHide);
  listen(window, 'pageshow', onPageShow);
  listen(window, 'DOMContentLoaded', onParsed);
  listenForFormEvents(window);
}

/** @param {string} json */
function onHookEvent(json) {
  if (json.startsWith('{"started"')) onExecuted();
  if (json.startsWith('{"answered"')) checkActiveForms();
  if (json.startsWith('{"registered"') || json.startsWith('{"unregistered"')) {
    reportHotUpdate();
    // The hook's word on a tool stands only until the next listing.
    nativeTools.changed();
  }
  forwardFromHook(json);
  if (json.startsWith('{"settled"')) flushOutboxes();
}

function onToolChange() {
  nativeTools.changed();
  checkActiveFormsSoon('redefined');
}

function beforeListing() {
  listenOnWindow();
  hearLifecycle(true);
  askForHook();
  reportHotUpdate();
  reportForms();
  emit({ listing: {} });
}

/**
 * @param {{whole?: boolean}} listing
 * @param {any} [error]
 */
function afterListing(listing, error) {
  /** @type {Record<string, string>} */
  const refusals = { NotAllowedError: 'policy', SecurityError: 'documentDomain' };
  const missing = isSecureContext ? 'flagOff' : 'insecure';
  emit({ access: nativeContext ? (refusals[error?.name] ?? 'native') : missing });
  emit({ listed: listing });
  if (listing.whole) reportWaitingForms();
  if (nativeContext && !error) askAgainForMissingForms();
}

/**
 * No navigation tells a link of a `javascript:` frame, so it is asked to look.
 * @param {Set<Window>} owners
 */
function sawOwners(owners) {
  for (const owner of owners) {
    if (seenFrames.has(owner.document) || !attribute(owner.frameElement, 'src')?.startsWith('javascript:')) continue;
    seenFrames.add(owner.document);
    for (const port of watchers.keys()) port.postMessage({ survey: true });
  }
}

/** @param {chrome.runtime.Port} port */
function onConnect(port) {
  // The link tries again, and then finds the relay of the present document.
  if (!isCurrent()) return port.disconnect();
  port.onMessage.addListener((message) => quietly(() => obey(message, port)));
  port.onDisconnect.addListener(() => {
    // Reading it keeps "moved into back/forward cache" off the page's console.
    void chrome.runtime.lastError;
    removeWatcher(port);
    if (!isWatched()) fallAsleep();
  });
}

/**
 * @param {{watch?: {limit?: number, key: string}, ack?: number, run?: Run, cancel?: {request: number}, submit?: {name: string}, reset?: {name: string}}} message
 * @param {chrome.runtime.Port} port
 */
function obey({ watch, ack, run, cancel, submit, reset }, port) {
  if (watch) beginWatch(port, watch);
  if (ack) acknowledge(port);
  if (run?.registry === 'native') nativeTools.run(run).then(flushOutboxes);
  else if (run) signal(TO_HOOK, stringify({ run }));
  if (cancel) {
    nativeTools.cancel(cancel.request);
    signal(TO_HOOK, stringify({ cancel }));
  }
  if (submit) submitForm(submit.name);
  if (reset) resetForm(reset.name);
}

/**
 * Tells a new link all that it has missed and that still holds. Other links hear it again, to no effect.
 * @param {chrome.runtime.Port} port
 * @param {{limit?: number, key: string}} watch
 */
function beginWatch(port, { limit = DEFAULT_PAYLOAD_LIMIT, key }) {
  documentKey = key;
  payloadLimit = Math.max(payloadLimit, limit);
  addWatcher(port);
  hearLifecycle(true);
  emit({ hello: { origin: window.origin, name: shortText(window.name), position: positionIn(parent, window) } });
  wakeHook();
  observeForms();
  observeHotUpdates();
  nativeTools.reportAll();
  // `readyState` is "interactive" already while deferred scripts are still to run.
  const [timing] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  if (document.readyState === 'complete' || timing?.domContentLoadedEventStart > 0) reportReady();
  if (document.readyState === 'complete') reportLoaded();
}

function linkedData() {
  const blocks = [...document.querySelectorAll('script[type="application/ld+json" i]')].slice(0, 20);
  return blocks.map((block) => payload(block.textContent ?? ''));
}

function onParsed() {
  if (!isWatched()) return;
  reportReady();
  nativeTools.changed();
}

function reportReady() {
  emit({ ready: { linkedData: linkedData() } });
}

/** Waits for the tools of the loaded page, so that "loaded" never comes with a list from before its forms. */
async function reportLoaded() {
  if (!isWatched()) return;
  await nativeTools.refresh();
  emit({ loaded: {} });
}

function listenForAWhile() {
  const held = holdEvents();
  hearLifecycle(true);
  // The second wait lets a port's arrival go first when one long task has outlasted the first.
  later(() => later(() => stopHolding(held) && fallAsleep(), 200), LISTENING_MS);
}

function wakeHook() {
  if (isWatched()) signal(TO_HOOK, stringify({ mode: 'watched', limit: payloadLimit, key: documentKey }));
}

function fallAsleep() {
  payloadLimit = DEFAULT_PAYLOAD_LIMIT;
  hearLifecycle(false);
  signal(TO_HOOK, stringify({ mode: 'asleep' }));
  stopObservingForms();
  stopExpectingHook();
  updateObserver?.disconnect();
}

/** @param {PageTransitionEvent} event */
function onPageHide(event) {
  if (!event.isTrusted) return;
  // Any order makes the hook send what it holds.
  if (isListening()) signal(TO_HOOK, '{}');
  reportDispatch();
  sendRemainder();
  announceToolCount(false);
}

/** @param {PageTransitionEvent} event */
function onPageShow(event) {
  if (!event.isTrusted) return;
  if (!event.persisted) return void reportLoaded();
  // Back from the back/forward cache, where the ports were closed without a word to this end.
  forgetWatchers();
  stopObservingForms();
  listenForAWhile();
  signal(TO_HOOK, stringify({ mode: 'listening' }));
  announceToolCount(true);
}
