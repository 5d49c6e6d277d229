import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, suite } from './support/index.js';

const lab = suite();

test('huge, deep and ill-formed values are shown or said to be cut, and hide nothing else', async (t) => {
  const { page, panel } = await lab.inspect(
    t,
    String.raw`<script>
      const nest = (depth, wrap) => Array.from({ length: depth }).reduce(wrap, {});
      tool('deep_result', { execute: () => nest(2000, (inner) => [inner]) });
      tool('deep_schema', { inputSchema: nest(1000, (child) => ({ properties: { child } })), execute: () => 'ran' });
      tool('deeper_schema', { inputSchema: nest(10000, (child) => ({ properties: { child } })) }).catch(() => {});
      tool('getters', { execute: () => ({ get trap() { throw new Error('from a getter') } }) });
      tool('huge', { execute: () => 'x'.repeat(70e6) });
      tool('lone', { description: 'Half \ud83d of a pair', execute: () => ({ '\udc00': '\ud800' }) });
      tool('revoked', { execute() { const { proxy, revoke } = Proxy.revocable({}, {}); revoke(); throw proxy } });
    </script>`,
  );
  await panel.resize(1280, 800);
  await panel.shows('.view', 'deeper_schema');
  for (const [name, shown] of [
    ['deep_result', /^Completed/],
    ['deep_schema', /^Completed.*"ran"/],
    ['getters', /^Refused.*from a getter/],
    ['huge', /^Completed.*Only the start of 70000002 characters was captured/],
    ['lone', /^Completed.*"\\udc00": "\\ud800"/],
    ['revoked', /^Threw/],
  ]) {
    await panel.run(name);
    await panel.shows('result', shown);
  }

  await page.evaluate(() => callTool('lone', { text: 'y'.repeat(2e6) }));
  await panel.openCall('yyy');
  await panel.shows('input', 'Only the start');
  assert.deepEqual(await panel.all('replay', (button) => button.disabled), [true]);
});

test('more schema than one message can carry, and more calls than the link can hold, are accounted for', async (t) => {
  const page = await lab.chrome.open(lab.site.page(`<script>tool('echo')</script>`));
  t.after(() => page.close());
  const devtools = await lab.chrome.openDevTools(page);
  await page.evaluate(async () => {
    for (let n = 0; n < 15; n++) await callTool('echo', { n, text: 'x'.repeat(1e6) });
    document.body.innerHTML = Array.from({ length: 26 }, (_, n) => `<form toolname="form_${n}" tooldescription="d"><button></button>
      ${`<input name="a" toolparamdescription="${'y'.repeat(1e6)}">`}</form>`).join('');
  });
  await eventually(() => page.evaluate(async () => (await document.modelContext.getTools()).length === 27));
  const panel = await devtools.show();
  await panel.shows('tab-tools', /27$/);
  await panel.view('log');
  await panel.click('kind-problems');
  await panel.shows('entry', /\d+ events dropped/);
});

test('markup in any string stays text', async (t) => {
  const { page, panel } = await lab.inspect(t, '');
  await page.evaluate(async () => {
    const html = '<img class="injected" src="data:,">';
    const inputSchema = { type: 'object', properties: { [html]: { description: html, enum: [html] } } };
    await tool('marked', { title: html, description: html, inputSchema, execute: () => ({ [html]: html }) });
    await tool('throws', { execute: () => Promise.reject(new Error(html)) });
    await tool(html).catch(() => {});
    history.pushState(null, '', `#${html}`);
  });
  const showsAsText = async (handle) => {
    await panel.shows(handle, '<img class=');
    assert.equal(await panel.frame.$('.injected'), null);
  };
  for (const name of ['marked', 'throws']) {
    await panel.run(name);
    await showsAsText('result');
  }
  await panel.click('not-registered');
  await showsAsText('refusal');
  await panel.openCall('marked');
  await showsAsText('detail');
  await panel.view('findings');
  await showsAsText('finding');
});

test('200 frames and 10,000 calls are all recorded, and only the rows in view are drawn', async (t) => {
  const frame = lab.site.page(`<script>tool('framed')</script>`);
  const { page, panel } = await lab.inspect(t, `<script>tool('echo')</script>`);
  await page.evaluate(async () => {
    const [echo] = await document.modelContext.getTools();
    await Promise.all(Array.from({ length: 10_000 }, (_, n) => document.modelContext.executeTool(echo, { n })));
  });
  await panel.finished(10_000);
  await panel.view('log');
  await panel.click('kind-calls');
  await panel.shows('entry', '{"n":9999} → {"n":9999}');
  assert.ok((await panel.all('entry')).length < 60);
  await panel.fill('log-filter', '"n":4321');
  await panel.shows('entry', /^[^\n]*echo page Completed[^\n]*4321\}$/);

  await page.evaluate((src) => {
    window.loaded = 0;
    document.addEventListener('load', () => window.loaded++, true);
    document.body.innerHTML = `<iframe src="${src}"></iframe>`.repeat(200);
  }, frame);
  // On two busy cores, loading them all can outlast one wait.
  for (const count of [1, 50, 100, 150, 200]) await eventually(() => page.evaluate((least) => window.loaded >= least, count));
  await panel.shows('tab-tools', /201$/);
  await panel.shows('status', '201 frames');
});

test('a crashed renderer interrupts its call, and a reload recovers', async (t) => {
  const { page, panel } = await lab.inspect(t, `<script>tool('hang', { execute: () => new Promise(() => {}) })</script>`);
  page.on('error', () => {});
  await panel.run('hang');
  await panel.shows('result', /^Running/);
  const session = await page.createCDPSession();
  session.send('Page.crash').catch(() => {});
  await panel.shows('result', /^Interrupted/);
  await panel.shows('no-tools', 'The page crashed');
  await session.send('Page.reload');
  await panel.lists(['hang']);
});

test('a panel that has panicked says so, and its recording can still be saved', async (t) => {
  const { page, panel } = await lab.inspect(t, `<script>tool('echo')</script>`);
  await panel.view('log');
  await panel.click('clear');
  await panel.view('tools');
  await page.evaluate(() => callTool('echo', { when: 'before' }));
  await panel.finished(1);
  // Yew panics when the DOM refuses it an element.
  await panel.frame.evaluate(() => void (document.createElement = Node.prototype.cloneNode = () => { throw new Error('refused'); }));
  await panel.frame.evaluate(() => document.querySelector('[data-testid="tab-agent"]').click());
  await panel.shows('#crash', /The panel has crashed.*panicked/);
  await page.evaluate(() => callTool('echo', { when: 'after' }));
  await panel.click('#crash button');
  await panel.finished(2);
  await eventually(async () => (await panel.text('#crash')) === '');
  const { text } = await lab.chrome.download(async () => {
    await panel.click('export');
    await panel.click('export-trace');
  });
  assert.match(text, /"when": "before"[^]*"when": "after"/);
});
