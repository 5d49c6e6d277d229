import assert from 'node:assert/strict';
import { test } from 'node:test';
import { button, copied, field, holds, object, pick, sent, toolsPage } from './form-support.js';
import { settles, suite } from './support/index.js';

const lab = suite();
const text = { type: 'string' };
const note = object({ note: text });
const isStored = (panel, pattern) => settles(async () => assert.match((await panel.stored()).join('\n'), pattern));

async function save(panel, name) {
  await panel.click('saved-inputs');
  await panel.fill('save-input-name', name);
  await panel.press('Enter');
}

async function reopen(page, panel) {
  await panel.host.close();
  return (await lab.chrome.openDevTools(page)).show();
}

test('tools of one name keep their own input and count in each frame, and share their saved inputs', async (t) => {
  const script = `<script>tool('twin', { inputSchema: ${JSON.stringify(note)} })</script>`;
  const inner = lab.site.page(script);
  const url = lab.site.page(`${script}<iframe src="${inner}"></iframe><iframe src="${inner}"></iframe>`);
  const page = await lab.chrome.open(url);
  t.after(() => page.close());
  let panel = await (await lab.chrome.openDevTools(page)).show();
  const eachTwin = async (act) => {
    await panel.lists(['twin', 'twin', 'twin']);
    for (const [index, id] of (await panel.all('tool', (row) => row.id)).entries()) {
      await panel.click(`#${id}`);
      await panel.element(`#${id}[aria-selected="true"]`);
      await act(index);
    }
  };
  await eachTwin(async (index) => {
    await holds(panel, field('/note'), '');
    await panel.fill(field('/note'), `typed ${index}`);
  });
  await save(panel, 'Last');
  await panel.click('run');
  await panel.shows('call-count', /^1 call$/);
  await eachTwin((index) => holds(panel, field('/note'), `typed ${index}`));

  panel = await reopen(page, panel);
  await eachTwin(async (index) => {
    // The frames are listed in the order in which they answered.
    await settles(async () => assert.match((await panel.all(field('/note'), (box) => box.value))[0], index ? /^typed [12]$/ : /^typed 0$/));
    await panel.click('saved-inputs');
    await panel.lists(['Last'], 'saved-input');
    await panel.press('Escape');
  });
  await panel.click('run');
  await panel.finished(1);
  await page.goto(lab.site.page(`${script}<script>tool('there')</script>`).replace(lab.site.origin, lab.site.otherOrigin));
  await panel.lists(['there', 'twin']);
  assert.equal(await panel.text('call-count'), '');
});

test('inputs that version 1 stored still open', async (t) => {
  const { page, panel } = await lab.inspect(t, `<iframe src="${toolsPage(lab.site, { old: note })}"></iframe>`);
  await panel.store(`input/${lab.site.origin} old`, JSON.stringify({ version: 1, current: '{"note":"last"}', named: { Mine: '{"note":"mine"}' } }));
  await panel.choose('old');
  await holds(panel, field('/note'), 'last');
  await panel.fill(field('/note'), 'newer');
  await isStored(panel, /newer/);
  await panel.click('saved-inputs');
  await panel.click('saved-input');
  assert.equal(await sent(page.frames()[1], panel), '{"note":"mine"}');
});

test("the Saved menu lists another tab's inputs and leaves the form alone", async (t) => {
  const url = toolsPage(lab.site, { shared: note });
  const first = await lab.inspectUrl(t, url);
  await first.panel.choose('shared');
  await first.panel.element(field('/note'));
  const second = await lab.inspectUrl(t, url);
  await second.panel.choose('shared');
  await second.panel.fill(field('/note'), 'theirs');
  await save(second.panel, 'Theirs');
  await isStored(second.panel, /theirs.*theirs/);

  await first.panel.host.bringToFront();
  await first.panel.click('saved-inputs');
  await first.panel.lists(['Theirs'], 'saved-input');
  await holds(first.panel, field('/note'), '');
});

test('saving over a name and deleting one can be undone', async (t) => {
  const { panel } = await lab.inspectUrl(t, toolsPage(lab.site, { undone: note }));
  await panel.choose('undone');
  for (const value of ['precious', 'careless']) {
    await panel.fill(field('/note'), value);
    await save(panel, 'Slot');
    await isStored(panel, new RegExp(`"Slot".*${value}`));
  }
  await panel.click('saved-inputs');
  await panel.click(button('Delete Slot'));
  await panel.click('undo', 'Undo delete');
  await isStored(panel, /"Slot".*careless/);
  await panel.click('undo', 'Undo save');
  await isStored(panel, /"Slot".*precious/);
  await holds(panel, field('/note'), 'careless');
  await panel.click('saved-inputs');
  await panel.click('saved-input');
  await holds(panel, field('/note'), 'precious');
});

test('the last keys before DevTools closes are kept, with the branch of a union and without a password', async (t) => {
  const pet = { anyOf: ['Cat', 'Dog'].map((title) => object({ name: text }, { title })) };
  const page = await lab.chrome.open(toolsPage(lab.site, { hasty: object({ pet, password: text }) }));
  t.after(() => page.close());
  let panel = await (await lab.chrome.openDevTools(page)).show();
  await panel.choose('hasty');
  // However slow the machine, the pause after which an input is stored never comes.
  await panel.frame.evaluate(() => {
    const wait = setTimeout;
    window.setTimeout = (act, ms) => wait(act, ms > 100 ? 1e9 : ms);
  });
  await pick(panel, field('/pet'), 'Dog');
  await panel.fill(field('/password'), 'plum-jam-77');
  await panel.fill(field('/pet/name'), 'Rex');

  panel = await reopen(page, panel);
  const unstored = () => panel.frame.evaluate(() => JSON.stringify(localStorage));
  await settles(async () => assert.match(await unstored(), /Rex/));
  assert.doesNotMatch(await unstored(), /plum/);
  await panel.choose('hasty');
  await holds(panel, field('/pet/name'), 'Rex');
  assert.deepEqual(await panel.all(field('/pet'), (select) => select.selectedOptions[0].text), ['Dog']);
  await isStored(panel, /Rex/);
  assert.doesNotMatch(await unstored(), /Rex/);
});

test('the calendar keeps an offset, a branch takes its fields along, and a key is free once its row has gone', async (t) => {
  const schema = object(
    { at: { ...text, format: 'date-time' }, gift: { type: 'boolean' }, map: { type: 'object' } },
    { if: object({ gift: { const: false } }), else: object({ card: text }) },
  );
  const { page, panel } = await lab.inspectUrl(t, toolsPage(lab.site, { order: schema }));
  await panel.choose('order');
  await panel.click('tab-json');
  await panel.fill('json', JSON.stringify({ at: '2031-03-04T23:15:07-05:30', gift: true, map: { a: '1', b: '2' }, card: 'Hi' }));
  await panel.click('tab-form');
  await (await panel.element('.field-instant[title$="UTC-05:30"]')).evaluate((calendar) => {
    calendar.value = calendar.value.replace('-04T', '-09T');
    calendar.dispatchEvent(new Event('input', { bubbles: true }));
  });
  await panel.click(field('/gift'));
  await panel.fill(field('/map/b', 'field-key'), 'a');
  await panel.shows('field-problem', 'Another field has this key');
  await panel.click(button('Remove map a'));
  assert.deepEqual(JSON.parse(await sent(page, panel)), { at: '2031-03-09T23:15:07-05:30', gift: false, map: { a: '2' } });
  await panel.click(field('/gift'));
  await holds(panel, field('/card'), 'Hi');
});

test('Copy works while the caret is in a password field, and says "Copied" only if it did', async (t) => {
  const { panel } = await lab.inspect(t, `<script>tool('enter', { inputSchema: ${JSON.stringify(object({ password: text }))}, execute: () => 7 })</script>`);
  await panel.run('enter');
  await panel.fill(`[type=password]${field('/password')}`, 'plum-jam-77');
  assert.match(await copied(panel, 'copy-tool-json'), /"enter"/);

  await panel.frame.evaluate(() => void (document.execCommand = () => true));
  await panel.click('copy');
  await panel.shows('notice', 'did not allow copying');
  assert.equal(await panel.text('copy'), 'Copy');
});
