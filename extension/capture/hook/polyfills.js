// Finds the page's own implementations of WebMCP, which no other part of the extension can see.
//
// A setter on `document` would catch one at once, but would make feature detection say yes. So we look
// whenever a script may have run. Tools that were registered before we looked are still listed and run.

const POLL_MS = 500;

/** @type {Map<string, Registry>} */
const polyfills = new Map();
/** @type {WeakSet<object>} */
const adopted = new WeakSet();
let polling = false;

function lookOutForPolyfills() {
  const look = () => quietly(() => hasScripts() && noticePolyfills());
  // A script element's `load` comes before the next script runs.
  listen(ownDocument, 'load', (event) => event.target.localName === 'script' && look());
  listen(ownDocument, 'readystatechange', look);
  if (nativePrototype || ownDocument.readyState !== 'loading') return;
  // Only here is a polyfill or an origin trial likely enough to pay for a look between inline scripts.
  const observer = new MutationObserver(look);
  observer.observe(ownDocument, { childList: true, subtree: true });
  listen(ownDocument, 'DOMContentLoaded', () => observer.disconnect());
}

/** Whether a polyfill stands before the browser's API. It may have been put there by the script that is running. */
function isNativeShadowed() {
  if (!Object.hasOwn(ownDocument, 'modelContext')) return false;
  quietly(noticePolyfills);
  return true;
}

function pollForPolyfills() {
  quietly(noticePolyfills);
  if (polling) return;
  polling = true;
  later(() => {
    polling = false;
    if (mode !== 'watched') return;
    quietly(dropRefusalsOfOtherRoutes);
    pollForPolyfills();
  }, POLL_MS);
}

function noticePolyfills() {
  const current = /** @type {any} */ (ownDocument).modelContext;
  if (current && !nativePrototype && !adopted.has(current)) noticeOriginTrial(current);
  // A page can fill in this one method on a browser that has all the others.
  if (current) wrap(current, 'waitForToolsUntil', watchAnnouncement);
  const isPolyfill = (/** @type {any} */ context) => Object(context) === context && Object.getPrototypeOf(context) !== nativePrototype;
  if (isPolyfill(current)) return adopt(current, 'polyfill');
  // Chrome 150's own alias is on the prototype, and reading it would print a deprecation warning.
  const old = Object.hasOwn(window.navigator, 'modelContext') && /** @type {any} */ (window.navigator).modelContext;
  if (isPolyfill(old)) adopt(old, 'legacy');
}

/**
 * @param {any} context
 * @param {string} name
 */
function adopt(context, name) {
  if (adopted.has(context)) return;
  adopted.add(context);
  const testing = Object.hasOwn(window.navigator, 'modelContextTesting') ? /** @type {any} */ (window.navigator).modelContextTesting : undefined;
  hookContext(context, name);
  if (testing) wrap(testing, 'executeTool', watchRequest);
  const registry = new Registry(dialectOf(context, testing, name), {
    isWatched: () => mode === 'watched',
    listing: () => emit({ listing: { registry: name } }),
    listed: (listing) => emit({ listed: { registry: name, listing } }),
    counted: (count) => signal(TO_RELAY_COUNT, String(count)),
    emit,
  });
  if (polyfills.size === 0) forwardLifecycleEvents(window);
  polyfills.set(name, registry);
  quietly(() => context.addEventListener('toolchange', () => registry.changed()));
  quietly(() => forwardLifecycleEvents(context));
  registry.changed();
}

/**
 * @param {any} context
 * @param {any} testing the old `navigator.modelContextTesting`
 * @param {string} registry
 * @returns {Dialect}
 */
function dialectOf(context, testing, registry) {
  if (context.getTools && context.executeTool) {
    return {
      list: () => context.getTools(),
      execute: (...args) => asOneRequest(() => context.executeTool(...args)),
      // `@mcp-b/global` may answer with the browser's listing, where the hint that it dropped is plainly false.
      hidesHints: (tool) => Boolean(context.__isBrowserMcpServer && tool.annotations),
    };
  }
  if (testing?.listTools && testing.executeTool) {
    return {
      list: () => testing.listTools(),
      execute: (tool, input, options) => asOneRequest(() => testing.executeTool(tool.name, String(input), options)),
      hidesHints: (tool) => !tool.annotations,
    };
  }
  // It can only be told of tools, so we stand in for the agent that it would hand them to.
  return {
    list: () => standing(registry).map((attempt) => ({ ...definitionOf(attempt), attempt })),
    execute: ({ attempt }, input, options) => attempt.watched.execute(parse(String(input)), options),
  };
}

/**
 * A polyfill's events keep `toolName` where the relay's world cannot read it.
 * @param {EventTarget} target
 */
function forwardLifecycleEvents(target) {
  for (const [type, kind] of [['toolactivated', 'activated'], ['toolcancel', 'cancelled']]) {
    listen(target, type, (event) => {
      if (!event.isTrusted && mode !== 'asleep') quietly(() => emit({ [kind]: { name: shortText(event.toolName) } }));
    });
  }
}
