// Hears a development server swap a module, after which changed tools are the developer's own doing.

/** How Vite asks for a changed module, and how webpack does. */
const HOT_UPDATE = /[?&]t=\d{13}\b|\.hot-update\./;

/** @type {PerformanceObserver | undefined} */
let updateObserver;

function observeHotUpdates() {
  updateObserver ??= new PerformanceObserver((entries) => reportHotUpdate(entries.getEntries()));
  updateObserver.observe({ type: 'resource' });
}

/** @param {PerformanceEntryList} entries */
function reportHotUpdate(entries = updateObserver?.takeRecords() ?? []) {
  const isUpdate = (/** @type {any} */ { name, initiatorType }) => HOT_UPDATE.test(name) && ['script', 'other'].includes(initiatorType);
  if (entries.some(isUpdate)) emit({ hotUpdate: {} });
}
