import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { cli, eventually, launch, outsideAgent, ROOT, scratch, settles, startSite } from './support/index.js';

const PASSWORD = 'Tr0ub4dor &3/"ä';
const STEPS = ['sign_in', 'search_flights', 'get_balance', 'book_flight', 'show_trip', 'pick_seat', 'update_contact'];
const ALLOWED = ['--allow-consequential', '--submit-forms'];
const env = { WEBMCP_SECRET_PASSWORD: PASSWORD };
const file = path.join(scratch(), 'journey.trace.json');

let site;
let changed;
before(async () => {
  [site, changed] = await Promise.all([startSite(), startSite()]);
  const script = readFileSync(path.join(ROOT, 'assets/playground/airline.js'), 'utf8');
  changed.file('/playground/airline.js', script.replace('total: fare.price', 'total: 5 + fare.price'));
});
after(() => [site, changed].forEach((server) => server.close()));

async function inFreshProfile(url, use) {
  const chrome = await launch();
  try {
    const { page, panel, close } = await chrome.inspect(url);
    await use({ chrome, page, panel });
    await close();
  } finally {
    await chrome.close();
  }
}

const verdicts = (panel) => panel.all('step', (row) => row.dataset.verdict ?? null);

test("an outside agent's journey is exported without its password", () =>
  inFreshProfile(`${site.origin}/playground/mistakes.html`, async ({ chrome, page, panel }) => {
    const agent = await outsideAgent(page);
    const call = async (name, input) => {
      await panel.shows(`[data-testid="tool"][data-name="${name}"]`, name);
      const { output } = await agent.call(name, input);
      // CDP leaves some JSON results unparsed.
      return typeof output === 'string' && output.startsWith('{') ? JSON.parse(output) : output;
    };
    await panel.fill('tool-filter', 'sign_in');
    await call('sign_in', { member: '4711', password: PASSWORD });
    await panel.fill('tool-filter', '');
    await page.goto(`${site.origin}/playground/`);
    // A listing can catch the search form half parsed. One that has the next form has all of it.
    for (const name of ['show_trip', 'get_balance']) await panel.shows(`[data-name="${name}"]`, name);
    const { fares } = await call('search_flights', { origin: 'LIS', destination: 'TOS', date: '2030-06-21' });
    const wallet = page.frames().find((frame) => frame.url().endsWith('wallet.html'));
    await wallet.evaluate(async () => document.modelContext.executeTool((await document.modelContext.getTools())[0], {}));
    const { booking_id } = await call('book_flight', { fare_id: fares[0].fare_id, passengers: [{ name: 'Ada' }] });
    // CDP does not always answer for a form that navigates.
    await agent.start('show_trip', { booking_id });
    await call('pick_seat', { booking_id, seat: '3A' });
    await panel.shows('[data-name="update_contact"]', 'update_contact');
    await agent.start('update_contact', { email: 'ada@example.com' });
    await page.waitForSelector('#contact:tool-form-active');
    await page.evaluate(() => document.querySelector('#contact button').click());
    await panel.finished(STEPS.length);

    await panel.click('export');
    const { name, text } = await chrome.download(() => panel.click('export-trace'));
    assert.match(name, /^localhost-[\d-]+\.trace\.json$/);
    await panel.shows('notice', /Exported 7 calls .* Removed 1 secret: PASSWORD/);
    assert.doesNotMatch(text, /Tr0ub4dor/);
    const trace = JSON.parse(text);
    assert.deepEqual(trace.calls.map((each) => trace.tools[each.tool].name), STEPS);
    assert.deepEqual(trace.secrets[0], { name: 'PASSWORD', pointer: '/calls/0/input/password' });
    writeFileSync(file, text);
  }));

test('in a fresh profile, the panel replays it green, and red on a changed site', () =>
  inFreshProfile(`${changed.origin}/playground/`, async ({ chrome, page, panel }) => {
    await (await panel.frame.$('[data-testid="import-file"]')).uploadFile(file);
    await panel.shows('not-live', 'journey.trace.json');
    await panel.lists(['get_trip', 'pick_seat', 'update_contact']);
    await panel.view('replay');
    await panel.lists(STEPS, 'step');
    await panel.shows('[data-testid="step"][data-name="book_flight"]', 'consequential');
    await panel.shows('link', 'Step 4 /result/booking_id → step 6 /booking_id');
    await panel.shows('replay-status', 'Enter PASSWORD');
    assert.equal(page.url(), `${changed.origin}/playground/`, 'importing runs nothing');

    await panel.fill('secret', PASSWORD);
    await panel.click('replay-run');
    await panel.element('confirm');
    assert.deepEqual(await verdicts(panel), ['Same', 'Same', 'Same', null, null, null, null]);
    assert.equal(new URL(page.url()).origin, site.origin, 'the recorded origin is the default');
    await panel.click('confirm');
    await panel.shows('replay-waiting', 'update_contact');
    await page.evaluate(() => document.querySelector('#contact button').click());
    await panel.shows('replay-status', /^Finished: 7 passed$/);

    await page.goto(`${changed.origin}/playground/`);
    await panel.click('replay-reset');
    for (const choice of ['origin-here', 'submit-forms', 'allow-consequential']) await panel.click(choice);
    await panel.click('replay-run');
    await panel.shows('replay-status', 'Finished: 6 passed, 1 failed');
    await settles(async () => assert.deepEqual(await panel.all('difference', (each) => each.dataset.path), ['/result/total']));

    await panel.click('check-type');
    await panel.shows('replay-status', /7 passed$/);
    await panel.shows('notice', 'kept in this browser as journey');
    const { text } = await chrome.download(() => panel.click('replay-download'));
    assert.deepEqual(JSON.parse(text).checks, [{ tool: 'book_flight', path: '/result/total', rule: 'type' }]);
    await panel.click('plan-row');
    await panel.click('remove-check');
    await panel.click('[data-testid="step"][data-name="book_flight"]');
    await panel.click('accept');
    await panel.shows('replay-status', /7 passed$/);
    const stored = await eventually(() => panel.stored().then((texts) => texts.join().includes('"caller": "external"') && texts.join()));
    assert.doesNotMatch(stored, /Tr0ub4dor/);
  }));

test('the command line gives the same verdicts', async () => {
  const refused = await cli(['replay', file], { env });
  assert.equal(refused.code, 2);
  assert.match(refused.stderr, /book_flight, is consequential.*--allow-consequential.*update_contact.*--submit-forms/);
  const locked = await cli(['replay', file, ...ALLOWED], { env: { PASSWORD } });
  assert.equal(locked.code, 2);
  assert.match(locked.stderr, /Set WEBMCP_SECRET_PASSWORD/);

  const replay = (...more) => cli(['replay', file, ...ALLOWED, ...more], { env });
  const [green, red] = await Promise.all([replay(), replay('--url', changed.origin, '--format', 'json')]);
  assert.equal(green.code, 0, green.stdout + green.stderr);
  assert.match(green.stdout, /step 6 takes \/booking_id from \/result\/booking_id of step 4[^]*✓ 7 update_contact Same[^]*7 passed/);

  assert.equal(red.code, 1, red.stderr);
  const failed = JSON.parse(red.stdout).traces[0].steps.filter((step) => !step.passed);
  const { total } = JSON.parse(readFileSync(file, 'utf8')).calls[3].result;
  assert.deepEqual(
    failed.map(({ tool, verdict, differences }) => ({ tool, verdict, differences })),
    [{ tool: 'book_flight', verdict: 'different', differences: [{ path: '/result/total', recorded: total, live: total + 5 }] }],
  );
});
