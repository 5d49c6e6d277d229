// Meets this document's hook, and gets one for a document that Chrome gave none.

/** The manifest leaves out `about:` and `blob:` frames, where Chrome logs an error for each that may not run scripts. */
const getsHookFromChrome = () => /^(?:https?|file):/.test(ownDocument.URL);
let hasAskedForHook = false;

function meetHook() {
  expectHook();
  if (getsHookFromChrome()) return;
  quietly(() => {
    const sandbox = attribute(frameElement, 'sandbox');
    if (sandbox === undefined || /allow-scripts/i.test(sandbox)) /** @type {any} */ (parent).lendHook(window);
  });
  stopExpectingHook();
}

function expectHook() {
  if (!channelName) listen(channel, HELLO, onHello);
}

function stopExpectingHook() {
  channel.removeEventListener(HELLO, onHello, true);
}

/** @param {any} hello */
function onHello(hello) {
  if (!isCurrent()) return;
  hello.preventDefault();
  stopExpectingHook();
  channelName = hello.detail;
  onSignal(TO_RELAY, (text) => text.split('\n').forEach(onHookEvent));
  onSignal(TO_RELAY_COUNT, (text) => setToolCount('polyfill', Number(text)));
  if (!nativeContext) listen(channel, channelName + TO_RELAY_CONTEXT, onContextOffered);
  if (isWatched()) later(wakeHook);
}

/**
 * The relay of a same-origin frame calls this before that frame's first script.
 * @param {Window} frame
 */
function lendHook(frame) {
  offer(TO_HOOK_FRAME, frame, FocusEvent);
}

/** For a page that was open before this extension was loaded, or a frame whose parent cannot reach it. */
function askForHook() {
  if (channelName || hasAskedForHook || (document.scripts.length === 0 && window !== top)) return;
  hasAskedForHook = true;
  expectHook();
  // One that outlived a reload of the extension still answers to the document's id, which no page knows.
  send(documentKey, '');
  stopExpectingHook();
  if (!channelName) for (const port of watchers.keys()) port.postMessage({ hookless: true });
}
