import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, launch, outsideAgent, suite } from './support/index.js';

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

test('forged and malformed hook messages harm nothing', async (t) => {
  const { page, panel } = await lab.inspect(t, `<script>var runs = 0; tool('real', { execute: () => ++runs })</script>`);
  await panel.lists(['real']);
  await page.evaluate(() => {
    const forge = (type, detail) => performance.dispatchEvent(new CustomEvent(`webmcp-inspector:${type}`, { detail }));
    const ghost = { id: 99, at: 0, registry: 'native', tool: { name: 'ghost', description: '<img src=x class=injected>' }, written: {} };
    const events = [
      { registered: ghost },
      { unregistered: { id: 1, name: 'real' } },
      { listed: { registry: 'native', listing: { whole: true, changed: [], removed: [] } } },
      { ended: { id: 12345, ms: -1 } },
      { sent: { document: 'x', request: 1, name: 'real', input: '{}', caller: 'you' } },
      { run: { request: 1, name: 'real', input: '{}', registry: 'native' } },
      { navigate: { url: 'about:blank' } },
    ];
    const asTheLink = `{}]\nl[1,{"invalidated":{}}]\nh[1,{}`;
    for (const detail of [...events.map((event) => JSON.stringify(event)), asTheLink, '', '{', '['.repeat(50_000), '\ud800', null, {}, 5]) {
      for (const type of ['event', 'order', 'count']) forge(type, detail);
    }
    for (let n = 0; n < 20_000; n++) forge('event', `{"nonsense":${n}}`);
  });
  await panel.shows('status', /\b200\d\d unreadable messages/);
  await panel.lists(['real']);
  await panel.run('real');
  await panel.shows('result', /^Completed.* 1$/);
  await panel.finished(1);
  assert.equal(await panel.text('cut-off'), '');
  assert.equal(await panel.frame.$('.injected'), null);
});
