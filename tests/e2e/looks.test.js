import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { button, field, holds, object } from './form-support.js';
import { eventually, ROOT, settles, suite } from './support/index.js';
import { tour } from './support/tour.js';

const AXE = readFileSync(path.join(ROOT, 'node_modules/axe-core/axe.min.js'), 'utf8');
const SMALL = [
  [1280, 300],
  [450, 800],
];
const MAIN_BUTTONS = ['run', 'confirm', 'decline', 'replay-run', 'run-probes', 'scan', 'agent-send', 'export', 'tab-agent', 'tab-schema'];

/** Those of the main buttons that are drawn, but cut off or covered. */
async function outOfSight(panel) {
  const hidden = await panel.all(MAIN_BUTTONS.map((id) => `[data-testid="${id}"]`).join(), (element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const points = [[0.5, 0.1], [0.5, 0.9], [0.1, 0.5], [0.9, 0.5]];
    return points.every(([x, y]) => element.contains(document.elementFromPoint(left + x * width, top + y * height))) ? null : element.dataset.testid;
  });
  return hidden.filter(Boolean);
}

/** What axe-core finds that is serious or critical. */
async function violations(panel, options) {
  if (!(await panel.frame.evaluate(() => 'axe' in window))) await panel.frame.evaluate(AXE);
  const results = await panel.frame.evaluate((own) => axe.run({ resultTypes: ['violations'], ...own }), options);
  const serious = results.violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
  return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`);
}

test('every view passes axe-core in both themes, and keeps its buttons in sight when small', async () => {
  const faults = [];
  await tour('dark', async (scene, panel) => {
    const note = (how, found) => faults.push(...found.map((fault) => `${scene}, ${how}: ${fault}`));
    // The themes differ only by `color-scheme`, so one tour does for both.
    const backgroundIn = (scheme) =>
      panel.frame.evaluate((own) => ((document.documentElement.style.colorScheme = own), getComputedStyle(document.body).backgroundColor), scheme);
    assert.equal(await backgroundIn('light'), 'rgb(255, 255, 255)');
    note('light', await violations(panel, { runOnly: ['color-contrast', 'link-in-text-block'] }));
    assert.equal(await backgroundIn(''), 'rgb(40, 40, 40)');
    note('dark', await violations(panel));
    // These two cover what is behind them.
    if (['dialog', 'tools-menu'].includes(scene)) return;
    for (const size of SMALL) {
      await panel.resize(...size);
      note(`out of sight at ${size.join('x')}`, await outOfSight(panel));
    }
  });
  assert.deepEqual(faults, []);
});

describe('the panel in use', () => {
  const lab = suite();
  const focused = (panel, selector) => panel.frame.evaluate((wanted) => document.activeElement.matches(wanted), selector);
  const hasFocus = (panel, id) => eventually(() => focused(panel, `[data-testid="${id}"]`));
  const echo = (more = '') => `<script>tool('echo', { inputSchema: ${JSON.stringify(object({ text: { type: 'string' } }))}, ${more} })</script>`;

  async function tabTo(panel, selector, key = 'Tab') {
    for (let presses = 0; !(await focused(panel, selector)); presses++) {
      assert.ok(presses < 30, `${key} does not reach ${selector}`);
      await panel.press(key);
    }
  }

  test('the main job can be done by keyboard alone', async (t) => {
    const { panel } = await lab.inspect(t, echo('annotations: { consequentialHint: true }'));
    await panel.lists(['echo']);
    await (await panel.element('tab-tools')).focus();
    await tabTo(panel, '[role="listbox"]');
    await panel.press('ArrowDown');
    await panel.shows('tool-header', 'echo');
    await tabTo(panel, field('/text'));
    await panel.host.keyboard.type('typed');
    await panel.press('Control+Enter');
    await hasFocus(panel, 'decline');
    await panel.press('Shift+Tab');
    await panel.press('Enter');
    await panel.shows('returned', 'text: "typed"');

    await tabTo(panel, '[data-testid="call-details"]');
    await panel.press('Enter');
    await panel.shows('detail', /caller: you.*text: "typed"/);
    await tabTo(panel, '[data-testid="replay"]');
    await panel.press('Enter');
    await hasFocus(panel, 'decline');
    await panel.press('Escape');
    await hasFocus(panel, 'replay');

    await tabTo(panel, '[data-testid="export"]', 'Shift+Tab');
    await panel.press('Enter');
    await panel.press('ArrowUp');
    await hasFocus(panel, 'keep');
    await panel.press('Escape');
    await hasFocus(panel, 'export');
    assert.deepEqual(await panel.all('keep'), []);
    await panel.press('Enter');
    await tabTo(panel, '[data-testid="export-trace"]', 'ArrowDown');
    const { text } = await lab.chrome.download(() => panel.press('Enter'));
    assert.deepEqual(JSON.parse(text).calls.map((call) => call.input), [{ text: 'typed' }]);
  });

  test('the keyboard is handed on from filter to list to form, and between views', async (t) => {
    const { panel } = await lab.inspect(t, echo());
    await panel.lists(['echo']);
    await panel.fill('tool-filter', 'ech');
    await panel.press('Enter');
    await panel.shows('tool-header', 'echo');
    await panel.press('Enter');
    await hasFocus(panel, 'field');
    await panel.press('Control+Enter');
    await (await panel.element('call-details')).press('Enter');
    await eventually(() => focused(panel, '.entries .list'));
    await (await panel.element('edit-and-run')).press('Enter');
    await hasFocus(panel, 'field');

    await panel.view('log');
    await (await panel.element('replay')).press('Escape');
    await eventually(() => focused(panel, '.entries .list'));
    assert.deepEqual(await panel.all('detail'), []);
  });

  test('the second half of a double click is no consent', async (t) => {
    const { panel } = await lab.inspect(t, echo('annotations: { consequentialHint: true }'));
    await panel.run('echo');
    await (await panel.element('confirm')).hover();
    await panel.host.mouse.down({ clickCount: 2 });
    await panel.host.mouse.up({ clickCount: 2 });
    await hasFocus(panel, 'confirm');
    await panel.click('confirm');
    await panel.finished(1);
  });

  test('panes resize by drag and by key, remember it, and never squeeze Run out', async (t) => {
    const widthIs = (panel, wanted) =>
      settles(async () => {
        const [width] = await panel.all('.split.tools > .pane', (pane) => pane.offsetWidth);
        assert.ok(Math.abs(width - wanted) <= 3, `${width} should be ${wanted}`);
      });
    async function drag(panel, split, x, y) {
      const from = await (await panel.element(`.split.${split} > .divider`)).clickablePoint();
      const { mouse } = panel.host;
      await mouse.move(from.x, from.y);
      await mouse.down();
      await mouse.move(x ?? from.x, y ?? from.y, { steps: 3 });
      await mouse.up();
    }
    const first = await lab.chrome.inspect(lab.site.page(echo()));
    await first.panel.resize(1000, 600);
    await first.panel.choose('echo');
    await drag(first.panel, 'tools', 400);
    await widthIs(first.panel, 400);
    await (await first.panel.element('.divider')).focus();
    await first.panel.press('ArrowLeft');
    await widthIs(first.panel, 380);
    await first.close();

    const { panel } = await lab.inspect(t, echo());
    await panel.resize(1000, 600);
    await widthIs(panel, 380);
    await panel.choose('echo');
    await panel.resize(450, 800);
    await drag(panel, 'tools', undefined, 810);
    await drag(panel, 'tool', undefined, 100);
    await settles(async () => assert.ok((await panel.all('.input-body', (body) => body.offsetHeight))[0] < 60));
    assert.deepEqual(await outOfSight(panel), []);
    await panel.frame.evaluate(() => localStorage.clear());
  });

  test('around one form', async (t) => {
    const { panel } = await lab.inspect(t, echo());
    await panel.choose('echo');

    await t.test('Undo brings back what was typed, after any number of replacements', async () => {
      await panel.fill(field('/text'), 'typed');
      for (const id of ['fill-sample', 'fill-sample', 'clear-input', 'clear-input', 'undo']) await panel.click(id);
      await holds(panel, field('/text'), 'typed');
      await panel.click(button('Do not send text'));
      await holds(panel, field('/text'), '');
      await panel.click('undo');
      await holds(panel, field('/text'), 'typed');
    });

    await t.test('Ctrl+Enter in a dialog does not run the tool behind it', async () => {
      await panel.click('export');
      await panel.click('keep');
      await hasFocus(panel, 'answer');
      await panel.press('Control+Enter');
      await panel.press('Escape');
      await panel.run('echo', { text: 'after the dialog' });
      await panel.shows('returned', 'after the dialog');
      await panel.finished(1);
    });

    await t.test('Copy puts the result on the clipboard', async () => {
      await panel.run('echo', { text: 'é "x"' });
      await panel.shows('returned', 'é');
      await panel.click('copy');
      await panel.click('tool-filter');
      await panel.host.keyboard.down('v', { commands: ['Paste'] });
      await holds(panel, 'tool-filter', '{"text":"é \\"x\\""}');
    });

    await t.test('no tab is cut off at the width of a side panel', async () => {
      await panel.resize(340, 600);
      assert.deepEqual(await outOfSight(panel), []);
    });
  });

  test("a call's input and tree belong to that call, and a refusal to its page", async (t) => {
    const inputSchema = JSON.stringify(object({ text: { type: 'string' } }));
    const { page, panel } = await lab.inspect(t, `<script>for (const name of ['one', 'two', 'a b']) tool(name, { inputSchema: ${inputSchema} }).catch(() => {})</script>`);
    await panel.run('one', { text: 'first' });
    await panel.shows('returned', 'first');
    await panel.click('[data-testid="returned"] .toggle');
    await panel.shows('returned', '{1 key}');
    await panel.run('one', { text: 'second' });
    await panel.shows('returned', 'second');

    await page.evaluate(() => callTool('two', { text: 'from the page' }));
    await panel.openCall('from the page');
    await panel.click('edit-and-run');
    await holds(panel, field('/text'), 'from the page');
    await panel.choose('one');
    await holds(panel, 'json', '{"text":"second"}');

    await panel.click('not-registered');
    await panel.element('refusal');
    await page.reload();
    await panel.shows('.unchosen', 'Choose a tool');
  });

  test('the log follows its end, keeps its place, and selects ranges', async (t) => {
    const { page, panel } = await lab.inspect(t, echo());
    const call = (from, to) => page.evaluate(async (n, last) => { for (; n <= last; n++) await callTool('echo', { n }); }, from, to);
    const inView = (text) =>
      settles(async () => {
        const rows = await panel.all('entry', (row) => {
          const { x, y, height } = row.getBoundingClientRect();
          return row.contains(document.elementFromPoint(x + 20, y + height / 2)) ? row.innerText : '';
        });
        assert.ok(rows.some((row) => row.includes(text)), `${text} is not in view`);
      });
    await panel.resize(1280, 800);
    await panel.view('log');
    await panel.click('kind-calls');
    await call(1, 80);
    await inView('{"n":80}');
    await panel.resize(1280, 300);
    await inView('{"n":80}');

    await (await panel.element('[aria-label="Log"][role="listbox"]')).focus();
    for (const key of ['Home', 'Shift+ArrowDown', 'Shift+ArrowDown', 'Shift+ArrowDown', 'Shift+ArrowUp']) await panel.press(key);
    await panel.shows('replay-selection', 'Replay 3 selected');
    await panel.frame.evaluate(() => {
      const keyBeforeAnyRedraw = () => new KeyboardEvent('keydown', { key: 'ArrowDown', shiftKey: true, bubbles: true });
      for (const event of [keyBeforeAnyRedraw(), keyBeforeAnyRedraw()]) document.activeElement.dispatchEvent(event);
    });
    await panel.shows('replay-selection', 'Replay 5 selected');
    await call(81, 90);
    await panel.finished(90);
    await inView('{"n":1}');

    await panel.click('clear');
    await call(91, 130);
    await inView('{"n":130}');

    await panel.click('kind-all');
    await page.evaluate(() => Promise.all(Array.from({ length: 60 }, (_, n) => tool(`more_${n}`))));
    await panel.shows('entry', '60 tools registered');
    await (await panel.element('[aria-label="Log"][role="listbox"]')).focus();
    for (const key of ['End', 'Enter']) await panel.press(key);
    await panel.shows('entry', 'more_1');
    await inView('60 tools registered');
  });
});
