// Timing inside the document under test, so that the protocol's round trips are not counted.

/** Runs there, and becomes the global `watch`. Times are on the wall clock, which all processes share. */
export function createStopwatch() {
  const now = () => performance.timeOrigin + performance.now();

  // Resize observers run after a frame's callbacks and layout, and a task posted from one runs after its paint.
  const inNextFrame = (look) =>
    new Promise((resolve) => {
      requestAnimationFrame(() => {
        const observer = new ResizeObserver(() => {
          observer.disconnect();
          const seen = look();
          scheduler.postTask(() => resolve(seen), { priority: 'user-blocking' });
        });
        observer.observe(document.documentElement);
      });
    });

  function* descendants(node) {
    for (const child of [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes]) {
      yield child;
      if (child.localName !== 'style') yield* descendants(child);
    }
  }

  async function painted(holds) {
    while (!(await inNextFrame(holds)));
    return now();
  }

  return {
    now,
    /** The time at which the first frame in which `holds` is true has been painted. */
    painted,
    /** Milliseconds from `act` to that frame. */
    async between(act, holds) {
      const start = now();
      act();
      return (await painted(holds)) - start;
    },
    /** Like querySelector, through shadow roots. */
    find: (root, selector) => root && descendants(root).find((node) => node.matches?.(selector)),
    /** Whether the first visible text under `root` has these words. Reading all of 10 MB would be a stall itself. */
    shows(root, words) {
      const texts = root ? descendants(root).filter((node) => node instanceof Text && node.parentElement?.checkVisibility()) : [].values();
      return texts.take(200).some((text) => text.substringData(0, 200).includes(words));
    },
    /** Starts a heartbeat. `longestStall` then ends it, and gives its longest gap. */
    listenForStalls() {
      const beats = [now()];
      const timer = setInterval(() => beats.push(now()), 5);
      this.longestStall = () => {
        clearInterval(timer);
        return [...beats.slice(1), now()].reduce((longest, beat, i) => Math.max(longest, beat - beats[i]), 0);
      };
    },
  };
}
