import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { eventually, launch, Panel, settles, startSite } from './support/index.js';

const [site, chrome] = await Promise.all([startSite(), launch()]);
after(() => Promise.all([chrome.close(), site.close()]));
const extension = `chrome-extension://${chrome.extensionId}`;

test('the toolbar icon counts the tools of all frames, and a page without any leaves the worker asleep', async () => {
  // Any page of the extension can read the badge without touching the worker.
  const reader = await chrome.open(`${extension}/extension/pages/headless.html`);
  const badgeIs = (page, expected) =>
    settles(async () => {
      const read = async (url) => chrome.action.getBadgeText({ tabId: (await chrome.tabs.query({ url }))[0].id });
      assert.equal(await reader.evaluate(read, page.url()), expected);
    });

  const inner = site.page('<script>tool("inner")</script>').replace(site.origin, site.otherOrigin);
  const page = await chrome.open(site.page(`<script>tool("a"); tool("b")</script><iframe allow="tools" src="${inner}"></iframe>`));
  await badgeIs(page, '3');
  await page.evaluate(() => document.querySelector('iframe').remove());
  await badgeIs(page, '2');

  const session = await reader.createCDPSession();
  const states = [];
  session.on('ServiceWorker.workerVersionUpdated', ({ versions }) => states.push(...versions.map((version) => version.runningStatus)));
  await session.send('ServiceWorker.enable');
  await session.send('ServiceWorker.stopAllWorkers');
  await eventually(() => states.at(-1) === 'stopped');
  states.length = 0;
  const quiet = await chrome.open(site.page('<form><input name="q"></form><iframe srcdoc="text"></iframe>'));
  await quiet.reload();
  await badgeIs(quiet, '');
  assert.deepEqual(states.filter((state) => state !== 'stopped'), []);

  await quiet.evaluate(() => tool('late'));
  await badgeIs(quiet, '1');
  assert.ok(states.includes('starting'));
  await page.bringToFront();
  await page.goto(site.page('<p>No tools</p>'));
  await badgeIs(page, '');
  await page.goBack();
  // The frame is back too, unless the page came from the back/forward cache.
  await badgeIs(page, await page.evaluate(() => String(2 + frames.length)));
  await Promise.all([page, quiet, reader].map((tab) => tab.close()));
});

test('the side panel follows the active tab, a call stays with its own, and keys go to the panel that is shown', async () => {
  const first = await chrome.open(site.page('<script>tool("slow", { execute: () => new Promise((resolve) => (window.finish = resolve)) })</script>'));
  await first.triggerExtensionAction((await chrome.browser.extensions()).get(chrome.extensionId));
  const host = await (await chrome.browser.waitForTarget((target) => target.url().endsWith('/side-panel.html'))).asPage();
  const shown = (count) =>
    eventually(async () => {
      assert.equal((await host.$$('iframe')).length, count);
      const [frame, ...others] = await host.$$('iframe:not([inert])');
      assert.deepEqual(others, []);
      return new Panel(await frame.contentFrame(), host);
    });

  const firstPanel = await shown(1);
  await firstPanel.run('slow');
  await eventually(() => first.evaluate(() => 'finish' in window));

  const second = await chrome.open(site.page('<script>tool("other")</script>'));
  const secondPanel = await shown(2);
  await secondPanel.lists(['other']);
  await first.evaluate(() => window.finish('done in the first tab'));
  await firstPanel.finished(1);
  await secondPanel.finished(0);

  await second.evaluate(() => tool('pay', { annotations: { consequentialHint: true } }));
  await secondPanel.run('pay');
  await (await secondPanel.element('confirm')).focus();
  await first.bringToFront();
  await first.evaluate(() => delete window.finish);
  await eventually(async () => (await shown(2)).frame === firstPanel.frame);
  // An agent's question takes the focus like this, whenever it comes.
  await secondPanel.frame.evaluate(() => document.querySelector('[data-testid="confirm"]').focus());
  await firstPanel.press('Enter');
  await firstPanel.press('Control+Enter');
  await eventually(() => first.evaluate(() => 'finish' in window));
  await first.evaluate(() => window.finish('done in the first tab'));
  await firstPanel.finished(2);
  await secondPanel.element('confirm');
  await secondPanel.finished(0);

  await second.close();
  await first.bringToFront();
  await (await shown(1)).shows('result', 'done in the first tab');
});
