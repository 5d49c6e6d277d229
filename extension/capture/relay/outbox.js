// Batches events to each link. The first goes at once; the next wait for its acknowledgement or for a full
// batch, so one call is quick and a burst is cheap. What cannot be held is counted and reported.

const BATCH_LINES = 400;
const BATCH_CHARACTERS = 1 << 18;
/** A busy page is slow to hear acknowledgements, and the panel should not sit idle until it does. */
const MAX_BATCHES_IN_FLIGHT = 256;
/** After this many batches in quick succession, one that is not full waits a little for more. */
const BURST_BATCHES = 8;
const BURST_WAIT_MS = 8;
const MAX_HELD_CHARACTERS = 1 << 26;
/** A message can carry 64 MiB once escaped. */
const MAX_LINE_CHARACTERS = 24 << 20;
const RELISTING_MS = 1000;
const MAX_HOOK_EVENTS_A_SECOND = 200_000;

class Outbox {
  /** @type {chrome.runtime.Port | undefined} */
  port;
  /** @type {string[][]} */
  #batches = [];
  #lastBatchCharacters = 0;
  #characters = 0;
  #inFlight = 0;
  #dropped = 0;
  #lastPostAt = 0;
  #quickPosts = 0;
  #waiting = false;

  /** @param {string} line */
  add(line) {
    if (this.#characters + line.length > MAX_HELD_CHARACTERS || line.length > MAX_LINE_CHARACTERS) return this.drop();
    const last = this.#batches.at(-1);
    if (last && last.length < BATCH_LINES && this.#lastBatchCharacters + line.length < BATCH_CHARACTERS) {
      last.push(line);
      this.#lastBatchCharacters += line.length;
    } else {
      this.#batches.push([line]);
      this.#lastBatchCharacters = line.length;
    }
    this.#characters += line.length;
    this.#send();
  }

  drop() {
    this.#dropped++;
    this.#send();
  }

  acknowledge() {
    this.#inFlight--;
    this.#send();
  }

  /** Sends what there is, without waiting for a full batch. */
  flush(limit = MAX_BATCHES_IN_FLIGHT) {
    while (this.port && this.#inFlight < limit && this.#hasNews()) this.#post();
  }

  /** @returns {string | undefined} the next batch */
  take() {
    const lines = this.#batches.shift() ?? [];
    for (const line of lines) this.#characters -= line.length;
    if (this.#dropped && this.#batches.length === 0) {
      lines.push(lineOf('r', stringify({ dropped: { count: this.#dropped } })));
      this.#dropped = 0;
      // A listing may have been among them, and each tells only how it differs from the last.
      later(() => nativeTools.reportAll(), RELISTING_MS);
    }
    return lines.length > 0 ? lines.join('\n') : undefined;
  }

  #hasNews() {
    return this.#batches.length > 0 || this.#dropped > 0;
  }

  #send() {
    while (this.port && this.#inFlight < MAX_BATCHES_IN_FLIGHT && this.#batches.length > 1) this.#post();
    if (this.#waiting || this.#inFlight > 0 || !this.#hasNews()) return;
    if (this.#quickPosts < BURST_BATCHES || now() - this.#lastPostAt > BURST_WAIT_MS) return this.flush();
    this.#waiting = true;
    later(() => {
      this.#waiting = false;
      this.flush();
    }, BURST_WAIT_MS);
  }

  #post() {
    const batch = this.take();
    this.#inFlight++;
    this.#quickPosts = now() - this.#lastPostAt > 4 * BURST_WAIT_MS ? 0 : this.#quickPosts + 1;
    this.#lastPostAt = now();
    try {
      this.port?.postMessage(batch);
    } catch {
      // It was too large once escaped. The count of what was lost is small enough to go, unless the port is dead.
      this.#inFlight--;
      if (batch && batch.length > BATCH_CHARACTERS) this.#dropped++;
    }
  }
}

/** @type {Map<chrome.runtime.Port, Outbox>} */
const watchers = new Map();
/** @type {Outbox | undefined} events from before any link has connected */
let held;
let rateSecond = 0;
let rateCount = 0;

const isWatched = () => watchers.size > 0;
const isListening = () => isCurrent() && (isWatched() || held !== undefined);
const outboxes = () => (held ? [held] : watchers.values());

/**
 * @param {'r' | 'h'} sender
 * @param {string} json
 */
function lineOf(sender, json) {
  return `${sender}[${now()},${json}]`;
}

/** @type {Emit} */
function emit(event) {
  if (!isListening()) return;
  const line = lineOf('r', encode(event));
  for (const outbox of outboxes()) outbox.add(line);
}

/** For the answer to one of our own calls, which someone is waiting for. */
function flushOutboxes() {
  for (const outbox of outboxes()) outbox.flush();
}

/**
 * The hook runs among the page's scripts, which can make it say anything.
 * @param {string} json one line: a line break would let it speak as the relay or the link
 */
function forwardFromHook(json) {
  const second = Math.floor(now() / 1000);
  rateCount = second === rateSecond ? rateCount + 1 : 1;
  rateSecond = second;
  const line = lineOf('h', json);
  for (const outbox of outboxes()) {
    if (rateCount > MAX_HOOK_EVENTS_A_SECOND) outbox.drop();
    else outbox.add(line);
  }
}

function holdEvents() {
  held = isWatched() ? undefined : new Outbox();
  return held;
}

/**
 * Discards the held events, unless a link has taken them.
 * @param {Outbox | undefined} outbox
 */
function stopHolding(outbox) {
  if (!held || held !== outbox) return false;
  held = undefined;
  return true;
}

/** @param {chrome.runtime.Port} port */
function addWatcher(port) {
  if (watchers.has(port)) return;
  const outbox = held ?? new Outbox();
  held = undefined;
  outbox.port = port;
  watchers.set(port, outbox);
}

/** @param {chrome.runtime.Port} port */
function acknowledge(port) {
  watchers.get(port)?.acknowledge();
}

/** @param {chrome.runtime.Port} port */
function removeWatcher(port) {
  watchers.delete(port);
}

function forgetWatchers() {
  watchers.clear();
}

/** The document is going. One that never met a link broadcasts its calls, in case one was on its way. */
function sendRemainder() {
  for (const outbox of watchers.values()) outbox.flush(Infinity);
  for (let batch = held?.take(); batch; batch = held?.take()) {
    const parting = batch;
    quietly(() => chrome.runtime.sendMessage({ parting }).catch(() => {}));
  }
}
