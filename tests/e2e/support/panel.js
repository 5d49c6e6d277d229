import assert from 'node:assert/strict';
import { eventually, settles } from './wait.js';

/** `run` is a data-testid; anything with selector punctuation in it is a CSS selector. */
const selectorOf = (handle) => (/^[\w-]+$/.test(handle) ? `[data-testid="${handle}"]` : handle);

/** The real panel, used as a person would: with the mouse and the keyboard. Hidden views do not count. */
export class Panel {
  /** `frame` is the panel's document, and `host` the puppeteer page around it. */
  constructor(frame, host) {
    this.frame = frame;
    this.host = host;
  }

  /** Maps each visible match by `read`, which runs in the panel. */
  all(handle, read = (element) => element.innerText.replace(/\s+/g, ' ').trim()) {
    return this.frame.evaluate(`[...document.querySelectorAll(${JSON.stringify(selectorOf(handle))})].filter((e) => e.checkVisibility()).map(${read})`);
  }

  /** The text of all visible matches. */
  async text(handle) {
    return (await this.all(handle)).join('\n');
  }

  /** Waits until that text matches a pattern or holds a string. */
  shows(handle, expected) {
    return settles(async () => {
      const text = await this.text(handle);
      if (expected instanceof RegExp) assert.match(text, expected);
      else assert.ok(text.includes(expected), `${handle} should show ${JSON.stringify(expected)}, not ${JSON.stringify(text.slice(0, 2000))}`);
    });
  }

  /** Waits until the rows in view have just these `data-name`s. */
  lists(names, handle = 'tool') {
    return settles(async () => assert.deepEqual(await this.all(handle, (row) => row.dataset.name), names));
  }

  /** Waits for a visible, enabled match: the first, or the last one that holds `text`. */
  element(handle, text) {
    return eventually(async () => {
      const found = await this.frame.evaluateHandle(
        (selector, wanted) => {
          const usable = [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility() && !element.disabled);
          return wanted ? usable.findLast((element) => element.textContent.includes(wanted)) : usable[0];
        },
        selectorOf(handle),
        text,
      );
      return found.asElement() ?? assert.fail(`Nothing usable matches ${handle} ${text ?? ''}`);
    });
  }

  /** A real click. It is repeated only if a redraw moved the element away and the click never reached it. */
  click(handle, text) {
    return eventually(async () => {
      const element = await this.element(handle, text);
      const witness = await element.evaluateHandle((target) => {
        const seen = { hit: false };
        const judge = (event) => {
          seen.hit = event.composedPath().includes(target);
          if (seen.hit) return;
          event.stopImmediatePropagation();
          event.preventDefault();
        };
        seen.stop = () => removeEventListener('click', judge, true);
        addEventListener('click', judge, { capture: true, once: true });
        target.scrollIntoView({ block: 'nearest' });
        return seen;
      });
      await element.click().catch(() => {});
      // A click may replace the panel's document, and then it did hit.
      const hit = await witness.evaluate((seen) => (seen.stop(), seen.hit)).catch(() => true);
      await this.#redrawn();
      return hit || assert.fail(`A click does not reach ${handle} ${text ?? ''}`);
    });
  }

  /** Replaces a field's text, as a paste would. */
  fill(handle, text) {
    return settles(async () => {
      const field = await this.element(handle);
      await field.evaluate((own) => (own.focus(), own.select()));
      await (text === '' ? this.press('Backspace') : this.host.keyboard.sendCharacter(text));
      // A stored input can arrive between the selecting and the typing, and is then still in the field.
      const value = await field.evaluate((own) => own.value);
      assert.ok(text === '' || value === text || !value.includes(text), `${handle} holds ${value}`);
    });
  }

  /** `Enter`, `Control+Enter`. */
  async press(chord) {
    const keys = chord.split('+');
    for (const key of keys) await this.host.keyboard.down(key);
    for (const key of keys.reverse()) await this.host.keyboard.up(key);
    await this.#redrawn();
  }

  /** After a slow render, Yew leaves the next one to a timer, which input overtakes. This one queues behind it. */
  #redrawn() {
    return this.frame.evaluate(() => new Promise((resolve) => setTimeout(resolve))).catch(() => {});
  }

  view(name) {
    return this.click(`tab-${name}`);
  }

  async choose(name) {
    await this.view('tools');
    await this.click(`[data-testid="tool"][data-name="${name}"]`);
    await this.shows('tool-header', name);
  }

  /** Chooses a tool and presses Run, with `input` typed as JSON if it is given. */
  async run(name, input) {
    await this.choose(name);
    if (input !== undefined) {
      if ((await this.all('json')).length === 0) await this.click('tab-json');
      await this.fill('json', JSON.stringify(input));
    }
    await this.click('run');
  }

  /** Opens the details of the last call in the Log that shows `text`. */
  async openCall(text) {
    await this.view('log');
    await this.click('[data-kind="call"]', text);
  }

  /** Waits until this many calls have ended. */
  finished(count) {
    return settles(async () => assert.deepEqual(await this.all('status', (bar) => Number(bar.dataset.finished)), [count]));
  }

  /** Every record in the extension's IndexedDB. */
  stored() {
    return this.#records('getAll');
  }

  store(key, text) {
    return this.#records('put', text, key);
  }

  #records(...call) {
    return this.frame.evaluate(async ([method, ...args]) => {
      const result = (request) => new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
      const opening = indexedDB.open('webmcp-inspector');
      opening.addEventListener('upgradeneeded', () => opening.result.createObjectStore('records'));
      const database = await result(opening);
      return result(database.transaction('records', 'readwrite').objectStore('records')[method](...args)).finally(() => database.close());
    }, call);
  }

  /** Sizes the window so that the panel itself is this large. */
  async resize(width, height) {
    const element = await this.frame.frameElement();
    await settles(async () => {
      const around = element ? await element.evaluate((frame) => innerHeight - frame.clientHeight) : 0;
      await this.host.setViewport({ width, height: height + around });
      assert.deepEqual(await this.frame.evaluate(() => [innerWidth, innerHeight]), [width, height]);
    });
  }

  async screenshot(path) {
    await this.frame.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    await this.host.screenshot({ path, captureBeyondViewport: false });
  }
}
