import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, settles, suite } from './support/index.js';

const lab = suite();

test('Enter in the filter chooses the best match by name, in whichever frame', async (t) => {
  const { panel } = await lab.inspect(
    t,
    `<script>tool('basket', { description: 'Then call ship.' }); tool('reship', { annotations: { readOnlyHint: true } }); tool('shipping')</script>
    <iframe src="${lab.site.page(`<script>tool('ship')</script>`)}"></iframe>`,
  );
  await panel.lists(['basket', 'reship', 'shipping', 'ship']);
  await panel.choose('basket');
  await panel.fill('tool-filter', 'ship');
  await panel.press('Enter');
  await panel.shows('.tool-header h2', /^ship$/);
  await panel.lists(['ship', 'shipping', 'reship', 'basket']);
  await panel.fill('tool-filter', 'read-');
  await panel.lists(['reship']);
});

test("the result is that of your own call, and anyone else's is named", async (t) => {
  const { page, panel } = await lab.inspect(t, `<script>tool('echo')</script>`);
  await panel.choose('echo');
  await page.evaluate(() => callTool('echo', { n: 1 }));
  await panel.shows('result', /^Completed caller: page.*n: 1/);
  await panel.run('echo', { n: 2 });
  await panel.finished(2);
  await page.evaluate(() => callTool('echo', { n: 3 }));
  await panel.shows('earlier-call', /^.* page \{"n":3\}.*\n.*:\d\d \{"n":2\}.*\n.* page \{"n":1\}/);
  assert.match(await panel.text('result'), /^Completed [\d.]+ ms.*n: 2/);
});

test("a result is shown out of MCP's envelope, which is a click away", async (t) => {
  const { panel } = await lab.inspect(t, `<script>tool('wrapped', { execute: ({ text }) => ({ content: [{ type: 'text', text }] }) })</script>`);
  await panel.run('wrapped', { text: 'Plain words' });
  await panel.shows('returned', /envelope Plain words$/);
  await panel.run('wrapped', { text: '{ "sku": 7 }' });
  await panel.shows('returned', /envelope \{ sku: 7 \}$/);
  await panel.click('envelope');
  await panel.shows('returned', /content: \[ \{ type: "text"/);
  await panel.openCall('sku');
  await panel.shows('[data-kind="call"]', /→ Plain words\n.*→ \{"sku":7\}$/);
  await panel.shows('returned', /envelope \{ sku: 7 \}$/);
});

test('Cancel hands the keyboard to the outcome, in Tools and in the Log', async (t) => {
  const { panel } = await lab.inspect(t, `<script>tool('hang', { execute: () => new Promise(() => {}) })</script>`);
  const cancelLeadsTo = async (selector) => {
    await (await panel.element('cancel')).press('Enter');
    await eventually(() => panel.frame.evaluate((wanted) => document.activeElement.matches(wanted), selector));
  };
  await panel.run('hang');
  await cancelLeadsTo('.result .details');
  await panel.click('run');
  await panel.openCall('Running');
  await cancelLeadsTo('[data-testid="detail"]');
});

test('a narrow panel shows that a tool is consequential, and gives the form the room until there is a result', async (t) => {
  const name = 'transfer_'.repeat(9);
  const { panel } = await lab.inspect(t, `<script>tool('${name}', { annotations: { consequentialHint: true, untrustedContentHint: true } })</script>`);
  await panel.resize(320, 640);
  await panel.choose(name);
  const [right] = await panel.all('.tool-row .badge.bad', (badge) => badge.getBoundingClientRect().right);
  assert.ok(right <= 310, `the badge ends at ${right}`);
  const height = async (handle) => (await panel.all(handle, (element) => element.offsetHeight))[0];
  assert.ok((await height('result')) < 40);
  await panel.click('run');
  await panel.click('confirm');
  await settles(async () => assert.ok((await height('result')) > 80));
});
