// Hears a development server swap a module, after which changed tools are the developer's own doing.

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
