import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventually, settles, suite } from './support/index.js';

describe('with WebMCP on', () => {
  const lab = suite();

  test('lists and runs the tools of every kind of frame, each in its own document', async (t) => {
    const { site } = lab;
    const twin = (where) => `<script>var runs = 0; tool('twin', { execute: () => 'ran in ${where} ' + ++runs })</script>`;
    const elsewhere = (html) => site.page(html).replace(site.origin, site.otherOrigin);
    const { page, panel } = await lab.inspect(t, `${twin('top')}<iframe src="${site.page('No tools')}"></iframe>`);
    const addFrame = (attributes) => page.evaluate((own) => void document.body.append(Object.assign(document.createElement('iframe'), own)), attributes);
    const frames = {
      same: { src: site.page(twin('same')) },
      cross: { src: elsewhere(twin('cross')), allow: 'tools' },
      srcdoc: { srcdoc: `<script>document.modelContext.registerTool({ name: 'twin', description: 'd', execute: () => 'ran in srcdoc 1' })</script>` },
    };
    const twins = ['twin'];
    for (const attributes of Object.values(frames)) {
      await addFrame(attributes);
      twins.push('twin');
      await panel.lists(twins);
    }
    await panel.shows('.group', /^top · localhost.*\niframe · localhost.*\niframe · 127\.0\.0\.1.*\niframe · about:srcdoc$/);

    await panel.click('tool');
    for (const where of ['top', ...Object.keys(frames)]) {
      await panel.shows('result', 'No calls yet');
      await panel.click('run');
      await panel.shows('result', `ran in ${where} 1`);
      if (where === 'cross') await panel.shows('about', /127\.0\.0\.1.*no exposedTo/);
      await (await panel.element('[aria-label="Tools"][role="listbox"]')).focus();
      await panel.press('ArrowDown');
    }
    await panel.finished(4);

    await page.evaluate(() => document.querySelectorAll('iframe').forEach((frame) => frame.remove()));
    await panel.lists(['twin']);
    await page.evaluate(() => {
      const blank = document.body.appendChild(document.createElement('iframe'));
      return blank.contentDocument.modelContext.registerTool({ name: 'blank', description: 'd', execute: () => 1 });
    });
    await panel.lists(['twin', 'blank']);
  });

  test('shows badges, title, schema and origin, filters, and follows the page', async (t) => {
    const { page, panel } = await lab.inspect(
      t,
      `<form toolname="search" tooldescription="Finds things."><input name="q"><button>Go</button></form>
      <script>
        tool('pay', { title: 'Pay now', annotations: { consequentialHint: true }, inputSchema: { type: 'object', maxProperties: 7 } }, { exposedTo: ['https://partner.example'] });
        tool('dump', { annotations: { debugging: true, readOnlyHint: true, untrustedContentHint: true } });
      </script>`,
    );
    await panel.shows('tool', /^dump debugging read-only untrusted output.*\npay consequential[^:]*The pay tool\.\nsearch form.*Finds things\.$/);
    await panel.fill('tool-filter', 'pay NOW');
    await panel.shows('tool', /^pay consequential.*Pay now: The pay tool\.$/);
    await panel.fill('tool-filter', '');
    assert.ok((await panel.all('.badge', (badge) => badge.title)).every((title) => title.length > 20));
    await panel.choose('pay');
    await panel.shows('about', `${lab.site.origin} · exposed to https://partner.example`);
    await panel.click('tab-schema');
    await panel.shows('.view', /maxProperties"?: 7/);

    await page.evaluate(() => document.forms[0].toggleAttribute('toolautosubmit'));
    await panel.shows('tool', 'search form autosubmit');
    await page.evaluate(() => document.forms[0].setAttribute('method', 'post'));
    await panel.shows('tool', 'search consequential form autosubmit');
    await panel.fill('tool-filter', 'FINDS');
    await panel.lists(['search']);
  });

  test('keeps selection, focus and typed text while a tool comes and goes every 20 ms', async (t) => {
    const { page, panel } = await lab.inspect(t, `<script>tool('echo', { inputSchema: { type: 'object', properties: { text: { type: 'string' } } } })</script>`);
    await panel.choose('echo');
    await panel.fill('field', 'typed');
    await page.evaluate(() => {
      let lifetime = new AbortController();
      setInterval(() => {
        lifetime.abort();
        lifetime = new AbortController();
        tool('churn', {}, { signal: lifetime.signal }).catch(() => {});
      }, 20);
      tool('added');
    });
    await panel.shows('tool', 'added');
    await panel.host.keyboard.type(' on', { delay: 40 });
    await panel.press('Control+Enter');
    await panel.shows('result', '"typed on"');
    await panel.lists([], 'not-registered');
  });

  test('gives the cause, the fix and the place of each attempt that failed', async (t) => {
    const { site } = lab;
    const unallowed = site.page(`<script>tool('unallowed').catch(() => {})</script>`).replace(site.origin, site.otherOrigin);
    const script = site.file(
      '/attempts.js',
      `const swallow = (...args) => tool(...args).catch(() => {});
      const circular = {}; circular.self = circular;
      swallow('taken');
      document.modelContext.registerTool({ name: 'taken', description: 'Again.', execute() {} }).catch(() => {});
      swallow('a b');
      swallow('bare', { description: undefined });
      swallow('idle', { execute: undefined });
      swallow('circular', { inputSchema: circular });
      swallow('numeric', { inputSchema: { toJSON: () => 5 } });
      swallow('aborted', {}, { signal: AbortSignal.abort() });
      swallow('exposed', {}, { exposedTo: ['*'] });
      const strict = new AbortController(); swallow('remounted', {}, { signal: strict.signal }); strict.abort();`,
    );
    const { panel } = await lab.inspect(
      t,
      `<script src="${script}"></script><form id="news" toolname="newsletter"></form><iframe src="${unallowed}"></iframe>`,
    );
    await panel.resize(1280, 800);
    const reasons = {
      taken: /already taken/,
      'a b': /cannot contain a space/,
      bare: /no description/,
      idle: /no execute/,
      circular: /circular/,
      numeric: /not an object/,
      aborted: /already aborted/,
      exposed: /exposedTo/,
      newsletter: /no tooldescription/,
      unallowed: /<iframe> of this frame does not allow/,
    };
    await settles(async () => assert.deepEqual((await panel.all('not-registered', (row) => row.dataset.name)).sort(), Object.keys(reasons).sort()));
    for (const [name, reason] of Object.entries(reasons)) await panel.shows(`[data-testid="not-registered"][data-name="${name}"]`, reason);
    await panel.lists(['taken']);
    await panel.click('not-registered', 'unallowed');
    await panel.shows('refusal', 'allow="tools"');

    await panel.click('not-registered', 'taken');
    await panel.click('source-link', 'attempts.js:4');
    await eventually(() => panel.host.$('pierce/[role="tab"][aria-selected="true"][aria-label="attempts.js"]'));
  });

  test('reveals a form in Elements, in a frame too', async (t) => {
    const inner = lab.site.page(`<form id="inner-form" toolname="inner" tooldescription="d"><button></button></form>`);
    const { panel } = await lab.inspect(t, `<iframe src="${inner}"></iframe>`);
    await panel.choose('inner');
    await panel.click('element-link');
    await eventually(() => panel.host.$eval('pierce/.elements-tree-outline li.selected', (row) => row.textContent.includes('inner-form')));
  });

  test('names the one reason why there are no tools', async (t) => {
    const { site } = lab;
    const attempt = `<script>tool('a').catch(() => {})</script>`;
    const { page, panel } = await lab.inspect(t, 'Nothing');
    const title = '[data-testid="no-tools"] > h2';
    await panel.shows(title, /^This page has no tools$/);
    for (const [url, cause] of [
      [site.page('').replace(site.origin, site.insecureOrigin), /^This origin is not secure$/],
      [site.page(attempt, { headers: { 'permissions-policy': 'tools=()' } }), /^The permissions policy turns tools off$/],
      [site.page(attempt, { headers: { 'origin-agent-cluster': '?0' } }).replace(site.origin, site.otherOrigin), /document\.domain/],
      [site.file('/dead', (request) => request.socket.destroy()), /^The page failed to load$/],
      ['chrome://version', /^Extensions cannot read this page$/],
    ]) {
      await page.goto(url).catch(() => {});
      await panel.shows(title, cause);
      if (/policy|domain/.test(cause.source)) await panel.shows('not-registered', /permissions policy|document\.domain/);
    }
    await page.goto(site.page(attempt));
    await panel.lists(['a']);
  });
});

describe('with WebMCP off', () => {
  const lab = suite({ webmcp: false });

  test('names the flag', async (t) => {
    const { panel } = await lab.inspect(t, 'Nothing');
    await panel.shows('no-tools', /WebMCP is turned off.*chrome:\/\/flags/);
    await panel.shows('status', 'no WebMCP');
  });
});
