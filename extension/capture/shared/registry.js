// Lists and runs the tools of one WebMCP implementation, whichever dialect it speaks.
// The relay has one for the browser's own; the hook has one for each polyfill.

/**
 * @typedef {object} Dialect
 * @property {() => any[] | Promise<any[]>} list
 * @property {(tool: any, input: object, options: {signal: AbortSignal}) => unknown} execute
 * @property {(tool: any) => boolean} [hidesHints] whether a listed tool may have lost `consequentialHint`, though it does not look so
 *
 * @typedef {object} RegistryHost
 * @property {() => boolean} isWatched
 * @property {() => void} listing called before each listing that is reported
 * @property {(listing: object, error?: unknown) => void} listed called for each part of one
 * @property {(count: number) => void} counted
 * @property {(windows: Set<Window>) => void} [sawOwners] those of all the tools in a listing that is reported
 * @property {Emit} emit for the events of our own calls
 *
 * @typedef {{request: number, name: string, input: string, registry: string}} Run
 */

/** `getTools()` sometimes never settles. */
const LISTING_DEADLINE_MS = 5000;
/** How often a listing that failed is asked for again, each time after twice as long. */
const MAX_RETRIES = 5;
/** A listing goes in parts of about this size, since all of it may be more than one message can carry. */
const PART_CHARACTERS = 1 << 18;

/**
 * Chrome 156 takes an object, and Chrome 150 and most polyfills JSON text. This value is both, so the
 * dialect never has to be found by trying, which could run a tool twice.
 * @param {string} json
 */
function inputForAnyDialect(json) {
  const input = parse(json);
  return Object(input) === input ? Object.defineProperty(input, Symbol.toPrimitive, { value: () => json }) : input;
}

/** @param {any} error */
const isForbidden = (error) => ['NotAllowedError', 'SecurityError'].includes(error.name);

/** @type {(tool: any) => Window} */
const ownerOf = (tool) => tool.source ?? tool.window ?? window;

/**
 * Newer versions give objects whose fields are getters, so each is read by name.
 * @param {any} tool
 * @param {Dialect} dialect
 */
function describeListed(tool, dialect) {
  return {
    name: shortText(tool.name),
    title: shortText(tool.title ?? ''),
    description: shortText(tool.description),
    inputSchema: textOrJsonPayload(tool.inputSchema),
    outputSchema: textOrJsonPayload(tool.outputSchema),
    annotations: describeAnnotations(tool.annotations),
    hintsFiltered: areFiltered(tool.annotations) || dialect.hidesHints?.(tool) || undefined,
  };
}

class Registry {
  /** @type {Map<string, any>} what `executeTool` takes, by name */
  #handles = new Map();
  /** @type {Map<string, string> | undefined} each definition as last reported */
  #reported;
  /** @type {Map<number, AbortController>} */
  #running = new Map();
  /** @type {Promise<void> | undefined} */
  #listing;
  #stale = true;
  #dueAt = Infinity;
  #lastCostMs = 0;
  #failures = 0;
  #dialect;
  #host;

  /**
   * @param {Dialect} dialect
   * @param {RegistryHost} host
   */
  constructor(dialect, host) {
    this.#dialect = dialect;
    this.#host = host;
  }

  /** Lists again soon. The wait grows with a listing's cost, so that churn cannot eat the page's time. */
  changed() {
    this.#stale = true;
    const wait = Math.max(this.#host.isWatched() ? 20 : 1000, Math.min(8 * this.#lastCostMs, 2000));
    if (now() + wait >= this.#dueAt) return;
    this.#dueAt = now() + wait;
    later(() => {
      this.#dueAt = Infinity;
      if (this.#stale) this.refresh();
    }, wait);
  }

  /** Reports every tool, for a new watcher. */
  reportAll() {
    this.#reported = undefined;
    this.#stale = true;
    this.refresh();
  }

  /** @param {Run} run */
  async run({ request, name, input }) {
    const controller = new AbortController();
    this.#running.set(request, controller);
    let received;
    let aborted = false;
    try {
      if (this.#listing || this.#stale) await this.refresh();
      const handle = this.#handles.get(name);
      if (!handle) throw new DOMException(`This document has no tool named "${name}".`, 'NotFoundError');
      const { signal: cancelled } = controller;
      cancelled.throwIfAborted();
      const value = inputForAnyDialect(input);
      this.#host.emit({ accepted: { request, input: jsonPayload(value) } });
      // Not every polyfill honours the signal.
      const abandoned = new NativePromise((_, reject) => listen(cancelled, 'abort', () => reject(cancelled.reason)));
      received = describeReceived(await NativePromise.race([abandoned, this.#dialect.execute(handle, value, { signal: cancelled })]));
    } catch (error) {
      received = { error: { ...describeError(error), stack: '' } };
      aborted = controller.signal.aborted;
    }
    this.#running.delete(request);
    this.#host.emit({ settled: { request, received, aborted } });
  }

  /** @param {string} name */
  has(name) {
    return this.#handles.has(name);
  }

  /** @param {number} request */
  cancel(request) {
    this.#running.get(request)?.abort();
  }

  /** Resolves once a listing that is newer than every change so far has answered. */
  async refresh() {
    await this.#listing;
    if (this.#stale) this.#listing ??= this.#list().finally(() => (this.#listing = undefined));
    await this.#listing;
  }

  async #list() {
    this.#stale = false;
    const [began, watched] = [now(), this.#host.isWatched()];
    if (watched) quietly(this.#host.listing);
    const asked = now();
    /** @type {any[] | undefined} */
    let tools = [];
    /** @type {unknown} */
    let error;
    try {
      const deadline = new NativePromise((resolve) => later(resolve, LISTING_DEADLINE_MS));
      tools = await NativePromise.race([this.#dialect.list(), deadline]);
    } catch (refusal) {
      error = refusal;
    }
    if (!tools) return this.changed();
    if (!error) this.#failures = 0;
    else if (!isForbidden(error) && this.#failures < MAX_RETRIES) return void later(() => this.changed(), 50 << this.#failures++);
    const answered = now();
    quietly(() => {
      // A listing has the tools of every same-origin frame.
      const own = tools.filter((tool) => ownerOf(tool) === window);
      this.#handles = new Map(own.map((tool) => [shortText(tool.name), tool]));
      this.#host.counted(own.length);
      if (!watched) return;
      for (const part of this.#difference()) this.#host.listed(part, error);
      this.#host.sawOwners?.(new Set(tools.map(ownerOf)));
    });
    // Not the wait for the answer, which on a busy page is the page's own work.
    this.#lastCostMs = asked - began + (now() - answered);
  }

  *#difference() {
    const before = this.#reported;
    /** @type {object[]} */
    let changed = [];
    let characters = 0;
    this.#reported = new Map();
    for (const [name, handle] of this.#handles) {
      const tool = quietly(() => describeListed(handle, this.#dialect)) ?? { name };
      const text = stringify(tool);
      this.#reported.set(name, text);
      if (before?.get(name) === text) continue;
      changed.push(tool);
      characters += text.length;
      if (characters < PART_CHARACTERS) continue;
      yield { whole: false, changed, removed: [], more: true };
      [changed, characters] = [[], 0];
    }
    const removed = [...(before?.keys() ?? [])].filter((name) => !this.#handles.has(name));
    yield { whole: !before, changed, removed };
  }
}
