// Hosts the link for the command line, which calls `inspector` over the DevTools Protocol.

import { Link } from '../link/link.js';

/** Characters of one schema, input or result. A report has no screen to keep responsive. */
const PAYLOAD_LIMIT = 16 * 1024 * 1024;

/** @type {number | undefined} */
let tabId;
/** @type {Link | undefined} */
let link;

const inspector = {
  /**
   * Replaces the inspected tab.
   * @param {string} url
   */
  async openTab(url) {
    link = undefined;
    // The page may have closed its own tab.
    if (tabId !== undefined) await chrome.tabs.remove(tabId).catch(() => {});
    tabId = (await chrome.tabs.create({ url })).id;
  },

  record() {
    const own = new Link(/** @type {number} */ (tabId), { payloadLimit: PAYLOAD_LIMIT });
    link = own;
    own.subscribe((/** @type {string} */ text) => {
      // The command line adds `deliver` as a binding.
      if (link === own) Reflect.get(globalThis, 'deliver')(text);
    });
  },

  /** @param {string} command */
  send(command) {
    link?.send(command);
  },
};

Object.assign(globalThis, { inspector });
