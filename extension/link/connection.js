// One port, straight to the relay of one document.

/** A relay may start a moment after its document is announced. After these waits it is injected. */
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
   * @param {string} documentId
   * @param {{limit?: number}} watch
   * @param {Listener} listener
   */
  constructor(tabId, documentId, watch, listener) {
    this.#tabId = tabId;
    this.#documentId = documentId;
    this.#watch = watch;
    this.#listener = listener;
    this.#run();
  }

  /**
   * @param {object} message
   * @returns {boolean} whether the port was open
   */
  post(message) {
    try {
      this.#port?.postMessage(message);
      return this.#port !== undefined;
    } catch {
      return false;
    }
  }

  /** Asks the relay to report all that holds now. */
  watch() {
    this.post({ watch: this.#watch });
  }

  async #run() {
    const pause = (/** @type {number} */ ms) => () => new Promise((resolve) => setTimeout(resolve, ms));
    try {
      this.#knock();
      if (await this.#talk()) return this.#listener.closed();
      for (const prepare of [...RETRY_MS.map(pause), () => this.#inject()]) {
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
    chrome.scripting.executeScript({ target: this.#target, func, injectImmediately: true }).catch(() => {});
  }

  get #target() {
    return { tabId: this.#tabId, documentIds: [this.#documentId] };
  }

  /** @returns {Promise<boolean>} once the port has closed: whether the relay ever answered */
  #talk() {
    return new Promise((resolve) => {
      const port = (this.#port = chrome.tabs.connect(this.#tabId, { documentId: this.#documentId }));
      let answered = false;
      port.onMessage.addListener((message) => {
        answered = true;
        if (message.survey) this.#listener.survey();
        else this.#listener.batch(message, () => this.post({ ack: 1 }));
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

  /** For a page that was open before the extension was installed or reloaded. */
  async #inject() {
    const target = this.#target;
    await chrome.scripting.executeScript({ target, files: ['extension/generated/hook.js'], world: 'MAIN', injectImmediately: true });
    await chrome.scripting.executeScript({ target, files: ['extension/generated/relay.js'], injectImmediately: true });
  }
}
