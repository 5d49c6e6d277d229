// The page that hosts a panel records its tab and compiles the WASM before the panel is first shown.

import { watchPresses } from '../link/gesture.js';
import { Link } from '../link/link.js';

/** @typedef {{link: Link, module: Promise<WebAssembly.Module>, watchPresses: (view: Window) => void}} Host */

/** @type {Promise<WebAssembly.Module> | undefined} */
let module;

/**
 * @param {number} tabId
 * @returns {Host}
 */
export function createHost(tabId) {
  const link = new Link(tabId);
  module ??= WebAssembly.compileStreaming(fetch('../generated/panel_bg.wasm'));
  return { link, module, watchPresses };
}
