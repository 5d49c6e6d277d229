// The inspector in Chrome's side panel. Each tab has a panel of its own, and the active tab's is shown,
// so a call or a conversation stays with the tab where it began.

import { createHost } from './host.js';

/** @type {Map<number, {frame: HTMLIFrameElement, host: import('./host.js').Host}>} */
const panels = new Map();

Object.assign(window, {
  hostFor: (/** @type {Window} */ panel) => [...panels.values()].find(({ frame }) => frame.contentWindow === panel)?.host,
});

/** @param {number} tabId */
function show(tabId) {
  if (!panels.has(tabId)) {
    const frame = Object.assign(document.createElement('iframe'), { src: 'panel.html', title: 'WebMCP Inspector' });
    panels.set(tabId, { frame, host: createHost(tabId) });
    document.body.append(frame);
  }
  for (const [id, { frame }] of panels) {
    frame.inert = id !== tabId;
    // An inert frame keeps the keyboard, and its script can take it back, as a consent question does.
    frame.contentDocument?.documentElement?.toggleAttribute('inert', frame.inert);
  }
  panels.get(tabId)?.frame.focus();
}

/** @param {number} tabId */
function forget(tabId) {
  const panel = panels.get(tabId);
  panels.delete(tabId);
  panel?.frame.remove();
  // The link's listeners keep it alive, so its log is emptied here.
  panel?.host.link.clear();
}

const { id: windowId } = await chrome.windows.getCurrent();
let hasSwitched = false;
chrome.tabs.onActivated.addListener((active) => {
  if (active.windowId !== windowId) return;
  hasSwitched = true;
  show(active.tabId);
});
chrome.tabs.onRemoved.addListener(forget);
// Chrome gives a tab a new id when it discards the tab's page to save memory.
chrome.tabs.onReplaced.addListener((_, replaced) => forget(replaced));

const [tab] = await chrome.tabs.query({ active: true, windowId });
if (tab?.id !== undefined && !hasSwitched) show(tab.id);
