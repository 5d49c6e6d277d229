import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { launch, outsideAgent, ROOT, scratch, settles, startSite } from './support/index.js';

const VERSION_1 = readFileSync(path.join(ROOT, 'tests/fixtures/version-1.trace.json'), 'utf8');
const PAGE = `<script>
  let runs = 0;
  tool('login', { execute: ({ password }) => { window.password = password; return 'Hello'; } });
  tool('recall', { execute: () => 'It was ' + window.password });
  tool('count', { execute: () => ({ runs: ++runs }) });
  tool('slow', { execute: () => new Promise(() => {}) });
</script>`;
const folder = scratch();

let site;
let chrome;
let opened;
before(async () => {
  [site, chrome] = await Promise.all([startSite(), launch()]);
  opened = await chrome.inspect(site.page(PAGE, { path: '/' }));
});
after(() => Promise.all([chrome.close(), site.close()]));

async function pick(panel, name, contents) {
  writeFileSync(path.join(folder, name), contents);
  await (await panel.frame.$('[data-testid="import-file"]')).uploadFile(path.join(folder, name));
}

async function exported(panel, format) {
  await panel.click('export');
  return (await chrome.download(() => panel.click(`export-${format}`))).text;
}

test('every export of the log or a selection leaves secrets out', async () => {
  const { page, panel } = opened;
  const agent = await outsideAgent(page);
  await panel.lists(['count', 'login', 'recall', 'slow']);
  await agent.call('login', { password: 'open sesame' });
  await agent.call('recall');
  await panel.finished(2);

  assert.deepEqual(JSON.parse(await exported(panel, 'tools')).tools.map((tool) => tool.name), ['count', 'login', 'recall', 'slow']);
  assert.match(await exported(panel, 'otlp'), /execute_tool recall[^]*It was {{secret:PASSWORD}}/);
  assert.match(await exported(panel, 'markdown'), /### 2. `recall`: Completed[^]*It was {{secret:PASSWORD}}/);
  await panel.click('export');
  await panel.click('export-evals');
  await panel.fill('answer', 'Log in with open sesame');
  const [evals] = JSON.parse((await chrome.download(() => panel.press('Enter'))).text);
  assert.equal(evals.messages[0].content, 'Log in with {{secret:PASSWORD}}');

  await panel.view('log');
  await panel.click('entry', 'It was');
  await panel.click('export');
  await panel.click('export-selection');
  const { calls } = JSON.parse((await chrome.download(() => panel.click('export-trace'))).text);
  assert.deepEqual(calls.map((call) => call.result), ['It was {{secret:PASSWORD}}']);
  await panel.click('export');
  await panel.click('keep');
  await panel.fill('answer', 'Logging in');
  await panel.press('Enter');
  await panel.shows('notice', 'Kept Logging in in this browser, with 2 calls. Removed 1 secret');
});

test('a selection replays on the present page, a step at a time, and stops', async () => {
  const { page, panel } = opened;
  const agent = await outsideAgent(page);
  await panel.click('clear');
  await agent.call('login', { password: 'second try' });
  await agent.start('slow');
  await agent.call('count');
  await panel.click('kind-calls');
  await panel.click('entry', 'login');
  await panel.press('Shift+End');
  await panel.click('replay-selection');
  await panel.lists(['login', 'slow', 'count'], 'step');

  await page.evaluate(() => (window.password = ''));
  await panel.click('replay-step');
  await panel.shows('replay-status', 'Paused after 1 of 3: 1 passed');
  assert.equal(await page.evaluate(() => window.password), 'second try');
  await panel.click('replay-run');
  await panel.shows('[data-testid="step"][data-name="slow"]', 'Running');
  await panel.click('replay-stop');
  await panel.shows('replay-status', 'Paused after 2 of 3');
  await panel.click('replay-run');
  await panel.shows('replay-status', 'Finished: 1 passed, 2 failed');
  await panel.click('[data-testid="step"][data-name="count"]');
  await panel.shows('difference', /\/result\/runs .*Recorded 1 Live 2/);
  await panel.click('ignore');
  await panel.shows('replay-status', 'Finished: 2 passed, 1 failed');
});

test('a file is opened as it was saved, or refused with the cause', async () => {
  const { panel } = opened;
  const refused = {
    'cut off': VERSION_1.slice(0, 500),
    'version 2, newer': VERSION_1.replace('"version": 1', '"version": 2'),
    'JSON, but not a trace': '{"name": "package"}',
    'not valid UTF-8': Buffer.from(VERSION_1, 'latin1'),
  };
  for (const [cause, contents] of Object.entries(refused)) {
    await pick(panel, 'bad.json', contents);
    await panel.shows('notice', cause);
  }
  assert.equal(await panel.text('not-live'), '');

  const windows = `\uFEFF${VERSION_1.replaceAll('\n', '\r\n')}`;
  for (const encoding of ['utf8', 'utf16le']) {
    await pick(panel, `${encoding}.json`, Buffer.from(windows, encoding));
    await panel.shows('not-live', `${encoding}.json`);
    assert.equal(await exported(panel, 'trace'), VERSION_1);
  }
  await panel.view('log');
  await panel.shows('entry', 'pick_seat');
  await panel.click('back-to-live');
});

test('a dropped evals.json becomes steps, with its matchers checked', async () => {
  const { panel } = opened;
  const cases = [1, 2].map((runs) => ({ name: `Case ${runs}`, messages: [], expectedCall: [{ functionName: 'count', result: { runs: { $gte: runs } } }] }));
  await panel.frame.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], 'evals.json'));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  }, JSON.stringify(cases));
  await panel.shows('notice', '2 steps to replay. Nothing has run.');
  await panel.click('replay-run');
  await panel.shows('replay-status', 'Finished: 1 passed, 1 failed');
  await panel.shows('difference', 'Recorded {"$gte":2} Live 1');
});

test('a page that does not load stops the replay until it does, and a cut result never passes', async () => {
  const { panel } = opened;
  const url = site.file('/down', (request) => request.socket.destroy());
  const calls = [{ tool: 'big', page: 0, input: {}, outcome: 'completed', result: 'x' }];
  await pick(panel, 'down.json', JSON.stringify({ ...JSON.parse(VERSION_1), pages: [{ url }], tools: { big: { name: 'big' } }, calls, events: [] }));
  await panel.lists(['big'], 'step');
  await panel.click('replay-run');
  await panel.shows('replay-stuck', `${url} could not be loaded.`);
  site.page(`<script>tool('big', { execute: () => 'x'.repeat(20_000_000) })</script>`, { path: '/down' });
  await panel.click('replay-run');
  await panel.shows('step', 'Not compared');
});

test('a kept trace outlasts a restart, and a full store is an error', async () => {
  await opened.close();
  await chrome.close();
  chrome = await launch({ profile: chrome.profile });
  const { panel, close } = await chrome.inspect(`${site.origin}/`);
  await panel.view('replay');
  await panel.click('kept', 'Logging in');
  await panel.lists(['login', 'recall'], 'step');
  await panel.shows('replay-status', 'Enter PASSWORD');

  const quota = (quotaSize) => panel.frame.client.send('Storage.overrideQuotaForOrigin', { origin: `chrome-extension://${chrome.extensionId}`, quotaSize });
  await quota(1);
  const large = JSON.parse(VERSION_1);
  large.calls[0].result = Array.from({ length: 100_000 }, (_, index) => index * 7919);
  await pick(panel, 'large.json', JSON.stringify(large));
  await panel.shows('not-live', 'large.json');
  await panel.click('export');
  await panel.click('keep');
  await panel.click('submit-answer');
  await panel.shows('notice', /Cannot keep large: .*full/);
  await quota();

  await panel.click('replay-close');
  await panel.click('[aria-label="Delete: Logging in"]');
  await panel.click('[aria-label="Delete for good: Logging in"]');
  await settles(async () => assert.deepEqual(await panel.all('kept', (each) => each.dataset.name.split('-')[0]), ['localhost']));
  await close();
});
