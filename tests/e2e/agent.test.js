import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { begins, breaksOff, calls, fails, says, startModel } from './agent/model.js';
import { eventually, HELPERS, launch, settles, startSite } from './support/index.js';

const KEY = 'sk-only-for-this-endpoint';
let chrome, site, shop;

before(async () => {
  [chrome, site] = await Promise.all([launch(), startSite()]);
  // Slower than the agent's quiet time, so the old page's tools are still there when the call has ended.
  site.file('/cart', (_, response) => {
    response.setHeader('content-type', 'text/html');
    const html = `${HELPERS}<script>tool('pay', { annotations: { consequentialHint: true }, execute: () => (window.paid = true) })</script>`;
    setTimeout(() => response.end(html), 600);
  });
  const frame = site.page(`<script>tool('find', { annotations: { readOnlyHint: true }, execute: () => 'from the frame' })</script>`);
  shop = site.page(`<iframe src="${frame}"></iframe><script>
    tool('find', { annotations: { readOnlyHint: true } });
    tool('cart.add');
    tool('dump', { annotations: { readOnlyHint: true, debugging: true } });
    tool('open_cart', { annotations: { readOnlyHint: true }, execute: () => void (location.href = '/cart?session=1') });
    tool('wait', { annotations: { readOnlyHint: true }, execute: () => new Promise(() => {}) });
  </script>`);
});
after(() => (site.close(), chrome.close()));

async function openAgent(context) {
  const model = await startModel();
  context.after(model.close);
  const { page, panel, close } = await chrome.inspect(shop);
  context.after(close);
  await panel.shows('tab-tools', '6');
  await panel.view('agent');
  const ask = async (request, ...script) => {
    model.script.push(...script);
    await panel.fill('agent-prompt', request);
    await panel.click('agent-send');
  };
  return { page, panel, model, ask };
}

async function choose(panel, provider) {
  await settles(async () => {
    if ((await panel.all('agent-settings')).length === 0) await panel.click('agent-choose');
    assert.equal((await panel.all('agent-settings')).length, 1);
  });
  await (await panel.element('agent-provider')).select(provider);
}

async function connect(panel, model, key = KEY) {
  await choose(panel, 'custom');
  await panel.fill('agent-endpoint', model.endpoint);
  await panel.fill('agent-model', 'scripted');
  if (key) await panel.fill('agent-key', key);
}

const valueOf = async (panel, handle) => (await panel.all(handle, (field) => field.value))[0];

/** All that the extension has stored, as one text. */
const stored = async (panel) => JSON.stringify([await panel.stored(), await panel.frame.evaluate(() => JSON.stringify(localStorage))]);

test('a conversation crosses a navigation, asks before writes, and becomes evals.json', async (context) => {
  const { page, panel, model, ask } = await openAgent(context);
  await ask('Buy tea');
  await panel.shows('agent-problem', 'Choose a model');
  await connect(panel, model);
  assert.equal(await valueOf(panel, 'agent-prompt'), 'Buy tea');
  assert.deepEqual(model.requests, []);

  const script = [calls(['find', { q: 'tea' }], ['find_2']), calls(['cart_add', { item: 7 }], ['cart_add', { item: 8 }]), calls(['open_cart'])];
  await ask('Buy tea', ...script, calls(['pay', { total: 3 }]), says('<b>Not</b> paid.'));
  await panel.shows('agent-consent', /cart\.add.*item: 7/);
  await panel.finished(2);
  await panel.click('agent-allow-always');
  await panel.view('log');
  await panel.shows('notice', 'waiting for your consent');
  await panel.shows('entry', /open_cart agent/);
  await panel.view('agent');
  await panel.shows('agent-consent', /pay consequential.*total: 3/);
  assert.deepEqual(await panel.all('agent-allow-always'), []);
  await panel.press('Enter');
  await panel.shows('agent-text', '<b>Not</b> paid.');
  assert.equal(await page.evaluate(() => window.paid), undefined);

  assert.deepEqual([model.offered(0), model.offered(3)], [['cart_add', 'find', 'open_cart', 'wait', 'find_2'], ['pay']]);
  const told = model.told();
  assert.deepEqual(told.slice(0, 4).map((result) => result.untrusted_page_data), [{ q: 'tea' }, 'from the frame', { item: 7 }, { item: 8 }]);
  assert.equal(told[4].navigated_to, `${site.origin}/cart`);
  assert.match(told[5].reason, /declined/);
  assert.deepEqual([model.requests[0].url, model.requests[0].headers.authorization], ['/v1/chat/completions', `Bearer ${KEY}`]);
  await panel.shows('agent-tokens', '500 tokens in, 50 out');
  await panel.click('agent-sent');
  await panel.shows('agent-body', /cart\.add .* is offered as cart_add.*Buy tea/);

  const save = (item) => chrome.download(async () => (await panel.click('agent-keep'), panel.click(item)));
  const [{ messages, expectedCall }] = JSON.parse((await save('agent-evals')).text);
  assert.equal(messages[0].content, 'Buy tea');
  assert.deepEqual(expectedCall.map((call) => call.functionName), ['find', 'find', 'cart.add', 'cart.add', 'open_cart']);
  const trace = (await save('agent-trace')).text;
  assert.equal(JSON.parse(trace).calls.length, 5);
  assert.ok(!(trace + (await stored(panel))).includes(KEY));
  await panel.click('agent-keep');
  await panel.click('agent-replay');
  await panel.shows('[aria-label="Replay"]', /find.*cart\.add.*open_cart/);
});

test('each failure gets a message or a correction, and the conversation goes on', async (context) => {
  const { panel, model, ask } = await openAgent(context);
  await connect(panel, model);
  await ask('Find tea', calls(['find', '{"q": tea'], ['make.coffee'], ['find', { q: 'tea' }]), fails(401, `Incorrect API key: ${KEY}`));
  await panel.shows('agent-failure', /did not accept the API key.*Incorrect API key: \[key\]/);
  const [malformed, invented] = model.told();
  assert.match(malformed.reason, /not valid JSON/);
  assert.match(invented.reason, /no tool named "make\.coffee".*open_cart/);

  const elsewhere = await startModel();
  context.after(elsewhere.close);
  const retry = async (expected, ...script) => {
    model.script.push(...script);
    await panel.click('agent-resume');
    await panel.shows('.turn:last-child', expected);
  };
  await retry('redirect', fails(307, '', { location: `${elsewhere.endpoint}/chat/completions` }));
  // A browser discards what it has not yet read of a stream that breaks.
  const shown = panel.shows('agent-text', 'Let me');
  await retry(/Let me.*broke off/, breaksOff('find', shown));
  await retry(/rate of requests \(429\).*wait of 60\.0 min/, fails(429, 'Later', { 'retry-after': '3600' }));
  await retry('Found it.', fails(429, 'Soon', { 'retry-after': '0' }), says('Found it.'));
  assert.deepEqual(model.requests.at(-1).body, model.requests[1].body);
  await panel.finished(1);

  model.die();
  await ask('And coffee');
  await panel.shows('.turn:last-child', 'Could not reach');
  await panel.click('agent-choose');
  await panel.fill('agent-endpoint', elsewhere.endpoint);
  elsewhere.script.push(says('No coffee.'));
  await retry('No coffee.');
  assert.deepEqual(elsewhere.requests.map(({ headers, body }) => [headers.authorization, body.messages.length]), [[undefined, 8]]);
});

test('it streams, stops, keeps to the limit on steps, suggests, and remembers a key only when told', async (context) => {
  const { panel, model, ask } = await openAgent(context);
  await connect(panel, model);
  await panel.fill('agent-steps', '2');
  await panel.click('agent-debugging');
  await panel.click('agent-remember');
  await eventually(async () => (await stored(panel)).includes(KEY));
  await panel.frame.evaluate(() => void setTimeout(() => location.reload()));
  await eventually(async () => (await panel.all('tool')).length > 0);
  await panel.view('agent');
  await panel.shows('agent-choose', 'scripted at');

  model.script.push(says('"Find me green tea."'));
  await panel.click('agent-suggest');
  await panel.click('[data-testid="agent-suggest-question"] button', 'Cancel');
  await panel.element('[data-testid="agent-prompt"]:focus');
  await panel.click('agent-suggest');
  await panel.shows('agent-suggest-question', 'definitions go to scripted at');
  assert.deepEqual(model.requests, []);
  await panel.click('agent-suggest-send');
  await settles(async () => assert.equal(await valueOf(panel, 'agent-prompt'), 'Find me green tea.'));
  model.script.push(says('Find me black tea.'));
  await panel.click('agent-suggest');
  await settles(async () => assert.equal(await valueOf(panel, 'agent-prompt'), 'Find me black tea.'));
  assert.equal(model.requests[0].headers.authorization, `Bearer ${KEY}`);

  await ask('Think', begins('Half a thought'));
  await panel.shows('agent-text', 'Half a thought');
  await panel.click('agent-stop');
  await eventually(() => model.requests[2].closed);
  await ask('Wait', calls(['wait']));
  await panel.shows('agent-call', 'Running');
  await panel.click('agent-stop');
  await panel.finished(1);
  await ask('Loop', calls(['dump']), calls(['dump']), calls(['dump']));
  await panel.shows('agent-progress', 'limit on steps');
  await panel.finished(3);
  assert.equal(model.script.length, 1);

  await panel.click('agent-choose');
  await panel.click('agent-remember');
  await eventually(async () => !(await stored(panel)).includes(KEY));
});

/** No test machine has Chrome's model, so this follows the Prompt API's explainer in its place. */
function standIn() {
  const replies = ['{"tool": "find", "arguments": {"q": "tea"}}', '{"answer": "Here is tea."}'];
  window.sessions = [];
  window.LanguageModel = {
    availability: async () => (window.sessions.length > 0 ? 'available' : 'downloadable'),
    create: async (options) => {
      const session = {
        contextUsage: 40,
        destroy() {},
        promptStreaming(prompt, { responseConstraint }) {
          Object.assign(session, { messages: [...options.initialPrompts, ...prompt], responseConstraint });
          return new Response(replies.shift()).body.pipeThrough(new TextDecoderStream());
        },
      };
      window.sessions.push(session);
      return session;
    },
  };
}

test('the built-in model is downloaded only on request, and then comes first', async (context) => {
  const { panel, close } = await chrome.inspect(shop);
  context.after(close);
  await panel.frame.evaluate(standIn);
  await panel.view('agent');
  await choose(panel, 'built-in');
  await panel.fill('agent-prompt', 'Find tea');
  await panel.press('Enter');
  await panel.shows('agent-failure', 'not on this device');
  assert.equal(await panel.frame.evaluate(() => window.sessions.length), 0);

  await panel.click('agent-choose');
  await panel.click('agent-download');
  await panel.shows('agent-provider', /^Chrome's built-in model \(needs no key\)/);
  await panel.click('agent-resume');
  await panel.shows('agent-text', 'Here is tea.');
  await panel.shows('agent-tokens', '80 tokens');
  const { messages } = await panel.frame.evaluate(() => window.sessions.at(-1));
  assert.match(messages.at(-1).content, /"untrusted_page_data":\{"q":"tea"\}/);
});
