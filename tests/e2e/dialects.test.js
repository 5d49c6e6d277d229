import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { cli, ROOT, scratch, settles, suite } from './support/index.js';
import { originTrial } from './support/origin-trial.js';

const npm = (name) => `<script src="/npm/${name}/dist/index.iife.js"></script>`;
const TOOLS = `[
  { name: 'echo', description: 'Echoes.', inputSchema: { type: 'object', properties: { text: { type: 'string' } } }, execute: (input) => ({ runs: ++runs, ...input }) },
  { name: 'pay', description: 'Pays.', annotations: { consequentialHint: true }, execute() { throw new Error('Declined') } },
]`;
const register = (context = 'document.modelContext') => `<script>var runs = 0; for (const each of ${TOOLS}) ${context}.registerTool(each)</script>`;

/** What every dialect owes: tools with schemas and hints, one run for one click, real errors, and the page's own calls. */
async function speaks({ page, panel }, api, pageCall) {
  await panel.shows('tool', /^echo.*\npay consequential/);
  await panel.shows('status', api);
  await panel.choose('echo');
  await panel.fill('[data-testid="field"][data-path="/text"]', 'hi');
  await panel.click('run');
  await panel.shows('result', /^Completed.*runs: 1, text: "hi"/);
  await panel.run('pay');
  await panel.click('confirm');
  await panel.shows('result', /^Threw.*Declined/);
  await page.evaluate(pageCall);
  await panel.finished(3);
  await panel.view('log');
  await panel.shows('[data-kind="call"]', /echo (page|external) Completed.*\{"text":"own"\} → \{"runs":2/);
}

const withText = () => callTool('echo', '{"text":"own"}');
const withObject = () => callTool('echo', { text: 'own' });

function bundle(lab, name, code, before = '') {
  const polyfill = readFileSync(path.join(ROOT, 'node_modules', name, 'dist/index.iife.js'), 'utf8');
  return `<script src="${lab.site.file('/bundle.js', `${before}${polyfill};\n${code}`)}"></script>`;
}

function bundledHints(lab, name, badges) {
  test(`a consequential tool that is bundled with ${name} still asks first`, async (t) => {
    const code = `
      tool('a_pay', { annotations: { consequentialHint: true } });
      tool('b_pay', { annotations: { consequentialHint: true } });
      tool('plain');
      tool('read', { annotations: { readOnlyHint: true } });`;
    const { panel } = await lab.inspect(t, bundle(lab, name, code));
    await panel.shows('tool', badges);
    await panel.run('a_pay');
    await panel.click('decline');
    await panel.run('plain');
    await panel.run('read');
    await panel.shows('result', /^Completed/);
    await panel.finished(2);
  });
}

function oldApi(lab) {
  test('a tool that is bundled with the old polyfill, which lists no hints, asks first', async (t) => {
    const { panel } = await lab.inspect(t, bundle(lab, 'old-webmcp-polyfill', `var runs = 0; navigator.modelContext.provideContext({ tools: ${TOOLS} })`));
    await panel.shows('tool', /pay may be consequential/);
  });

  test('the old navigator.modelContext, with provideContext', async (t) => {
    const inspected = await lab.inspect(t, `${npm('old-webmcp-polyfill')}<script>var runs = 0; navigator.modelContext.provideContext({ tools: ${TOOLS} })</script>`);
    await speaks(inspected, 'old navigator.modelContext', () => navigator.modelContextTesting.executeTool('echo', '{"text":"own"}'));
    await inspected.panel.view('tools');
    await inspected.page.evaluate(() => navigator.modelContext.unregisterTool('pay'));
    await inspected.panel.lists(['echo']);
    await inspected.page.evaluate(() => navigator.modelContext.clearContext());
    await inspected.panel.lists([]);
  });
}

describe('flag off', () => {
  const lab = suite({ webmcp: false });

  for (const name of ['@mcp-b/webmcp-polyfill', '@mcp-b/global']) {
    test(name, async (t) => {
      const inspected = await lab.inspect(t, npm(name) + register());
      await speaks(inspected, /polyfill · 1 frame/, withText);
      await inspected.page.evaluate(() => tool('echo').catch(() => {}));
      await inspected.panel.view('tools');
      await inspected.panel.shows('not-registered', 'already taken');
    });
    bundledHints(lab, name, /^a_pay may be consequential.*\nb_pay may be consequential/);
  }

  test('a polyfill bundled with the tools, which are registered before it can be noticed', async (t) => {
    const form = `<form toolname="ask" tooldescription="Asks." onsubmit="event.preventDefault(); event.respondWith('sent')"><button>Send</button></form>`;
    const { page, panel } = await lab.inspect(t, bundle(lab, '@mcp-b/webmcp-polyfill', "tool('bundled')") + form);
    await panel.run('bundled', { a: 1 });
    await panel.shows('result', /^Completed.*a: 1/);
    await page.evaluate(() => callTool('bundled', '{"b":2}'));
    await panel.openCall('"b":2');
    await panel.shows('detail', /^Completed.*b: 2.*b: 2/);
    await panel.run('ask');
    await panel.shows('result', /^Waiting for submit/);
    await page.evaluate(() => document.querySelector('button').click());
    await panel.shows('result', /^Completed.*sent/);
    await panel.finished(3);
  });

  test('a plain object on document', async (t) => {
    const polyfill = `<script>{
      const tools = new Map();
      document.modelContext = {
        registerTool(definition) { tools.set(definition.name, { ...definition }) },
        getTools: async () => [...tools.values()],
        executeTool: async ({ name }, input) => tools.get(name).execute(typeof input === 'string' ? JSON.parse(input) : input),
      };
    }</script>`;
    await speaks(await lab.inspect(t, polyfill + register()), 'polyfill', withObject);
  });

  test('an object that only takes registrations', async (t) => {
    const polyfill = `<script>var held = []; document.modelContext = { registerTool(definition) { held.push(Object.freeze(definition)) } }</script>`;
    const inspected = await lab.inspect(t, polyfill + register());
    await speaks(inspected, 'polyfill', () => held[0].execute({ text: 'own' }));
    await inspected.page.evaluate(() => tool('deaf', { execute: () => new Promise(() => {}) }));
    await inspected.panel.run('deaf');
    await inspected.panel.click('cancel');
    await inspected.panel.shows('result', /^Cancelled/);
  });

  test('a stand-in for the current draft', async (t) => {
    const standIn = lab.site.file('/draft.js', readFileSync(path.join(import.meta.dirname, 'fixtures/draft-api.js'), 'utf8'));
    const inspected = await lab.inspect(t, `<script src="${standIn}"></script>${register()}`);
    await speaks(inspected, 'polyfill', withObject);
    const { page, panel } = inspected;
    // A handle dies with its registration, so the second run needs a fresh one.
    for (const round of [1, 2]) {
      await page.evaluate((result) => {
        window.lifetime?.abort();
        window.lifetime = new AbortController();
        return tool('again', { description: `Round ${result}.`, outputSchema: { type: 'string' }, execute: () => result }, { signal: lifetime.signal });
      }, round);
      await panel.choose('again');
      await panel.shows('description', `Round ${round}`);
      await panel.click('run');
      await panel.shows('returned', String(round));
    }
    await panel.click('tab-schema');
    await panel.shows('.view', /Output schema.*string/i);
  });

  test('on the draft, a call is one call, and announced tools are waited for', async (t) => {
    const standIn = lab.site.file('/draft.js', readFileSync(path.join(import.meta.dirname, 'fixtures/draft-api.js'), 'utf8'));
    const announce = (until) => `<script src="${standIn}"></script>${register()}
      <script>document.modelContext.waitForToolsUntil(${until}.then(() => tool('late')))</script>`;
    const { page, panel } = await lab.inspect(t, announce('new Promise((resolve) => (window.arrive = resolve))'));
    await panel.shows('announced', 'more tools are announced');
    await page.evaluate(() => arrive());
    await panel.lists(['echo', 'late', 'pay']);
    await panel.shows('announced', /^$/);

    // A timer this long is not waited for by itself.
    const slow = lab.site.page(announce('new Promise((resolve) => setTimeout(resolve, 4500))'));
    const file = path.join(scratch(), 'draft.json');
    const called = await cli(['call', slow, 'late', '{"a":1}', '--format', 'json', '--trace', file]);
    assert.deepEqual([JSON.parse(called.stdout).output, JSON.parse(readFileSync(file, 'utf8')).calls.length], [{ a: 1 }, 1]);
    const never = await cli(['list', lab.site.page(announce('new Promise(() => {})')), '--load-timeout', '3s']);
    assert.deepEqual([never.code, /waitForToolsUntil/.test(never.stderr)], [1, true]);
  });

  oldApi(lab);
});

describe('flag on', () => {
  const lab = suite();

  test('@mcp-b/webmcp-polyfill stands aside', async (t) => {
    await speaks(await lab.inspect(t, npm('@mcp-b/webmcp-polyfill') + register()), /native API · 1 frame/, withObject);
  });

  test('@mcp-b/global mirrors its tools, which are listed once and keep their hints', async (t) => {
    await speaks(await lab.inspect(t, npm('@mcp-b/global') + register()), 'native API + polyfill', withObject);
  });

  // Its first registration reaches the browser, and so gives it away.
  bundledHints(lab, '@mcp-b/global', /^a_pay may be consequential.*\nb_pay consequential/);
  oldApi(lab);
});

describe('origin trial', () => {
  const trial = originTrial();
  const lab = suite({ webmcp: false, args: [trial.flag] });
  const form = `<form toolname="search" tooldescription="Finds." toolautosubmit onsubmit="event.preventDefault(); event.respondWith(this.q.value)"><input name="q"></form>`;
  const ways = {
    header: (token) => [register() + form, { headers: { 'origin-trial': token } }],
    meta: (token) => [`<meta http-equiv="origin-trial" content="${token}">${register()}${form}`],
  };

  test('a bundle that inserts its own token and loads @mcp-b/global keeps a consequential tool asking', async (t) => {
    const insert = `document.head.append(Object.assign(document.createElement('meta'), { httpEquiv: 'origin-trial', content: '${trial.token(lab.site.origin)}' }));`;
    const { panel } = await lab.inspect(t, bundle(lab, '@mcp-b/global', "tool('pay', { annotations: { consequentialHint: true } })", insert));
    await panel.shows('tool', /^pay may be consequential/);
  });

  for (const [way, page] of Object.entries(ways)) {
    test(`a token in a ${way} gives the native API`, async (t) => {
      const inspected = await lab.inspect(t, ...page(trial.token(lab.site.origin)));
      await speaks(inspected, /native API · 1 frame/, withObject);
      await inspected.page.evaluate(() => callTool('search', { q: 'found' }));
      await inspected.panel.shows('entry', 'toolactivated echo');
      await inspected.panel.openCall('search');
      await inspected.panel.shows('detail', /found[^]*agentInvoked[^]*respondWith/);
    });
  }
});

const chromium150 = process.env.CHROMIUM_150 ?? path.join(ROOT, 'target/chromium-150/usr/lib/chromium/chromium');

describe('Chromium 150', { skip: !existsSync(chromium150) && 'Chromium 150 is not here; set CHROMIUM_150' }, () => {
  const lab = suite({ executablePath: chromium150 });

  test('string schemas and input, events on window, and refusals thrown at once', async (t) => {
    assert.match(await lab.chrome.browser.version(), /\/150\./);
    const form = `<form toolname="search" tooldescription="Finds." toolautosubmit onsubmit="event.preventDefault(); event.respondWith(this.q.value)"><input name="q"></form>`;
    const inspected = await lab.inspect(t, `${register()}<script>try { tool('echo') } catch {}</script>${form}`);
    await speaks(inspected, /native API · 1 frame/, withText);
    const { panel } = inspected;
    await panel.shows('entry', 'toolactivated echo');
    await panel.run('search', { q: 'found' });
    await panel.shows('result', /^Completed.*"found"/);
    await panel.shows('not-registered', 'already taken');

    // Unlike 156, this version leaves DevTools open when the extension is reloaded.
    await lab.chrome.install();
    await settles(async () => {
      await panel.click('run');
      assert.match(await panel.text('cut-off'), /Close DevTools and open it again/);
    });
  });
});
