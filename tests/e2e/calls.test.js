import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { eventually, outsideAgent, scratch, suite } from './support/index.js';

const lab = suite();

test('tells each kind of result and failure apart', async (t) => {
  const script = lab.site.file(
    '/shop.js',
    `var runs = 0;
    function reserve() { runs++; throw new RangeError('out of stock'); }
    const circular = {}; circular.self = circular;
    const results = { text: 'hi', quoted: '{"a":1}', object: { a: 1 }, nothing: undefined, flagged: { isError: true }, circular, nan: NaN };
    for (const [name, result] of Object.entries(results)) tool(name, { execute: () => result });
    tool('throws', { execute: async () => reserve() });`,
  );
  const { page, panel } = await lab.inspect(t, `<script src="${script}"></script>`);
  for (const [name, outcome, shown] of [
    ['text', 'Completed', /^"hi"$/],
    ['quoted', 'Completed', /^"\{\\"a\\":1\}"$/],
    ['object', 'Completed', /^\{ a: 1 \}$/],
    ['nothing', 'Completed', /^undefined/],
    ['nan', 'Completed', /^NaN/],
    ['flagged', 'Reported failure', /isError: true/],
    ['circular', 'Refused', /cannot be written as JSON/],
  ]) {
    await panel.run(name);
    await panel.shows('result', new RegExp(`^${outcome} [\\d.]+ ms`));
    await panel.shows('returned', shown);
  }
  await panel.choose('object');
  await panel.click('raw');
  await panel.shows('returned', /^\{"a":1\}$/);

  await panel.run('throws');
  await panel.shows('thrown', /RangeError: out of stock at reserve shop\.js:2/);
  await panel.shows('received', 'UnknownError');
  assert.equal(await page.evaluate(() => runs), 1);
});

test('a consequential tool asks first, in the form and in the log', async (t) => {
  const { page, panel } = await lab.inspect(t, `<script>var runs = 0; tool('pay', { annotations: { consequentialHint: true }, execute: () => ++runs })</script>`);
  await panel.run('pay');
  await panel.click('decline');
  await panel.click('run');
  await panel.click('confirm');
  await panel.shows('returned', /^1$/);
  await panel.openCall('pay');
  await panel.click('replay');
  await panel.element('confirm');
  assert.equal(await page.evaluate(() => runs), 1);
  await panel.click('confirm');
  await panel.shows('entry', /pay replay Completed .* → 2/);
});

test('cancels, keeps a late value, and marks a reload as an interruption', async (t) => {
  const { page, panel } = await lab.inspect(
    t,
    `<script>tool('slow', { execute: (_, { signal }) => new Promise((done) => (window.started = true, signal.onabort = () => done('late'))) })</script>`,
  );
  await panel.run('slow');
  await eventually(() => page.evaluate(() => window.started));
  await panel.click('cancel');
  await panel.shows('result', /^Cancelled.*Returned after it was cancelled "late"/);
  await panel.click('run');
  await panel.shows('result', /^Running/);
  await page.reload();
  await panel.shows('result', /^Interrupted/);
  await panel.view('log');
  await panel.shows('entry', /slow you Cancelled.*\n.*toolactivated slow\n.*toolcancel slow\n.*slow you Interrupted[^]*Navigated to/);
});

test('records every caller from the moment DevTools opens, and repeats a call exactly', async (t) => {
  const { site, chrome } = lab;
  const other = scratch();
  const scripts = [{ matches: ['http://localhost/*'], js: ['caller.js'] }];
  writeFileSync(path.join(other, 'manifest.json'), JSON.stringify({ manifest_version: 3, name: 'Other', version: '1', content_scripts: scripts }));
  writeFileSync(
    path.join(other, 'caller.js'),
    `addEventListener('other', async () => document.modelContext.executeTool((await document.modelContext.getTools())[0], { by: 'extension' }))`,
  );
  await chrome.browser.installExtension(other);
  const schema = `{ type: 'object', properties: { a: { type: 'number' } } }`;
  const page = await chrome.open(
    site.page(`<script>var got = []; tool('echo', { inputSchema: ${schema}, execute: (input) => (got.push(JSON.stringify(input)), input) })</script>
      <iframe src="${site.page('')}"></iframe>`),
  );
  t.after(() => page.close());
  const devtools = await chrome.openDevTools(page);
  await (await outsideAgent(page)).call('echo', { a: '1', zzz: 2 });
  await page.evaluate(() => callTool('echo', { by: 'page' }));
  await page.frames()[1].evaluate(() => callTool('echo', { by: 'frame' }));
  await page.evaluate(() => dispatchEvent(new Event('other')));
  await eventually(() => page.evaluate(() => got.length === 4));

  const panel = await devtools.show();
  await panel.finished(4);
  await panel.shows('call-count', '4 calls');
  await panel.view('log');
  await panel.shows('[data-kind="call"]', /echo external Completed.*"zzz".*\n.*echo page Completed.*"page".*\n.*echo page Completed.*"frame".*\n.*echo external Completed.*"extension"/);

  await panel.openCall('zzz');
  await panel.shows('detail', /\(inferred\).*\/a.*execute.*toolactivated/);
  await panel.click('replay');
  await panel.finished(5);
  await panel.click('edit-and-run');
  await panel.click('run', 'Run anyway');
  await panel.finished(6);
  assert.deepEqual((await page.evaluate(() => got)).slice(4), Array(2).fill('{"a":"1","zzz":2}'));
});

test('the log filters, folds, moves by keyboard and clears', async (t) => {
  const { page, panel } = await lab.inspect(t, '');
  await panel.shows('no-tools', 'no tools');
  await page.evaluate(async () => {
    await Promise.all([tool('find'), tool('fail', { execute: () => Promise.reject(new Error('Sold out')) }), tool('spare')]);
    for (const city of ['Oslo', 'Lima']) await callTool('find', { city });
    await callTool('fail').catch(() => {});
  });
  await panel.finished(3);
  await panel.view('log');
  const kinds = async (expected) => eventually(async () => (await panel.all('entry', (row) => row.dataset.kind)).join(' ') === expected);
  const calls = 'call toolactivated call toolactivated call toolactivated';
  await kinds(`navigation burst ${calls}`);
  assert.equal((await panel.all('.timeline i')).length, 3);

  await panel.click('entry', 'Recording began');
  await panel.press('ArrowDown');
  await panel.press('ArrowRight');
  await kinds(`navigation burst added added added ${calls}`);
  await panel.press('ArrowLeft');
  await kinds(`navigation burst ${calls}`);
  await panel.press('ArrowDown');
  await panel.shows('input', 'Oslo');

  await panel.fill('log-filter', 'lima');
  await panel.shows('entry', /^[^\n]*Lima[^\n]*$/);
  await panel.fill('log-filter', '');
  await panel.click('kind-problems');
  await panel.shows('entry', /^[^\n]*Sold out$/);
  await panel.click('kind-all');
  await (await panel.element('outcome-filter')).select('Completed');
  await kinds('call call');
  await panel.click('clear');
  await kinds('');
  await panel.finished(0);
});
