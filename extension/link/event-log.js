// The raw events of one tab, kept so that recording begins before the panel is shown and outlives a panic in it.

const MAX_CHARACTERS = 1 << 25;
/** A tab's description can itself be large enough to call for the next one. */
const CHECKPOINT_GAP_MS = 10_000;
/** A long backlog is handed over in slices, so that the host stays responsive. */
const SLICE_MS = 12;

export class EventLog {
  /** @type {{text: string, onTaken?: () => void}[]} */
  #chunks = [];
  #characters = 0;
  /** The position of the first chunk that the subscriber has not had. */
  #next = 0;
  /** @type {((text: string) => void) | undefined} */
  #subscriber;
  #pumping = false;
  #sliceStart = 0;
  #lastPumpEnd = 0;
  #droppedLines = 0;
  /** The position from which the log makes sense without what came before. */
  #checkpoint = 0;
  #charactersSinceCheckpoint = 0;
  #checkpointAt = 0;
  #describePresent;

  /** @param {() => void} describePresent adds the events that say what the tab holds now */
  constructor(describePresent) {
    this.#describePresent = describePresent;
  }

  /**
   * @param {string} text whole lines
   * @param {() => void} [onTaken] called once the subscriber has had them, or at once if there is none
   */
  add(text, onTaken) {
    this.#chunks.push({ text, onTaken: this.#subscriber && onTaken });
    this.#characters += text.length;
    this.#charactersSinceCheckpoint += text.length;
    if (!this.#subscriber) onTaken?.();
    if (!this.#pumping) this.#pump();
    if (this.#characters > MAX_CHARACTERS) this.#dropOldest();
    if (this.#charactersSinceCheckpoint > MAX_CHARACTERS / 2 && Date.now() > this.#checkpointAt + CHECKPOINT_GAP_MS) this.#makeCheckpoint();
  }

  /**
   * Gives all that is kept, then each new chunk. A second subscriber replaces the first.
   * @param {(text: string) => void} subscriber
   */
  subscribe(subscriber) {
    this.#subscriber = subscriber;
    this.#next = 0;
    if (this.#droppedLines > 0) {
      this.add(lineOf({ dropped: { count: this.#droppedLines } }));
      this.#droppedLines = 0;
      this.#makeCheckpoint();
    }
    if (!this.#pumping) this.#pump();
  }

  /** Forgets what the subscriber has had. */
  clear() {
    this.#forget(this.#next);
    this.#droppedLines = 0;
    this.#makeCheckpoint();
  }

  #makeCheckpoint() {
    this.#checkpoint = this.#chunks.length;
    this.#charactersSinceCheckpoint = 0;
    this.#checkpointAt = Date.now();
    this.#describePresent();
  }

  #dropOldest() {
    const count = Math.min(this.#checkpoint || Math.ceil(this.#chunks.length / 4), this.#subscriber ? this.#next : Infinity);
    for (const { text } of this.#chunks.slice(0, count)) this.#droppedLines += countEvents(text);
    this.#forget(count);
  }

  /** @param {number} count */
  #forget(count) {
    for (const { text } of this.#chunks.splice(0, count)) this.#characters -= text.length;
    this.#next = Math.max(0, this.#next - count);
    this.#checkpoint = Math.max(0, this.#checkpoint - count);
  }

  #pump() {
    // Messages that come back to back share a slice, or a queue of them would hold up drawing and input.
    if (performance.now() - this.#lastPumpEnd > 1) this.#sliceStart = performance.now();
    this.#pumping = true;
    while (this.#subscriber && this.#next < this.#chunks.length) {
      if (performance.now() > this.#sliceStart + SLICE_MS) {
        // A timer would be throttled while the DevTools page is hidden.
        const { port1, port2 } = new MessageChannel();
        port1.addEventListener('message', () => {
          this.#sliceStart = performance.now();
          this.#pump();
        });
        port1.start();
        port2.postMessage(0);
        return;
      }
      const chunk = this.#chunks[this.#next++];
      try {
        this.#subscriber(chunk.text);
      } catch (error) {
        // It has panicked. Recording goes on for its successor, which is spared the chunk that did it.
        console.error(error);
        this.#characters -= chunk.text.length;
        this.#droppedLines += countEvents(chunk.text);
        chunk.text = '';
        this.#subscriber = undefined;
        for (const waiting of this.#chunks.slice(this.#next)) acknowledge(waiting);
      }
      acknowledge(chunk);
    }
    this.#pumping = false;
    this.#lastPumpEnd = performance.now();
  }
}

/** @param {{onTaken?: () => void}} chunk */
function acknowledge(chunk) {
  chunk.onTaken?.();
  chunk.onTaken = undefined;
}

/** @param {string} text */
function countEvents(text) {
  return text.match(/^[lrh]/gm)?.length ?? 0;
}

/** @param {object} event one of the link's own */
export function lineOf(event) {
  return `l${JSON.stringify([Date.now(), event])}`;
}
