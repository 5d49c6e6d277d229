import assert from 'node:assert/strict';
import { settles } from './support/index.js';

export const field = (path, handle = 'field') => `[data-testid="${handle}"][data-path="${path}"]`;
export const button = (label) => `button[aria-label^="${label}"]`;
export const object = (properties, more) => ({ type: 'object', properties, ...more });

/** A page with a tool for each schema. `calls` holds what they received, as JSON. */
export const toolsPage = (site, schemas) =>
  site.page(`<script>
    window.calls = [];
    const execute = (input) => void calls.push(JSON.stringify(input));
    const schemas = ${JSON.stringify(schemas).replaceAll('<', '\\u003c')};
    for (const [name, inputSchema] of Object.entries(schemas)) tool(name, { inputSchema: inputSchema ?? undefined, execute });
  </script>`);

/** Runs the chosen tool, and gives the JSON that the page received. */
export async function sent(page, panel, run = () => panel.click('run')) {
  await run();
  const text = await page.waitForFunction(() => calls.shift(), { polling: 20 });
  return text.jsonValue();
}

/** Waits until a control holds this text. */
export const holds = (panel, handle, text) =>
  settles(async () => assert.deepEqual(await panel.all(handle, (control) => control.value), [text]));

/** Chooses a dropdown's option by its text. */
export async function pick(panel, handle, label) {
  await (await panel.element(handle)).evaluate((select, wanted) => {
    select.selectedIndex = [...select.options].findIndex((option) => option.text === wanted);
    if (select.selectedIndex < 0) throw new Error(`No option ${wanted} in ${select.innerText}`);
    select.dispatchEvent(new Event('change', { bubbles: true }));
  }, label);
}

/** Chooses an item of the Copy menu, and gives the text that it put on the clipboard. */
export async function copied(panel, item) {
  const seen = await panel.frame.evaluateHandle(() => {
    const copy = {};
    addEventListener('copy', (event) => (copy.text = event.clipboardData.getData('text/plain')), { once: true });
    return copy;
  });
  await panel.click('copy-menu');
  await panel.click(item);
  return seen.evaluate((copy) => copy.text);
}
