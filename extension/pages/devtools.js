import { createHost } from './host.js';

const host = createHost(chrome.devtools.inspectedWindow.tabId);
// The panel asks for it as it starts, which is sooner than `onShown` could hand it over.
Object.assign(window, { hostFor: () => host });
chrome.devtools.panels.create('WebMCP', '', 'extension/pages/panel.html');
