// The toolbar icon: it shows the tab's number of tools, and opens the side panel.
// Only frames that have tools write here, and nothing else wakes this worker.

/** Frames often report together, as when a page loads. */
const GATHER_MS = 50;
/** A frame that is busy or paused in the debugger is not waited for. */
const ANSWER_MS = 1000;

/** @type {Map<number, {stale: boolean}>} the tabs that are being counted */
const counting = new Map();

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

chrome.runtime.onInstalled.addListener(() => chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true }));

chrome.runtime.onMessage.addListener((message, { tab }) => {
  // It fails when the tab has closed.
  if (typeof message?.toolCount === 'number' && tab?.id !== undefined) refresh(tab.id).catch(() => {});
});

/** @param {number} tabId */
async function refresh(tabId) {
  const underWay = counting.get(tabId);
  if (underWay) return void (underWay.stale = true);
  const state = { stale: true };
  counting.set(tabId, state);
  try {
    while (state.stale) {
      await pause(GATHER_MS);
      state.stale = false;
      await show(tabId, await countTools(tabId));
    }
  } finally {
    counting.delete(tabId);
  }
}

/**
 * Asks every frame afresh, because Chrome may stop this worker at any time and its memory with it.
 * @param {number} tabId
 */
async function countTools(tabId) {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  const tooLate = pause(ANSWER_MS);
  const answers = frames
    .filter((frame) => frame.documentLifecycle === 'active')
    .map(({ documentId }) => Promise.race([chrome.tabs.sendMessage(tabId, 'toolCount', { documentId }), tooLate]).catch(() => 0));
  return (await Promise.all(answers)).reduce((sum, count) => sum + (count > 0 ? count : 0), 0);
}

/**
 * @param {number} tabId
 * @param {number} count
 */
function show(tabId, count) {
  const { name } = chrome.runtime.getManifest();
  return Promise.all([
    chrome.action.setBadgeText({ tabId, text: count > 999 ? '999+' : String(count || '') }),
    chrome.action.setBadgeBackgroundColor({ tabId, color: '#8ff0c4' }),
    chrome.action.setTitle({ tabId, title: count ? `${name}: ${count} ${count === 1 ? 'tool' : 'tools'}` : name }),
  ]);
}
