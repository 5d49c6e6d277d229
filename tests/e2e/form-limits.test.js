import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { field, holds, object, sent, toolsPage } from './form-support.js';
import { eventually, launch, startSite } from './support/index.js';

const text = { type: 'string' };
const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const ref = (index) => ({ $ref: `#/$defs/${index}` });
const chain = (length, link) =>
  object({ p: ref(0) }, { required: ['p'], $defs: { ...range(length, (index) => link(ref(index + 1))), [length]: text } });
const nested = (depth) => range(depth, () => 0).reduce((child) => object({ p: child }, { required: ['p'] }), text);

const HOSTILE = {
  cycle: chain(1, () => ref(0)),
  long_chain: chain(3000, (next) => next),
  deepest_checked: chain(140, (next) => ({ ...next, minLength: 1 })),
  any_of_fan_out: chain(40, (next) => ({ anyOf: [next, next] })),
  all_of_fan_out: chain(40, (next) => ({ allOf: [next, next], unevaluatedProperties: false })),
  required_fan_out: chain(40, (next) => object({ a: next, b: next }, { required: ['a', 'b'] })),
  deep_60: nested(60),
  deep_200: nested(200),
  runaway: object({ p: { ...text, pattern: '^(a|aa)+\\1(?=b)$' } }),
  surrogate: object({ p: { ...text, description: 'Half of \ud83d' } }),
  nonsense: [1],
};
const LARGE = {
  wide: object(Object.fromEntries(range(500, (index) => [`f${index}`, { ...text, maxLength: 3, description: 'A field.' }]))),
  paged: object(Object.fromEntries(range(2010, (index) => [`f${index}`, { type: 'number' }])), { required: ['f2005'] }),
  options: object({ p: { anyOf: range(5000, (index) => ({ const: index, title: `Option ${index}` })) } }),
};

let chrome, site, page, panel, close;
before(async () => {
  [chrome, site] = await Promise.all([launch(), startSite()]);
  ({ page, panel, close } = await chrome.inspect(toolsPage(site, { ...HOSTILE, ...LARGE })));
  await panel.resize(1280, 800);
});
after(async () => {
  await close().finally(() => (site.close(), chrome.close()));
});

test('no schema keeps its tool from running', async () => {
  const input = { p: `${'a'.repeat(60)}!` };
  const checked = ['deepest_checked', 'required_fan_out', 'surrogate'];
  for (const name of Object.keys(HOSTILE)) {
    await panel.choose(name);
    await panel.element('.input-body[data-checked=true]');
    await panel.click('fill-sample');
    assert.equal(await sent(page, panel, () => panel.run(name, input)), JSON.stringify(input), name);
    assert.equal(/^Not checked: \S/.test(await panel.text('unchecked')), !checked.includes(name), name);
  }
});

test('a keystroke in a form of 500 fields changes only its own row', async () => {
  await panel.choose('wide');
  await panel.fill(field('/f499'), 'abc');
  const changed = await panel.frame.evaluateHandle(() => {
    const rows = new Set();
    const note = ({ target }) => rows.add((target.closest ? target : target.parentElement).closest('[data-row]')?.dataset.row);
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    new MutationObserver((records) => records.forEach(note)).observe(document.querySelector('.fields'), everything);
    return rows;
  });
  await panel.press('d');
  await panel.shows(field('/f499', 'field-problem'), 'at most 3 characters');
  assert.deepEqual(await changed.evaluate((rows) => [...rows]), ['/f499']);
  assert.equal(await sent(page, panel), '{"f499":"abcd"}');
});

test('a form of 2,000 fields is shown a page at a time, and sent whole', async () => {
  await panel.choose('paged');
  await panel.fill(field('/f0'), '1');
  await panel.click('main button', '1 field to fill in');
  await panel.shows('pager', 'Page 3');
  await eventually(() => panel.frame.evaluate(() => document.activeElement.dataset.path === '/f2005'));
  assert.equal((await panel.all('field')).length, 11);
  await panel.press('2');
  assert.equal(await sent(page, panel), '{"f0":1,"f2005":2}');
  await panel.click('main button', 'Previous');
  await panel.element(field('/f999'));
});

test('one of 5,000 options is found by its filter', async () => {
  await panel.choose('options');
  await panel.fill('.field-filter', 'option 4321');
  await panel.press('Enter');
  await holds(panel, field('/p'), '4321');
  assert.equal(await sent(page, panel), '{"p":4321}');
});
