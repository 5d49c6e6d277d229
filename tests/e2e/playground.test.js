import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { cli, eventually, launch, outsideAgent, ROOT, startSite } from './support/index.js';

const [site, chrome] = await Promise.all([startSite(), launch({ extension: false })]);
after(() => Promise.all([chrome.close(), site.close()]));

const AXE = readFileSync(path.join(ROOT, 'node_modules/axe-core/axe.min.js'), 'utf8');

async function assertAccessible(page) {
  await page.evaluate(AXE);
  const { violations } = await page.evaluate(() => axe.run({ iframes: false }));
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
}

const hasTool = (page, name, options) =>
  eventually(() => page.evaluate(async (wanted, from) => (await document.modelContext.getTools(from)).some((tool) => tool.name === wanted), name, options));

test('an agent can book a trip across both pages', async () => {
  const page = await chrome.open(`${site.origin}/playground/`);
  const agent = await outsideAgent(page);
  async function call(name, input) {
    const { output } = await agent.call(name, input);
    // CDP leaves some JSON results unparsed.
    return typeof output === 'string' ? JSON.parse(output) : output;
  }
  await hasTool(page, 'get_balance', { fromOrigins: [site.otherOrigin] });

  const { fares } = await call('search_flights', { origin: 'BER', destination: 'KEF', date: '2030-06-21' });
  assert.equal(await page.$$eval('#fares li', (rows) => rows.length), 3);
  assert.equal((await call('book_flight', { fare_id: 'invented', passengers: [{ name: 'Ada' }] })).isError, true);
  const { booking_id, total } = await call('book_flight', { fare_id: fares[1].fare_id, passengers: [{ name: 'Ada' }, { name: 'Bo' }] });
  assert.equal(total, fares[1].price * 2);
  await assertAccessible(page);

  const arrived = page.waitForNavigation();
  // CDP may never answer for a form that navigates, not even with the call's id.
  agent.start('show_trip', { booking_id }).catch(() => {});
  await arrived;
  await hasTool(page, 'pick_seat');
  assert.match((await call('pick_seat', { booking_id, seat: '1A' })).content[0].text, /Free seats: 1C/);
  assert.deepEqual(await call('pick_seat', { booking_id, seat: '3A' }), { booking_id, seat: '3A' });
  await assertAccessible(page);

  const waiting = await agent.start('update_contact', { email: 'ada@example.com' });
  await page.waitForSelector('form:tool-form-active button:tool-submit-active');
  assert.equal(await page.$eval('#contact', (form) => getComputedStyle(form).outlineStyle), 'dashed');
  await page.click('#contact button');
  assert.equal((await agent.response(waiting)).output.saved.email, 'ada@example.com');
});

test('the slow tool stops when it is cancelled', async () => {
  const page = await chrome.open(`${site.origin}/playground/`);
  const agent = await outsideAgent(page);
  await hasTool(page, 'find_cheapest_day');
  // The test releases each step's timer itself.
  await page.evaluate(() => void (window.setTimeout = (step) => (window.nextStep = step)));
  const call = await agent.start('find_cheapest_day', { destination: 'TOS' });
  await eventually(() => page.evaluate(() => (window.nextStep?.(), 'nextStep' in window)));
  await agent.cancel(call);
  await page.waitForSelector('#cheapest ::-p-text(Stopped)');
  await page.evaluate(() => window.nextStep());
  assert.equal(await page.$$eval('.priced', (bars) => bars.length), 1);
});

test('the good pages have no findings, with a trip or without', async () => {
  const withTrip = site.page(`<script type="module">
    import { book, findFare } from '/playground/airline.js';
    book(findFare('LIS-TOS-2030-06-21-E1'), [{ name: 'Ada' }]);
    location.replace('/playground/booking.html');
  </script>`);
  const { code, stdout, stderr } = await cli(['lint', `${site.origin}/playground/`, `${site.origin}/playground/booking.html`, withTrip]);
  assert.equal(code, 0, stderr);
  assert.match(stdout + stderr, /Checked 11 tools.*: no findings/);
});
