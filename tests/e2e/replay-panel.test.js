import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { outsideAgent, scratch, settles, suite, writeTrace } from './support/index.js';

const lab = suite();
const folder = scratch();

async function openTrace(panel, ...trace) {
  await (await panel.frame.$('[data-testid="import-file"]')).uploadFile(writeTrace(path.join(folder, 'written.json'), ...trace));
  await panel.shows('not-live', 'written.json');
  await panel.view('replay');
}

async function exportTrace(panel) {
  await panel.click('export');
  return JSON.parse((await lab.chrome.download(() => panel.click('export-trace'))).text);
}

test('the unchanged playground replays green, twice', async (t) => {
  const { page, panel } = await lab.inspectUrl(t, `${lab.site.origin}/playground/`);
  const agent = await outsideAgent(page);
  await panel.shows('[data-name="get_balance"]', 'get_balance');
  await agent.call('search_flights', { origin: 'BER', destination: 'KEF', date: '2030-02-03' });
  await agent.call('book_flight', { fare_id: 'BER-KEF-2030-02-03-E2', passengers: [{ name: 'Ada' }] });
  await panel.finished(2);
  await panel.view('replay');
  await panel.click('plan-log');
  for (const calls of [4, 6]) {
    await panel.click('replay-run');
    await panel.click('confirm');
    await panel.finished(calls);
    await panel.shows('replay-status', /^Finished: 2 passed$/);
  }
  await panel.shows('step-remark', 'partly by shape');
  await panel.click('[data-testid="step"][data-name="book_flight"]');
  await panel.shows('step-detail', 'the call made a new id: /result/booking_id');
});

test('once the first origin is moved, every other must be named, and a secret needs leave to cross', async (t) => {
  const { site } = lab;
  site.page(`<script>tool('enter', { execute: () => ({ token: 'Hh3nV0cYt6Ae1ZsW5oGd' }) }); tool('where', { execute: () => location.origin })</script>`, { path: '/both' });
  const { page, panel } = await lab.inspectUrl(t, `${site.origin}/both`);
  const [shop, till] = ['https://shop.example', 'https://till.example'];
  await openTrace(panel, '', [
    { tool: 'enter', result: { token: '{{secret:TOKEN}}' } },
    { tool: 'where', input: { token: '{{secret:TOKEN}}' }, result: till, page: 1, at: 9000 },
  ], { pages: [{ url: `${shop}/both` }, { url: `${till}/both` }] });
  await panel.click('origin-here');
  await panel.shows('replay-status', `Say in the plan where ${till} runs`);
  assert.deepEqual(await panel.all('replay-run', (button) => button.disabled), [true]);
  await panel.fill('origin-to', site.otherOrigin);
  await panel.shows('replay-status', 'TOKEN would go to another origin');
  await panel.click('share-secrets');
  await panel.click('replay-run');
  await panel.shows('replay-status', /^Finished: 2 passed$/);
  assert.equal(page.url(), `${site.otherOrigin}/both`);
});

test('order and pattern checks, a link that asks, and Export of the changed trace', async (t) => {
  const url = lab.site.page(`<script>
    const id = 'k' + Date.now();
    tool('get_rooms', { execute: () => ({ rooms: ['elm', 'oak'], note: 'free for 7 nights' }) });
    tool('hold', { execute: () => ({ outer: id + 'x', inner: id }) });
    tool('keep', { execute: ({ key }) => key === id });
    tool('boom', { execute: () => { throw new Error('No'); } });
  </script>`);
  const { panel } = await lab.inspectUrl(t, url);
  await openTrace(panel, url, [
    { tool: 'get_rooms', result: { rooms: ['oak', 'elm'], note: 'free for 12 nights' } },
    { tool: 'hold', result: { key: 'k1700000000000' } },
    { tool: 'keep', input: { key: 'k1700000000000' }, result: true },
    { tool: 'boom', outcome: 'threw', error: { name: 'Error', message: 'No' } },
  ], { checks: [{ tool: 'get_room', path: '/result', rule: 'type' }] });
  await panel.shows('trace-doubt', 'Did you mean get_rooms?');
  await panel.click('replay-run');
  await panel.shows('replay-status', 'Finished: 1 passed, 3 failed');
  await panel.shows('[data-testid="step"][data-name="boom"]', 'failed as recorded');
  await panel.click('check-any-order');
  await panel.click('check-pattern');
  assert.deepEqual(await panel.all('answer', (field) => field.value), [String.raw`^free for \d+ nights$`]);
  await panel.click('submit-answer');
  await panel.shows('replay-status', '2 passed, 2 failed');

  await panel.click('[data-testid="step"][data-name="hold"]');
  await panel.shows('lost-link', 'Later steps need /result/key. Where is it now?');
  await panel.click('link-candidate', '/result/inner');
  await panel.click('accept');
  await panel.click('replay-run');
  await panel.shows('replay-status', /^Finished: 4 passed$/);
  const { calls, checks } = await exportTrace(panel);
  assert.deepEqual([calls.length, calls[1].result.inner], [4, 'k1700000000000']);
  assert.deepEqual(checks.map((check) => check.rule), ['type', 'any-order', 'pattern']);
});

test('a double click on Replay does not stop it, and a crash is named', async (t) => {
  const url = lab.site.page(`<script>tool('slow', { execute: () => new Promise((resolve) => (window.answer = resolve)) })</script>`);
  const { page, panel } = await lab.inspectUrl(t, url);
  await openTrace(panel, url, [{ tool: 'slow', result: 1 }]);
  await panel.click('start-present');
  const { x, y } = await (await panel.element('replay-run')).clickablePoint();
  await panel.host.mouse.click(x, y);
  await page.waitForFunction(() => window.answer);
  await panel.element('replay-stop');
  await panel.host.mouse.down({ clickCount: 2 });
  await panel.host.mouse.up({ clickCount: 2 });
  await page.evaluate(() => (answer(1), (window.answer = null)));
  await panel.shows('replay-status', /^Finished: 1 passed$/);

  await panel.click('replay-run');
  await page.waitForFunction(() => window.answer);
  (await page.createCDPSession()).send('Page.crash').catch(() => {});
  await panel.shows('replay-stuck', 'The page crashed in step 1');
  assert.deepEqual(await panel.all('step', (row) => row.dataset.verdict), ['Crashed']);
});

test('a tick on "Only the selected" lasts one export, and Clear leaves calls their route', async (t) => {
  const { page, panel } = await lab.inspect(t, `<script>tool('go', { execute: ({ to }) => void setTimeout(() => history.pushState(null, '', to), 50) })</script>`);
  const agent = await outsideAgent(page);
  const go = async (to) => {
    await agent.call('go', { to });
    await panel.shows('entry', new RegExp(`localhost:\\d+${to}`));
  };
  await panel.view('log');
  await go('/inbox');
  await panel.click('clear');
  await go('/sent');
  await go('/drafts');
  await panel.openCall('/drafts');
  await panel.click('export');
  await panel.click('export-selection');
  assert.equal(JSON.parse((await lab.chrome.download(() => panel.click('export-trace'))).text).calls.length, 1);

  await panel.click('export');
  await settles(async () => assert.deepEqual(await panel.all('export-selection', (box) => box.checked), [false]));
  const { text } = await lab.chrome.download(() => panel.click('export-markdown'));
  assert.deepEqual([...text.matchAll(/On the page `.*(\/\w+)`/g)].map((match) => match[1]), ['/inbox', '/sent']);
});
