// Hears `toolactivated` and `toolcancel`, which carry a tool's name and nothing more.

/** Whether a script tool has started since the last `toolactivated`, which is then about that tool. */
let executed = false;

/** @type {EventTarget | undefined} */
let lifecycleTarget;

/** @param {boolean} wanted */
function hearLifecycle(wanted) {
  // Chrome 150 fires them on the window, and later versions on the context.
  const target = (lifecycleTarget = nativeContext && 'ontoolactivated' in nativeContext ? nativeContext : window);
  const method = wanted ? 'addEventListener' : 'removeEventListener';
  target[method]('toolactivated', onActivated);
  target[method]('toolcancel', onCancelled);
}

function onExecuted() {
  executed = true;
  // Microtasks run after each listener. Ours goes last, so that the page's still come before them.
  lifecycleTarget?.removeEventListener('toolactivated', onActivated);
  lifecycleTarget?.addEventListener('toolactivated', onActivated);
}

/** @param {Event & {toolName?: string}} event */
function onActivated({ isTrusted, toolName: name = '' }) {
  if (!isTrusted || !isListening()) return;
  // Searching the DOM costs too much to do for each call of a script tool.
  const form = executed && !hasFormNamed(name) ? undefined : quietly(() => activateForm(name));
  executed = false;
  emit({ activated: { name, form } });
}

/** @param {Event & {toolName?: string}} event */
function onCancelled({ isTrusted, toolName: name = '' }) {
  if (isTrusted) emit({ cancelled: { name } });
}
