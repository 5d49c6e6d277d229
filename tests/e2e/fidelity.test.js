import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cli, eventually, launch, outsideAgent, suite } from './support/index.js';

const lab = suite();

test('1,000 overlapping calls match what the CDP WebMCP domain reports, call for call', async (t) => {
  const { site, chrome } = lab;
  // The input says what the tool is to do, so a result that is paired with another call's input shows.
  const worker = `<script>
    const work = ({ n, does, ms }, { signal }) => {
      const end = () => { if (does === 'throw') throw new Error('failed ' + n); return { n, frame: location.pathname }; };
      if (does === 'hang') return new Promise((done) => (window.hanging[n] = true, signal.onabort = () => done('late')));
      return ms === 0 ? end() : new Promise((done) => setTimeout(done, ms)).then(end);
    };
    var hanging = {};
    for (const name of ['alpha', 'beta']) tool(name, { execute: work });
  </script>`;
  const sources = [site.page(worker), site.page(worker).replace(site.origin, site.otherOrigin)];
  const { page, panel } = await lab.inspect(t, worker + sources.map((src) => `<iframe allow="tools" src="${src}"></iframe>`).join(''));
  await panel.lists(['alpha', 'beta', 'alpha', 'beta', 'alpha', 'beta']);
  const frames = page.frames();
  const crossSite = await chrome.browser.waitForTarget((target) => target.url() === sources[1]);
  const agents = [await outsideAgent(page), await outsideAgent(crossSite)];

  let seed = 2027;
  const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
  const plans = Array.from({ length: 1000 }, (_, n) => ({
    frame: frames[random(3)],
    name: ['alpha', 'beta'][random(2)],
    byPage: random(3) === 0,
    input: { n, does: ['return', 'return', 'return', 'throw', 'hang'][random(5)], ms: random(2) * random(80) },
  }));
  const byPage = async (name, input) => {
    const own = (await document.modelContext.getTools()).find((each) => each.name === name && each.window === window);
    const controller = ((window.controllers ??= {})[input.n] = new AbortController());
    document.modelContext.executeTool(own, input, { signal: controller.signal }).catch(() => {});
  };
  await Promise.all(
    plans.map(async ({ frame, name, input, ...plan }) => {
      const agent = agents[Number(frame.url() === sources[1])];
      const id = await (plan.byPage ? frame.evaluate(byPage, name, input) : agent.start(name, input, frame._id));
      if (input.does !== 'hang') return;
      await eventually(() => frame.evaluate((n) => hanging[n], input.n));
      await (plan.byPage ? frame.evaluate((n) => controllers[n].abort(), input.n) : agent.cancel(id));
    }),
  );
  await eventually(() => agents[0].responses.size + agents[1].responses.size === 1000);
  await panel.finished(1000);

  const reference = agents.flatMap(({ invoked, responses }) =>
    invoked.map(({ invocationId, toolName, input, frameId }) => {
      const { status, output, exception } = responses.get(invocationId);
      const { n } = JSON.parse(input);
      return {
        tool: toolName,
        input: JSON.parse(input),
        frame: frames.find((frame) => frame._id === frameId).url(),
        caller: plans[n].byPage ? 'page' : 'external',
        outcome: { Completed: 'completed', Error: 'threw', Canceled: 'cancelled' }[status],
        result: output ?? exception?.description.split('\n')[0],
      };
    }),
  );
  const { text } = await chrome.download(async () => {
    await panel.click('export');
    await panel.click('export-trace');
  });
  const trace = JSON.parse(text);
  const recorded = trace.calls.map(({ tool, input, page: index, caller, outcome, result, error }) => ({
    tool: trace.tools[tool].name,
    input,
    frame: trace.pages[index].url,
    caller: caller ?? 'external',
    outcome,
    // CDP has no word of a value that comes after the cancellation.
    result: { completed: result, threw: `${error?.name}: ${error?.message}` }[outcome],
  }));
  const inOrder = (calls) => calls.toSorted((a, b) => a.input.n - b.input.n);
  assert.deepEqual(inOrder(recorded), inOrder(reference));
});

/** Everything that a page could notice. It runs in the page, and gives a list of observations. */
async function observe() {
  const seen = [];
  const note = (...what) => seen.push(what.map(String).join(' '));
  const context = document.modelContext;
  const outcome = (promise) => promise.then((value) => `value ${value}`, (error) => `${error.name}: ${error.message}`);
  const event = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
  const call = async (name, input, options) => outcome(context.executeTool((await context.getTools()).find((each) => each.name === name), input, options));
  for (const type of ['toolactivated', 'toolcancel']) context.addEventListener(type, ({ toolName }) => note(type, toolName));
  for (const type of ['error', 'formdata', 'message']) addEventListener(type, () => note('window', type), true);

  note(Object.getOwnPropertyNames(window).filter((name) => !name.includes('puppeteer')).sort());
  for (const object of [document, navigator, performance, context, ModelContext.prototype, SubmitEvent.prototype]) {
    for (const [key, { value, ...flags }] of Object.entries(Object.getOwnPropertyDescriptors(object))) {
      note(key, Object.keys(flags), flags.enumerable, flags.writable, value?.name, value?.length, /\[native code\]/.test(value));
    }
  }
  note('modelContext' in navigator, context.registerTool === context.registerTool, context.registerTool() instanceof Promise);
  note('unhandled', (await event(window, 'unhandledrejection')).reason.message);
  context.registerTool({ name: 'bad name', description: 'd', execute() {} });
  note('unhandled', (await event(window, 'unhandledrejection')).reason.message);
  note(await outcome(ModelContext.prototype.registerTool.call({}, {})), await outcome(context.registerTool(5)), await outcome(context.executeTool()));

  const getters = (label, members) =>
    Object.defineProperties({}, Object.fromEntries(Object.entries(members).map(([key, value]) => [key, { enumerable: true, get: () => (note('read', label, key), value) }])));
  const members = { name: 'spy', description: 'd', extra: 1, execute: function (...args) { return note('this', this === window || this, args.length, Object.keys(args[1])), args[0]; } };
  note(await outcome(context.registerTool(getters('tool', members), getters('options', { signal: undefined, exposedTo: [] }))));
  note(await outcome(context.registerTool({ get name() { throw new SyntaxError('from a getter'); }, description: 'd', execute() {} })));
  note(await call('spy', { a: [1, { b: null }] }));

  class Frozen { name = 'frozen'; description = 'd'; execute() { return typeof this; } }
  const circular = {};
  circular.self = circular;
  const results = {
    undefined: () => undefined,
    bigint: () => 10n,
    circular: () => circular,
    throws() { throw new Error('no'); },
    rejects: () => Promise.reject('text'),
    // oxlint-disable-next-line no-thenable
    thenable: () => ({ then: (resolve) => (note('then'), resolve('once')) }),
    subclass: () => new (class extends Promise { constructor() { super((resolve) => resolve(null)); } })(),
    hostile: () => new Proxy({}, { get() { throw new Error('trap'); } }),
  };
  await context.registerTool(Object.freeze(new Frozen()));
  note(await call('frozen'));
  for (const [name, execute] of Object.entries(results)) {
    await context.registerTool({ name, description: 'd', execute });
    note(name, await call(name));
  }

  const caller = new AbortController();
  await context.registerTool({ name: 'slow', description: 'd', execute: (_, { signal }) => new Promise(() => (signal.onabort = () => note('aborted'), caller.abort('enough'))) });
  const cancelled = event(context, 'toolcancel');
  await call('slow', {}, { signal: caller.signal });
  await cancelled;

  const form = document.forms[0];
  for (const type of ['input', 'change', 'submit']) form.addEventListener(type, ({ agentInvoked }) => note(type, agentInvoked));
  form.addEventListener('submit', (submit) => {
    try {
      submit.respondWith('too early');
    } catch (error) {
      note(error.name);
    }
    submit.preventDefault();
    note(submit.respondWith(Promise.resolve({ q: form.q.value })));
  });
  note(await call('form', { q: 'x' }));
  return seen;
}

test('a page observes the same with no extension, with DevTools closed and with the panel open', async (t) => {
  // As a script of the page's own: code that CDP evaluates gets no `unhandledrejection`.
  const url = lab.site.page(`<form toolname="form" tooldescription="d" toolautosubmit><input name="q"></form><script>${observe}</script>`, { helpers: '' });
  const bare = await launch({ extension: false });
  t.after(() => bare.close());
  const expected = await (await bare.open(url)).evaluate('observe()');
  assert.ok(expected.includes('read tool execute') && expected.includes('value {"q":"x"}'), expected.slice(1).join('\n'));

  assert.deepEqual(await (await lab.chrome.open(url)).evaluate('observe()'), expected);
  const { page, panel } = await lab.inspectUrl(t, url);
  await panel.lists(['form']);
  assert.deepEqual(await page.evaluate('observe()'), expected);
  await panel.shows('status', /1\d calls/);
});

test('a page can neither hear the hook and the relay, nor speak for them', async (t) => {
  const spy = `<script>
    var heard = [];
    var runs = 0;
    const TYPES = ['', ':event', ':order', ':count', ':context'].map((topic) => 'webmcp-inspector' + topic);
    for (const type of TYPES) performance.addEventListener(type, () => heard.push(type));
    const { get } = Object.getOwnPropertyDescriptor(CustomEvent.prototype, 'detail');
    Object.defineProperty(CustomEvent.prototype, 'detail', { get() { return heard.push(this.type), get.call(this); } });
    const ghost = { registered: { id: 99, at: 0, registry: 'native', tool: { name: 'ghost' }, written: {} } };
    const knock = () => TYPES.filter((type) => !performance.dispatchEvent(new CustomEvent(type, { detail: JSON.stringify(ghost), cancelable: true })));
    tool('real', { inputSchema: { toJSON: () => (heard.push(window.event?.type), {}) }, execute: () => ++runs });
  </script>`;
  const { page, panel } = await lab.inspect(t, spy);
  await panel.run('real');
  await panel.shows('result', /^Completed.* 1$/);
  assert.deepEqual(await page.evaluate(() => heard.filter((type) => type && type !== 'order')), []);
  assert.deepEqual(await page.evaluate('knock()'), [], 'nothing answers');
  await panel.run('real');
  await panel.finished(2);
  await panel.lists(['real']);
  assert.doesNotMatch(await panel.text('status'), /unreadable/);
});

test('Run gives a tool no user gesture, and leaves none on the page', async (t) => {
  // Puppeteer's own `evaluate` would give the page one.
  const url = lab.site.page(`<script>tool('ask', { execute: () => [navigator.userActivation.isActive, navigator.userActivation.hasBeenActive].join() })</script>`);
  const { panel } = await lab.inspectUrl(t, url);
  for (const calls of [1, 2]) {
    await panel.run('ask');
    await panel.finished(calls);
    await panel.shows('returned', 'false,false');
  }
});

test('a sandboxed frame without scripts gets no error from us, and one with scripts is still watched', async (t) => {
  const register = (name) => `&lt;script>document.modelContext.registerTool({ name: '${name}', description: 'd', execute() { throw new Error('Inner') } })&lt;/script>`;
  const url = lab.site.page(`<iframe sandbox srcdoc="Mail"></iframe><iframe sandbox="allow-same-origin" srcdoc="Mail"></iframe>
    <iframe srcdoc="${register('no good')}${register('inner')}"></iframe>`);
  // With DevTools open, Chrome logs it even for an extension that has no content script.
  const page = await lab.chrome.open(lab.site.page(''));
  const [session, logged] = [await page.createCDPSession(), []];
  session.on('Log.entryAdded', ({ entry }) => logged.push(entry.text));
  await session.send('Log.enable');
  await page.goto(url);
  await page.evaluate(() => fetch('/marks-the-end'));
  await eventually(() => logged.some((text) => text.includes('404')));
  assert.deepEqual(logged.filter((text) => text.includes('Blocked')), []);
  assert.doesNotMatch((await cli(['list', url])).stderr, /Blocked/);

  const { panel, page: inspected } = await lab.inspect(t, '');
  await inspected.goto(url);
  await panel.lists(['no good'], 'not-registered');
  await panel.run('inner');
  await panel.shows('result', /^Threw.*Inner/);
});
