// One port, straight to the relay of one document.

import { betweenPresses, withoutGesture } from './gesture.js';

/** A relay may start a moment after its document is announced. After these waits it is injected, as a page that was open before the extension needs. */
const RETRY_MS = [10, 40];

/**
 * @typedef {object} Listener
 * @property {(batch: string, acknowledge: () => void) => void} batch
 * @property {() => void} survey the relay has seen a frame that no event tells of
 * @property {() => void} closed the relay answered, and has gone
 * @property {() => void} unreachable
 */

export class Connection {
  /** @type {chrome.runtime.Port | undefined} */
  #port;
  #tabId;
  #documentId;
  #watch;
  #listener;

  /**
   * @param {number} tabId
   * @param {{documentId: string, url: string}} frame
   * @param {{limit?: number}} watch
   * @param {Listener} listener
   */
  constructor(tabId, { documentId, url }, watch, listener) {
    this.#tabId = tabId;
    this.#documentId = documentId;
    this.#watch = watch;
    this.#listener = listener;
    // The relay of any other document listens from its start, and one that is sandboxed would log a knock.
    if (url.startsWith('http')) this.#knock();
    this.#run();
  }

  /**
   * @param {object} message
   * @returns {boolean} whether the port was open
   */
  post(message) {
    try {
      withoutGesture(() => this.#port?.postMessage(message));
      return this.#port !== undefined;
    } catch {
      return false;
    }
  }

  /** Asks the relay to report all that holds now. */
  watch() {
    this.post({ watch: { ...this.#watch, key: this.#documentId } });
  }

  async #run() {
    const pause = (/** @type {number} */ ms) => () => new Promise((resolve) => setTimeout(resolve, ms));
    try {
      if (await this.#talk()) return this.#listener.closed();
      for (const prepare of [...RETRY_MS.map(pause), () => this.#execute({ files: ['extension/generated/relay.js'] })]) {
        await prepare();
        if (await this.#talk()) return this.#listener.closed();
      }
    } catch {
      // Injection was refused, or this extension has been reloaded.
    }
    this.#listener.unreachable();
  }

  /** A relay takes no port until it is asked to. This may run just before it starts. */
  #knock() {
    const func = () => /** @type {any} */ (Object.assign(globalThis, { knocked: true })).acceptPorts?.();
    this.#execute({ func }).catch(() => {});
  }

  /** @param {{func: () => unknown} | {files: string[], world?: 'MAIN'}} script */
  async #execute(script) {
    const target = { tabId: this.#tabId, documentIds: [this.#documentId] };
    return withoutGesture(() => chrome.scripting.executeScript({ target, injectImmediately: true, ...script }));
  }

  /** @returns {Promise<boolean>} once the port has closed: whether the relay ever answered */
  #talk() {
    return new Promise((resolve) => {
      const port = (this.#port = chrome.tabs.connect(this.#tabId, { documentId: this.#documentId }));
      let answered = false;
      port.onMessage.addListener((message) => {
        answered = true;
        if (message.survey) this.#listener.survey();
        else if (message.hookless) this.#injectHook().catch(() => {});
        else this.#listener.batch(message, () => betweenPresses(() => this.post({ ack: 1 })));
      });
      port.onDisconnect.addListener(() => {
        // Reading it marks it as handled.
        void chrome.runtime?.lastError;
        this.#port = undefined;
        resolve(answered);
      });
      this.watch();
    });
  }

  async #injectHook() {
    await this.#execute({ func: () => /** @type {any} */ (globalThis).expectHook() });
    await this.#execute({ files: ['extension/generated/hook.js'], world: 'MAIN' });
  }
}
