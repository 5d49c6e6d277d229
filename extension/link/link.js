// Connects one extension page to every document of one tab. In src/recording, event.rs describes the lines
// that it gives, and command.rs the commands that it takes.

import { Connection } from './connection.js';
import { EventLog, lineOf } from './event-log.js';
import { withoutGesture } from './gesture.js';

/** @typedef {{documentId: string, parentDocumentId?: string, frameId: number, url: string, documentLifecycle?: string}} Frame */

/** How long a tab may go without a top-level document before we ask what became of it. */
const VACANCY_MS = 500;

export class Link {
  #log = new EventLog(() => this.#describePresent());
  /** @type {Map<string, {frame: Frame, connection: Connection}>} */
  #open = new Map();
  /** @type {Map<string, Frame>} every document announced so far */
  #known = new Map();
  /** @type {Frame | undefined} */
  #top;
  /** Rises with each commit, which outdates a survey that is under way. */
  #commits = 0;
  #watch;

  /**
   * @param {number} tabId
   * @param {{payloadLimit?: number}} [options] the most characters to capture of one value
   */
  constructor(tabId, { payloadLimit } = {}) {
    this.tabId = tabId;
    this.#watch = { limit: payloadLimit };
    if (!chrome.webNavigation || tabId < 0) {
      this.#reportUnreadableTab();
      return;
    }
    /** @type {<T extends {tabId: number}>(listener: (details: T) => void) => (details: T) => void} */
    const inTab = (listener) => (details) => details.tabId === tabId && listener(details);
    const { webNavigation } = chrome;
    webNavigation.onCommitted.addListener(inTab((frame) => this.#onCommitted(frame)));
    webNavigation.onBeforeNavigate.addListener(inTab(({ frameId }) => frameId === 0 && this.#emit({ navigating: true })));
    webNavigation.onErrorOccurred.addListener(inTab(({ frameId }) => frameId === 0 && this.#onArrived()));
    webNavigation.onHistoryStateUpdated.addListener(inTab((frame) => this.#onMoved(frame)));
    webNavigation.onReferenceFragmentUpdated.addListener(inTab((frame) => this.#onMoved(frame)));
    webNavigation.onCreatedNavigationTarget.addListener((opened) => opened.sourceTabId === tabId && this.#follow(opened.tabId));
    chrome.runtime.onMessage.addListener((message, sender) => {
      if (typeof message?.parting === 'string' && sender.tab?.id === tabId) this.#onParting(message.parting, sender);
    });
    this.#survey('present').then(() => this.#top && this.#checkForUnlistedFrames(this.#top));
  }

  /** @param {(text: string) => void} subscriber gets the events so far, and then each new one */
  subscribe(subscriber) {
    this.#log.subscribe(subscriber);
  }

  /** Forgets the events that the subscriber has had. */
  clear() {
    this.#log.clear();
  }

  /** Some versions of Chrome leave DevTools open when the extension is reloaded, and no event says so. */
  checkAlive() {
    const alive = Boolean(chrome.runtime?.id);
    if (!alive) this.#emit({ invalidated: {} });
    return alive;
  }

  /** @param {string} json one command */
  send(json) {
    if (!this.checkAlive()) return;
    const command = JSON.parse(json);
    if (command.navigate) return void chrome.tabs.update(this.tabId, { url: command.navigate.url }).catch(console.error);
    if (command.reload) return void chrome.tabs.reload(this.tabId).catch(console.error);
    const [{ document }] = Object.values(command);
    // Dated before it leaves, or the page could act on it earlier than it began.
    const sent = command.run && lineOf({ sent: command.run });
    const delivered = this.#open.get(document)?.connection.post(command);
    if (!sent) return;
    this.#log.add(sent);
    if (!delivered) this.#emit({ undelivered: { request: command.run.request } });
  }

  /** @param {object} event */
  #emit(event) {
    this.#log.add(lineOf(event));
  }

  /** @param {Frame} frame */
  #onCommitted(frame) {
    if (frame.documentLifecycle !== 'active') return;
    this.#commits++;
    const restored = this.#known.has(frame.documentId);
    this.#enter(frame, 'load');
    if (frame.frameId === 0) this.#onArrived();
    if (restored && frame.frameId === 0) this.#findUnlistedFrames(frame);
  }

  /** No commit tells of an error page, or of the frames of a page that was cached or prerendered. */
  #onArrived() {
    this.#emit({ navigating: false });
    this.#survey('load');
  }

  /** @param {Frame} frame */
  #onMoved({ documentId, frameId, url }) {
    if (frameId === 0) this.#emit({ navigating: false });
    const open = this.#open.get(documentId);
    if (open) open.frame = { ...open.frame, url };
    this.#emit({ moved: { key: documentId, url } });
  }

  /**
   * A document that ended before our port reached it.
   * @param {string} batch
   * @param {chrome.runtime.MessageSender} sender
   */
  #onParting(batch, { documentId, frameId, url }) {
    if (!documentId) return;
    // Under a frame id of its own, since its successor may be here already.
    if (!this.#known.has(documentId)) this.#announce({ documentId, frameId: -1, parentDocumentId: frameId ? '' : undefined, url: url ?? '' }, 'load');
    this.#log.add(`@${documentId}\n${batch}`);
    this.#emit({ gone: { key: documentId } });
  }

  /**
   * Connects to the documents that no event has told of.
   * @param {string} how
   * @returns {Promise<void>}
   */
  async #survey(how) {
    const commits = this.#commits;
    const all = await chrome.webNavigation.getAllFrames({ tabId: this.tabId }).catch(() => null);
    if (commits !== this.#commits) return this.#survey(how);
    const frames = (all ?? []).filter((frame) => frame.documentLifecycle === 'active').sort((a, b) => a.frameId - b.frameId);
    if (frames.length === 0 && !this.#top) return this.#reportUnreadableTab();
    const enterChildren = (/** @type {string | undefined} */ parent) => {
      for (const frame of frames.filter((child) => child.parentDocumentId === parent)) {
        // A page that could not be reached stays so until it commits again.
        if (frame.documentId !== this.#top?.documentId) this.#enter(frame, how);
        enterChildren(frame.documentId);
      }
    };
    enterChildren(undefined);
  }

  /**
   * The search for them logs an error in each frame that may not run scripts, so it is not made without cause.
   * @param {Frame} top
   */
  async #checkForUnlistedFrames(top) {
    const script = { target: { tabId: this.tabId }, func: () => window.length, injectImmediately: true };
    const [frames] = await withoutGesture(() => chrome.scripting.executeScript(script)).catch(() => []);
    const listed = [...this.#known.values()].filter((frame) => frame.parentDocumentId === top.documentId);
    if ((frames?.result ?? 0) > listed.length) await this.#findUnlistedFrames(top);
  }

  /**
   * webNavigation knows no `javascript:` frame, nor those of a page from the back/forward cache. A script still reaches them.
   * @param {Frame} top
   */
  async #findUnlistedFrames(top) {
    const everyFrame = { target: { tabId: this.tabId, allFrames: true }, func: () => location.href, injectImmediately: true };
    const found = await withoutGesture(() => chrome.scripting.executeScript(everyFrame)).catch(() => []);
    for (const { documentId, frameId, result } of found.sort((a, b) => a.frameId - b.frameId)) {
      const known = this.#known.get(documentId);
      const frame = { documentId, frameId, parentDocumentId: known?.parentDocumentId ?? top.documentId, url: result ?? '' };
      if (frameId !== 0 && this.#top === top) this.#enter(frame, 'load');
    }
  }

  /**
   * @param {Frame} frame
   * @param {string} how
   */
  #announce(frame, how) {
    this.#known.set(frame.documentId, frame);
    this.#emit(announcement(frame, how));
  }

  /**
   * @param {Frame} frame
   * @param {string} how
   */
  #enter(frame, how) {
    const key = frame.documentId;
    if (this.#open.has(key)) return;
    if (frame.frameId === 0) this.#top = frame;
    this.#announce(frame, how);
    const connection = new Connection(this.tabId, frame, this.#watch, {
      batch: (batch, acknowledge) => this.#log.add(`@${key}\n${batch}`, acknowledge),
      survey: () => this.#top && this.#findUnlistedFrames(this.#top),
      closed: () => this.#onClosed(key, true),
      unreachable: () => this.#onClosed(key, false),
    });
    this.#open.set(key, { frame, connection });
  }

  /**
   * @param {string} key
   * @param {boolean} answered
   */
  async #onClosed(key, answered) {
    this.#open.delete(key);
    const isTop = () => this.#top?.documentId === key && !this.#open.has(key);
    if (answered || !isTop()) this.#emit({ gone: { key } });
    if (answered && isTop()) await new Promise((resolve) => setTimeout(resolve, VACANCY_MS));
    if (!isTop() || !this.checkAlive()) return;
    const why = await this.#whyUnreachable(key, answered);
    if (isTop()) this.#emit(why ? { unreachable: { key, why } } : { gone: { key } });
  }

  /**
   * @param {string} key
   * @param {boolean} answered
   * @returns {Promise<string | undefined>} nothing if the tab has simply moved on
   */
  async #whyUnreachable(key, answered) {
    const frame = await chrome.webNavigation.getFrame({ tabId: this.tabId, frameId: 0 }).catch(() => null);
    if (frame && frame.documentId !== key) return void this.#survey('load');
    if (answered) return 'crashed';
    if (frame?.url.startsWith('file:') && !(await chrome.extension.isAllowedFileSchemeAccess())) return 'fileAccess';
    return frame?.errorOccurred ? 'loadFailed' : 'unreadable';
  }

  #reportUnreadableTab() {
    this.#emit(announcement({ documentId: 'unreadable', frameId: 0, url: '' }, 'present'));
    this.#emit({ unreachable: { key: 'unreadable', why: 'unreadable' } });
  }

  /**
   * Reports where a new tab leads, since a form tool may have been submitted into it.
   * @param {number} tabId
   */
  #follow(tabId) {
    const onParsed = async (/** @type {{tabId: number, frameId: number, url: string}} */ parsed) => {
      if (parsed.tabId !== tabId || parsed.frameId !== 0) return;
      stop();
      const func = () => /** @type {any} */ (globalThis).linkedData();
      const [top] = await withoutGesture(() => chrome.scripting.executeScript({ target: { tabId }, func, injectImmediately: true })).catch(() => []);
      this.#emit({ opened: { url: parsed.url, linkedData: top?.result ?? [] } });
    };
    const stop = () => chrome.webNavigation.onDOMContentLoaded.removeListener(onParsed);
    chrome.webNavigation.onDOMContentLoaded.addListener(onParsed);
    setTimeout(stop, 60_000);
  }

  #describePresent() {
    for (const { frame, connection } of this.#open.values()) {
      this.#emit(announcement(frame, 'present'));
      connection.watch();
    }
  }
}

/**
 * @param {Frame} frame
 * @param {string} how
 */
function announcement({ documentId, parentDocumentId, frameId, url }, how) {
  return { document: { key: documentId, parent: parentDocumentId, frame: frameId, url, how } };
}
