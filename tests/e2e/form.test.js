import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { button, copied, field, holds, object, pick, sent, toolsPage } from './form-support.js';
import { eventually, launch, outsideAgent, settles, startSite } from './support/index.js';

const text = { type: 'string' };
const number = { type: 'number' };
const branch = (kind, key) => object({ kind: { const: kind }, [key]: { ...text, minLength: 2 } }, { required: ['kind', key] });
const SCHEMAS = {
  states: object(
    { name: text, note: { anyOf: [text, { type: 'null' }] }, size: { enum: ['', 'a', 2], default: 'a' }, on: { type: 'boolean' }, tags: { type: 'array' } },
    { required: ['name'] },
  ),
  numbers: object({ n: { ...number, minimum: 0 } }),
  nested: object({
    people: { type: 'array', items: object({ name: text }, { required: ['name'] }) },
    pay: { oneOf: [branch('card', 'digits'), branch('wallet', 'account')] },
    either: { type: ['string', 'number'] },
    map: { type: 'object', additionalProperties: number },
    again: { $ref: '#' },
  }),
  texts: object({ line: { ...text, description: 'Long. '.repeat(900) }, day: { ...text, format: 'date' } }),
  json: object({ a: number }, { additionalProperties: false }),
  broken: object({ p: 'string', q: { required: true }, r: { $ref: '/remote.json' }, s: { ...text, pattern: '^[\\w-.]+$' } }),
  impossible: object({ n: { ...number, minimum: 2, maximum: 1 } }, { required: ['n'] }),
  calm: object({ a: { ...text, minLength: 2 }, n: number }, { required: ['a', 'n'] }),
  login: object({ user: text, password: text }),
};

let chrome, site, page, panel, close;
const type = (keys) => panel.host.keyboard.type(keys);
const focused = (path) =>
  settles(async () => assert.equal(await panel.frame.evaluate(() => document.activeElement.closest('[data-row]')?.dataset.row), path));
const placeholder = (path, expected) =>
  settles(async () => assert.deepEqual(await panel.all(field(path), (input) => input.placeholder), [expected]));

before(async () => {
  [chrome, site] = await Promise.all([launch(), startSite()]);
  ({ page, panel, close } = await chrome.inspect(toolsPage(site, SCHEMAS)));
});
after(async () => {
  await close().finally(() => (site.close(), chrome.close()));
});

test('absent, null and empty look different and are sent as they look', async () => {
  await panel.choose('states');
  await placeholder('/name', '"" (empty)');
  await placeholder('/note', 'not sent');
  assert.equal(await sent(page, panel), '{"name":""}');

  await panel.click(button('Send null for note'));
  await placeholder('/note', 'null');
  await pick(panel, field('/size'), '""');
  await panel.click(field('/on'));
  await panel.click(field('/on'));
  await panel.click(button('Send an empty array for tags'));
  assert.equal(await sent(page, panel), '{"name":"","note":null,"size":"","on":false,"tags":[]}');

  await panel.click(button('Do not send note'));
  await panel.click(button('Use the default for size'));
  await holds(panel, field('/size'), 'a');
  await pick(panel, field('/size'), '2');
  assert.equal(await sent(page, panel), '{"name":"","size":2,"on":false,"tags":[]}');
});

test('a new form shows no error until a field is edited or Run is pressed', async () => {
  await panel.choose('calm');
  await panel.shows('run', 'Run anyway');
  await panel.click('main button', '2 fields to fill in');
  await focused('/a');
  assert.equal(await panel.text('field-problem'), '');
  await type('x');
  await panel.shows('field-problem', /^Must have at least 2 characters$/);
  assert.equal(await sent(page, panel), '{"a":"x"}');
  await panel.shows(field('/n', 'field-problem'), 'Required');
  await panel.click('clear-input');
  await panel.shows('field-problem', /^$/);
});

test('a number stays as typed, and errors stand beside it', async () => {
  await panel.choose('numbers');
  await panel.click(field('/n'));
  await type('1.050');
  await holds(panel, field('/n'), '1.050');
  assert.equal(await sent(page, panel, () => panel.press('Control+Enter')), '{"n":1.05}');

  await panel.fill(field('/n'), '9007199254740993');
  await panel.shows('.field-warning', 'The page will get 9007199254740992');
  await panel.fill(field('/n'), '1,5');
  await panel.shows(field('/n', 'field-problem'), 'Not a number');
  await panel.fill(field('/n'), '-3');
  await panel.shows(field('/n', 'field-problem'), 'Must be 0 or more');
  await panel.shows('run', 'Run anyway');
  await panel.click('main button', '1 value breaks the schema');
  await focused('/n');
  assert.equal(await sent(page, panel), '{"n":-3}');

  const editAndRunInOneTask = () =>
    panel.frame.evaluate(() => {
      const input = document.querySelector('[data-testid=field]');
      input.value = ' 7 ';
      input.dispatchEvent(new InputEvent('input', { bubbles: true }));
      document.querySelector('[data-testid=run]').click();
    });
  assert.equal(await sent(page, panel, editAndRunInOneTask), '{"n":7}');
});

test('lists, unions, maps and recursion, with the focus following each change', async () => {
  await panel.choose('nested');
  await panel.click(field('/people'));
  await focused('/people/0/name');
  await type('Ada');
  await (await panel.element(field('/people', 'field-add'))).press('Enter');
  await focused('/people/1/name');
  await type('Bo');
  await (await panel.element(button('Move people 1 up'))).press('Enter');
  await holds(panel, field('/people/0/name'), 'Bo');
  await panel.click(button('Remove people 1'));

  await pick(panel, field('/pay'), 'card');
  await panel.fill(field('/pay/digits'), '42');
  await pick(panel, field('/pay'), 'wallet');
  await panel.shows('verdict', '1 field to fill in');
  await pick(panel, field('/either', 'field-variant'), 'number');
  await panel.click(field('/either'));
  await type('-1');

  await panel.click(field('/map'));
  await panel.click(field('/map', 'field-add'));
  await focused('/map/key');
  await type('a/b');
  await panel.press('Tab');
  await type('5');
  await panel.click(field('/again'));
  await panel.click(field('/again/again'));
  assert.deepEqual(JSON.parse(await sent(page, panel)), {
    people: [{ name: 'Bo' }],
    pay: { kind: 'wallet', account: '' },
    either: -1,
    map: { 'a/b': 5 },
    again: { again: {} },
  });
});

test('text keeps its line breaks and odd dates, and a long description is folded', async () => {
  await panel.choose('texts');
  assert.ok((await panel.text('.field-description')).length < 300);
  await panel.click('main button', 'More');
  await eventually(async () => (await panel.text('.field-description')).length > 5000);
  await panel.click('main button', 'Less');

  await panel.fill(field('/line'), 'a');
  await panel.press('Shift+Enter');
  await panel.element(`textarea${field('/line')}`);
  await type('\nb');
  await (await panel.element(`[type=date]${field('/day')}`)).focus();
  await panel.press('Shift+Enter');
  await type('2030-02-31');
  await panel.shows(field('/day', 'field-problem'), 'Must be a date');
  assert.equal(await sent(page, panel), '{"line":"a\\nb","day":"2030-02-31"}');

  await panel.choose('numbers');
  await panel.choose('texts');
  await holds(panel, field('/day'), '2030-02-31');

  await panel.choose('states');
  await (await panel.element(field('/note'))).evaluate((input) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', 'c\r\nd');
    input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  });
  await holds(panel, `textarea${field('/note')}`, 'c\nd');
});

test('Form and JSON are one value, even where it breaks the schema', async () => {
  await panel.choose('json');
  await panel.click('tab-json');
  await panel.fill('json', '{\n  "a": oops }');
  await panel.shows('json-messages', 'Line 2, column 8');
  assert.deepEqual(await panel.all('run', (run) => run.disabled), [true]);
  await panel.click('tab-form');
  await panel.click('main button', 'Edit the JSON');
  await holds(panel, 'json', '{\n  "a": oops }');
  await panel.fill('json', '{"a":"\\ud800"}');
  assert.equal(await sent(page, panel), '{"a":"\\ud800"}');

  await panel.click('tab-schema');
  await panel.shows('schema', 'additionalProperties');
  await (await outsideAgent(page)).call('json', { a: '1', zzz: 2 });
  await page.evaluate(() => calls.shift());
  await panel.shows('.history', 'zzz');
  await panel.click('.history li:has(.row) > button:last-child');
  await holds(panel, field('/a'), '"1"');
  await panel.shows(field('/zzz', 'field-problem'), 'Not allowed');
  assert.equal(await sent(page, panel), '{"a":"1","zzz":2}');
  await panel.fill(field('/a'), '3');
  await panel.click('tab-json');
  await holds(panel, 'json', '{\n  "a": 3,\n  "zzz": 2\n}');
});

test('a broken schema says what is unchecked, checks the rest and runs', async () => {
  await panel.choose('broken');
  await panel.shows('unchecked', /properties\/p is not a schema.*required should be.*remote.json, which is never fetched/);
  await panel.fill(field('/s'), '!');
  await panel.shows(field('/s', 'field-problem'), 'Must match');
  await panel.click('fill-sample');
  await panel.shows('run', /^Run$/);
  assert.match(JSON.parse(await sent(page, panel)).s, /^[\w-.]+$/);
  await panel.click('undo');
  await holds(panel, field('/s'), '!');

  await panel.choose('impossible');
  await panel.click('fill-sample');
  await panel.shows('.banner', 'No sample');
  await panel.choose('broken');
  await panel.shows('.banner', /^$/);
});

test('copied code runs in the page', async () => {
  await panel.choose('numbers');
  await panel.fill(field('/n'), '4');
  const inPage = (code) => page.evaluate(`(async () => { ${code} })()`);
  assert.deepEqual(JSON.parse(await copied(panel, 'copy-call-json')), { name: 'numbers', arguments: { n: 4 } });
  assert.equal(await sent(page, panel, async () => inPage(await copied(panel, 'copy-call-code'))), '{"n":4}');

  const definition = { name: 'numbers', description: 'The numbers tool.', inputSchema: SCHEMAS.numbers };
  assert.deepEqual(JSON.parse(await copied(panel, 'copy-tool-json')), definition);
  await inPage((await copied(panel, 'copy-tool-code')).replace('"numbers"', '"twin"'));
  await panel.choose('twin');
  const { tools } = JSON.parse(await copied(panel, 'copy-tools-json'));
  assert.equal(tools.length, Object.keys(SCHEMAS).length + 1);
  assert.deepEqual(tools.at(-1), { ...definition, name: 'twin' });
});

test('typing goes on while the page redefines the tool', async () => {
  const define = (key) =>
    page.evaluate(async (inputSchema) => {
      window.registration?.abort();
      window.registration = new AbortController();
      await tool('changing', { inputSchema }, { signal: registration.signal });
    }, object({ [key]: text, n: number }));
  await define('before');
  await panel.choose('changing');
  await panel.click(field('/n'));
  await type('1.');
  await define('after');
  await panel.element(field('/after'));
  await type('50');
  await holds(panel, field('/n'), '1.50');
});

const storedText = async () => (await panel.stored()).join('\n');

test('input outlasts a reload and DevTools itself, secrets excepted', async () => {
  await panel.choose('login');
  await panel.fill(`[type=password]${field('/password')}`, 'hunter2hunter2');
  await panel.fill(field('/user'), 'saved-ada');
  await panel.click('saved-inputs');
  await panel.fill('save-input-name', 'Admin');
  await panel.press('Enter');
  await panel.fill(field('/user'), 'current-bo');
  await settles(async () => assert.match(await storedText(), /current-bo.*saved-ada/));
  assert.doesNotMatch(await storedText(), /hunter2/);

  await page.reload();
  await holds(panel, field('/password'), '');
  await holds(panel, field('/user'), 'current-bo');

  const url = page.url();
  await close();
  ({ page, panel, close } = await chrome.inspect(url));
  await panel.choose('login');
  await holds(panel, field('/user'), 'current-bo');
  await panel.click('saved-inputs');
  await panel.click('saved-input');
  assert.equal(await sent(page, panel), '{"user":"saved-ada"}');
  await panel.click('saved-inputs');
  await panel.click(button('Delete Admin'));
  await settles(async () => assert.doesNotMatch(await storedText(), /Admin/));

  await page.goto(url.replace(site.origin, site.otherOrigin));
  await panel.choose('login');
  await holds(panel, field('/user'), '');
});

test("a form tool gets its own controls back, and a sample that Chrome's form takes", async () => {
  const kinds = ['date', 'time', 'datetime-local', 'month', 'week', 'color', 'password'];
  await page.goto(
    site.page(`<form toolname="markup" tooldescription="Every control." toolautosubmit
        onsubmit="event.preventDefault(); event.respondWith(Object.fromEntries(new FormData(this)))">
      ${kinds.map((kind, index) => `<input type="${kind}" name="f${index}">`).join('')}
      <label>Story <textarea name="story"></textarea></label>
      <input name="code" pattern="[A-Z]{3}" required toolparamdescription="A code">
      <input name="count" type="number" min="3" max="9">
      <select name="cabin" required><option value="">Choose<option value="y">Economy</select>
      <input type="checkbox" name="extra" value="bag"><input type="checkbox" name="extra" value="meal">
    </form>`),
  );
  await panel.choose('markup');
  const types = await panel.all('field', (control) => control.type ?? control.role);
  assert.deepEqual(types, [...kinds, 'textarea', 'text', 'text', 'select-one', 'group']);
  await placeholder('/story', "not sent: keeps the page's value");
  await panel.shows('[data-row="/story"]', /Story.*from <label>/);
  await panel.shows('[data-row="/code"]', /A code.*from toolparamdescription/);
  await panel.shows(field('/cabin'), 'Economy (y)');

  await panel.click('fill-sample');
  await panel.click(`${field('/extra')} label`, 'meal');
  await panel.click('run');
  await panel.shows('result', /Completed.*2030-W24.*"AAA".*meal/);
});
