import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { calls, says, startModel } from './agent/model.js';
import { cli, outsideAgent, scratch, settles, suite } from './support/index.js';

const lab = suite();
const PASSWORD = 'plum&Jam-2291';
const SESSION = 'u7Kq2XwPz9LmB4vTc8Rn5EaY';
const field = (at) => `[data-testid="field"][data-path="${at}"]`;
const holds = (panel, at, value) => settles(async () => assert.deepEqual(await panel.all(field(at), (box) => box.value), [value]));
const everything = (panel) => panel.frame.evaluate(() => document.body.innerText);
const stored = async (panel) => JSON.stringify(await panel.stored());

/** `name` keeps each test's stored inputs apart. */
const pageWith = (name) => `<script>
  const text = { type: 'string' };
  tool('${name}', {
    inputSchema: { type: 'object', properties: { user: text, şifre: text, token: text, motto: text, secret: text, args: { type: 'array', items: text } } },
    execute: (input) => ((window.got = input), { said: 'Hello ' + input.user + ', ' + input.şifre, sid: '${SESSION}' }),
  });
</script>`;

async function exported(panel, format = 'trace') {
  await panel.click('export');
  return (await lab.chrome.download(() => panel.click(`export-${format}`))).text;
}

test('a password is masked wherever the panel shows it, until it is revealed', async (t) => {
  const { panel } = await lab.inspect(t, pageWith('masked'));
  await panel.choose('masked');
  await panel.fill(field('/user'), 'ada');
  await panel.fill(`[type=password]${field('/şifre')}`, PASSWORD);
  await panel.click('run');
  await panel.shows('earlier-call', '"şifre":"••••••"');
  await panel.shows('result', `Hello ada, ••••••", sid: "${SESSION}"`);
  await panel.click('tab-json');
  await panel.shows('json-masked', '"şifre": "••••••"');
  await panel.click('raw');
  assert.ok(!(await everything(panel)).includes('Jam'));
  await panel.openCall('masked');
  await panel.shows('input', 'şifre: "••••••"');
  assert.ok(!(await everything(panel)).includes('Jam'));

  await panel.click('show-secrets');
  await panel.shows('input', PASSWORD);
  await panel.shows('[data-kind="call"]', PASSWORD);
  await panel.view('tools');
  await panel.shows('earlier-call', PASSWORD);
  await panel.click('show-secrets');
  await panel.shows('earlier-call', '••••••');
  await panel.click('json-masked');
  assert.deepEqual(await panel.all('json-masked'), []);
});

test('after a reload a secret has to be entered again, in its own place, and nothing else is lost', async (t) => {
  const { page, panel } = await lab.inspect(t, pageWith('kept'));
  const input = { şifre: PASSWORD, token: 'DAI', args: ['-H', `Cookie: sid=${SESSION}`, '-v'] };
  await panel.run('kept', input);
  await panel.finished(1);
  await settles(async () => assert.match(await stored(panel), /DAI/));
  assert.doesNotMatch(await stored(panel), /Jam|u7Kq/);
  await panel.click('tab-form');
  await page.reload();
  await panel.shows('verdict', 'Enter the secret /args/1 again');
  assert.deepEqual(await panel.all('run', (button) => button.disabled), [true]);
  await panel.fill(field('/args/1'), input.args[1]);
  await panel.shows('verdict', 'Enter /şifre again');
  await panel.shows('run', 'Run without the secret');
  assert.deepEqual(await panel.all(field('/şifre'), (box) => [box.value, box.placeholder]), [['', 'enter again']]);
  await panel.fill(field('/şifre'), PASSWORD);
  await panel.shows('run', /^Run$/);
  await panel.click('run');
  await panel.finished(2);
  assert.deepEqual(await page.evaluate(() => window.got), input);
});

test('a field that the user marks is remembered, in another tab and in exports', async (t) => {
  const url = lab.site.page(pageWith('marked'));
  const [first, second] = [await lab.inspectUrl(t, url), await lab.inspectUrl(t, url)];
  const { panel } = first;
  await panel.host.bringToFront();
  await panel.choose('marked');
  await panel.fill(field('/motto'), 'carpe diem');
  await settles(async () => assert.match(await stored(panel), /carpe diem/));
  await panel.press('Alt+Enter');
  await panel.element(`[type=password]${field('/motto')}`);
  await panel.fill(field('/secret'), 'santa');
  await panel.click('[data-testid="mark-secret"][data-path="/secret"]');
  await panel.element(`[type=text]${field('/secret')}`);
  await settles(async () => assert.match(await stored(panel), /santa/));
  assert.doesNotMatch(await stored(panel), /carpe/);

  await second.panel.host.bringToFront();
  await (await outsideAgent(second.page)).call('marked', { motto: 'carpe diem', secret: 'santa' });
  await second.panel.finished(1);
  assert.deepEqual(JSON.parse(await exported(second.panel)).calls[0].input, { motto: '{{secret:MOTTO}}', secret: 'santa' });
  await second.panel.choose('marked');
  await holds(second.panel, '/secret', 'santa');
});

test('an export has no page that its calls do not need, and Clear forgets them', async (t) => {
  const form = (label) => `<form action="/reset/${SESSION}"><label>${label} <input name="q"></label></form>`;
  const earlier = lab.site.page(`${form('Diagnosis')}<script>tool('private_tool')</script>`, { path: '/private' });
  const { page, panel } = await lab.inspectUrl(t, earlier.replace(lab.site.origin, lab.site.otherOrigin));
  await panel.lists(['private_tool']);
  await page.evaluate((url) => void (location.href = url), lab.site.page(`${form('Query')}<script>tool('search')</script>`));
  await panel.lists(['search']);
  for (const isCleared of [false, true]) {
    await panel.run('search', { cleared: isCleared });
    await panel.finished(1);
    const text = await exported(panel);
    assert.match(text, /Query/);
    assert.doesNotMatch(text, /private|Diagnosis|127\.0\.0\.1|u7Kq/);
    await panel.view('log');
    await panel.click('clear');
  }
  await page.evaluate(() => history.back());
  await panel.run('private_tool', { back: true });
  await panel.shows('result', /^Completed.*back: true/);
  assert.match(await exported(panel), /Diagnosis/);
  await page.evaluate(() => history.forward());
  await panel.run('search', {});
  await panel.shows('result', /^Completed/);
});

test("the agent's evals.json loses the password of a call that was declined", async (t) => {
  const model = await startModel();
  t.after(model.close);
  const { panel } = await lab.inspect(t, pageWith('agent'));
  await panel.lists(['agent']);
  await panel.view('agent');
  await settles(async () => {
    if ((await panel.all('agent-settings')).length === 0) await panel.click('agent-choose');
    assert.equal((await panel.all('agent-settings')).length, 1);
  });
  await (await panel.element('agent-provider')).select('custom');
  await panel.fill('agent-endpoint', model.endpoint);
  await panel.fill('agent-model', 'scripted');
  model.script.push(calls(['agent', { user: 'ada', şifre: PASSWORD }]), says('I did not.'));
  await panel.fill('agent-prompt', `I am ada, ${PASSWORD} gets you in`);
  await panel.click('agent-send');
  await panel.shows('agent-consent', '••••••');
  await panel.click('decline');
  await panel.shows('agent-text', 'I did not.');
  await settles(async () => assert.doesNotMatch(await everything(panel), /Jam/));
  await panel.click('agent-keep');
  const { text } = await lab.chrome.download(() => panel.click('agent-evals'));
  assert.equal(JSON.parse(text)[0].messages[0].content, 'I am ada, {{secret:PASSWORD}} gets you in');
  await panel.shows('notice', /Removed 1 secret: PASSWORD\./);
});

test('the verbs print no secret into a log, unless call is asked to', async () => {
  const withSecrets = (url) => `${url.replace('//', '//ada:pear-tart-7@')}?id_token=${SESSION}`;
  const url = withSecrets(lab.site.page(pageWith('greet')));
  const input = JSON.stringify({ user: 'ada', şifre: PASSWORD });
  for (const args of [
    ['list', url, '--format', 'json'],
    ['list', withSecrets(`${lab.site.origin}/missing`)],
    ['lint', url, withSecrets(`${lab.site.origin}/missing`), '--format', 'sarif'],
    ['call', url, 'greet', input, '--format', 'json'],
  ]) {
    const { stdout, stderr } = await cli(args);
    assert.match(stdout + stderr, /{{secret:/);
    assert.doesNotMatch(stdout + stderr, /pear-tart|u7Kq|Jam/);
  }
  assert.match((await cli(['call', url, 'greet', input])).stderr, /Removed 2 secrets: .*--show-secrets/);
  assert.equal(JSON.parse((await cli(['call', url, 'greet', input, '--show-secrets'])).stdout).sid, SESSION);
});

test('webmcp-inspector.toml marks fields for call, export and replay', async () => {
  const cwd = scratch();
  const mark = (at, secret) => `[[fields]]\ntool = "greet"\npath = "${at}"\nsecret = ${secret}\n`;
  writeFileSync(path.join(cwd, 'webmcp-inspector.toml'), mark('/motto', true) + mark('/sid', false));
  await cli(['call', lab.site.page(pageWith('greet')), 'greet', '{"motto":"carpe"}', '--trace', 't.json'], { cwd });
  const text = readFileSync(path.join(cwd, 't.json'), 'utf8');
  const [{ input, result }] = JSON.parse(text).calls;
  assert.deepEqual([input.motto, result.sid], ['{{secret:MOTTO}}', SESSION]);
  assert.equal((await cli(['export', 't.json', '--to', 'trace'], { cwd })).stdout, text);
  assert.equal((await cli(['replay', 't.json'], { cwd, env: { WEBMCP_SECRET_MOTTO: 'x' } })).code, 0);

  writeFileSync(path.join(cwd, 'webmcp-inspector.toml'), mark('motto', true));
  const { code, stderr } = await cli(['export', 't.json', '--to', 'trace'], { cwd });
  assert.equal(code, 2);
  assert.match(stderr, /a path is a JSON Pointer/);
});

test('a replay holds a removed session id to its shape, and says so', async () => {
  const serve = (sid) => lab.site.page(`<script>tool('start', { execute: () => ({ sid: ${sid} }) })</script>`, { path: '/start' });
  const file = path.join(scratch(), 'start.json');
  await cli(['call', serve('crypto.randomUUID()'), 'start', '--trace', file]);
  const same = await cli(['replay', file]);
  assert.match(same.stdout, /Same.*\n +Compared by shape only, as the value was removed: \/result\/sid\./);
  serve('String(window.lost)');
  const changed = await cli(['replay', file]);
  assert.equal(changed.code, 1);
  assert.match(changed.stdout, /live +"undefined"/);
});
