import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { eventually, launch, outsideAgent, scratch, suite } from './support/index.js';

const lab = suite();

test('loses no call at the start or end of a document', async (t) => {
  const { site } = lab;
  const { page, panel } = await lab.inspect(t, '');
  let url = site.page(`<script>tool('last')</script>`);
  for (let hop = 5; hop >= 1; hop--) {
    const leave = `() => (location.replace('${url}'), 'left ${hop}')`;
    url = site.page(`<script>tool('hop', { execute: ${leave} }).then(() => callTool('hop', { hop: ${hop} }))</script>`);
    if (hop % 2 === 0) url = url.replace(site.origin, site.otherOrigin);
  }
  await page.evaluate((first) => void (location.href = first), url);
  await panel.lists(['last']);
  await panel.finished(5);
  await panel.view('log');
  await panel.click('kind-calls');
  await panel.shows('entry', new RegExp([1, 2, 3, 4, 5].map((hop) => `hop page Completed .*"hop":${hop}. → "left ${hop}"`).join('\n.*')));
});

test('follows the back/forward cache and moves within a page', async (t) => {
  const { site } = lab;
  const frame = site.page(`<script>tool('inner')</script>`);
  const { page, panel } = await lab.inspect(t, `<script>tool('first'); onpageshow = (event) => (window.restored = event.persisted)</script><iframe src="${frame}"></iframe>`);
  await panel.lists(['first', 'inner']);
  await page.evaluate((url) => void (location.href = url), site.page(`<script>tool('second')</script>`));
  await panel.lists(['second']);
  await page.evaluate(() => history.back());
  await panel.lists(['first', 'inner']);
  assert.equal(await page.evaluate(() => restored), true);
  await panel.run('inner', { back: true });
  await panel.shows('result', /^Completed.*back: true/);
  await page.evaluate(() => history.pushState(null, '', '/moved'));
  await panel.view('log');
  await panel.shows('[data-kind="navigation"]', /Recording began.*\n.*Navigated.*\n.*Restored.*\n.*Moved within the page to .*\/moved$/);
});

test('shows a prerendered page only once it is activated', async (t) => {
  const { site } = lab;
  let prerendered = false;
  site.file('/prerendering', (_, response) => response.end(void (prerendered = true)));
  const next = site.page(`<script>tool('ahead', { execute: () => ({ early }) }); var early = document.prerendering; if (early) fetch('/prerendering')</script>`);
  const { page, panel } = await lab.inspect(t, `<script>tool('now')</script>`);
  await page.evaluate((url) => {
    document.head.append(Object.assign(document.createElement('script'), { type: 'speculationrules', text: JSON.stringify({ prerender: [{ urls: [url] }] }) }));
  }, next);
  await eventually(() => prerendered);
  await panel.lists(['now']);
  await page.evaluate((url) => void (location.href = url), next);
  await panel.lists(['ahead']);
  await panel.run('ahead');
  await panel.shows('result', /^Completed.*early: true/);
});

test('works under a strict CSP with Trusted Types, and after document.open()', async (t) => {
  const script = lab.site.file(
    '/strict.js',
    `var violations = []; addEventListener('securitypolicyviolation', (event) => violations.push(event.violatedDirective + ' ' + event.blockedURI));
    document.modelContext.registerTool({ name: 'strict', description: 'd', execute() { throw new Error('seen') } });`,
  );
  const headers = { 'content-security-policy': `default-src 'none'; img-src data:; connect-src 'self'; script-src 'self'; require-trusted-types-for 'script'` };
  const { page, panel } = await lab.inspect(t, `<script src="${script}"></script>`, { headers, helpers: '' });
  await panel.run('strict');
  await panel.shows('thrown', 'Error: seen');
  assert.deepEqual(await page.evaluate(() => violations), []);

  await page.goto(lab.site.page(''));
  await page.evaluate(() => {
    document.write(`<form toolname="written" tooldescription="d" toolautosubmit onsubmit="event.preventDefault(); event.respondWith('ok')"></form>`);
    document.close();
  });
  await panel.run('written');
  await panel.shows('returned', '"ok"');
});

test('two inspected tabs keep their records apart', async (t) => {
  const tabs = [await lab.inspect(t, `<script>tool('one')</script>`), await lab.inspect(t, `<script>tool('two')</script>`)];
  await tabs[0].page.evaluate(() => callTool('one'));
  await tabs[1].page.evaluate(() => Promise.all([callTool('two'), callTool('two')]));
  for (const [index, name] of ['one', 'two'].entries()) {
    await tabs[index].panel.lists([name]);
    await tabs[index].panel.finished(index + 1);
  }
});

test('a page that was open before the extension is listed and run, and a reload is offered', async (t) => {
  const chrome = await launch({ extension: false });
  t.after(() => chrome.close());
  const page = await chrome.open(lab.site.page(`<script>tool('early')</script>`));
  const pay = `<script src="/npm/@mcp-b/global/dist/index.iife.js"></script><script>tool('pay', { annotations: { consequentialHint: true } })</script>`;
  const polyfilled = await chrome.open(lab.site.page(pay));
  await chrome.install();
  await (await (await chrome.openDevTools(polyfilled)).show()).shows('tool', /^pay may be consequential/);
  await polyfilled.close();
  let devtools = await chrome.openDevTools(page);
  let panel = await devtools.show();
  await panel.run('early', { a: 1 });
  await panel.shows('result', /^Completed.*a: 1.*Reload the page/);
  await (await outsideAgent(page)).call('early');
  await panel.shows('earlier-call', /^End not seen/);
  await Promise.all([page.waitForNavigation(), panel.click('reload')]);
  await panel.shows('source-link', /page-/);
  assert.equal(await panel.text('late'), '');

  // Loading it again is what the reload button of chrome://extensions does. The old hook lives on.
  await devtools.host.close();
  await chrome.install();
  devtools = await chrome.openDevTools(page);
  panel = await devtools.show();
  await panel.lists(['early']);
  await (await outsideAgent(page)).call('early', { after: 'reload' });
  await panel.finished(1);
  await panel.choose('early');
  await panel.shows('result', /^Completed.*after: "reload"/);
});

test('finds the tools of a javascript: frame, which no navigation announces', async (t) => {
  const { page, panel } = await lab.inspect(t, '<body>');
  await page.evaluate(() => {
    const { contentDocument } = document.body.appendChild(Object.assign(document.createElement('iframe'), { src: 'javascript:false' }));
    contentDocument.open();
    contentDocument.write(`<script>document.modelContext.registerTool({ name: 'widget', description: 'd', execute: () => 'ran' })</script>`);
    contentDocument.close();
  });
  await panel.run('widget');
  await panel.shows('result', /^Completed.*ran/);
});

test('a burst of calls to another site stays the page\'s own, however busy the page is then', async (t) => {
  const { origin, otherOrigin } = lab.site;
  const frame = lab.site.page(`<script>tool('far', {}, { exposedTo: ['${origin}'] })</script>`).replace(origin, otherOrigin);
  const { page, panel } = await lab.inspect(t, `<iframe allow="tools" src="${frame}"></iframe>`);
  await panel.lists(['far']);
  await page.evaluate(async (from) => {
    const [far] = await document.modelContext.getTools({ fromOrigins: [from] });
    for (let n = 0; n < 36; n++) document.modelContext.executeTool(far, { n });
    for (const end = Date.now() + 300; Date.now() < end; );
  }, otherOrigin);
  await panel.view('log');
  await panel.shows('[data-kind="call"]', /far iframe.* page Completed[^\n]*"n":35/);
});

test('works on a local file', async (t) => {
  const file = path.join(scratch(), 'page.html');
  writeFileSync(file, `<script>document.modelContext.registerTool({ name: 'local', description: 'd', execute() {} })</script>`);
  const { panel } = await lab.inspectUrl(t, pathToFileURL(file).href);
  await panel.run('local');
  await panel.shows('result', /^Completed/);
});
