import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { after, describe, test } from 'node:test';
import puppeteer from 'puppeteer-core';
import { BINARY, cli, eventually, HELPERS, Panel, scratch, startSite } from './support/index.js';

const site = await startSite();
after(() => site.close());

async function json(args) {
  const { code, stdout, stderr } = await cli([...args, '--format', 'json']);
  assert.ok(stdout, stderr);
  return { code, stderr, ...JSON.parse(stdout) };
}

async function refused(args, why) {
  const { code, stdout, stderr } = await cli(args);
  assert.deepEqual({ code, stdout }, { code: 2, stdout: '' }, stderr);
  assert.match(stderr, why);
}

/** Starts the command with a temporary folder of its own, which `leftovers` lists. */
function start(t, args) {
  const temporary = scratch();
  const child = spawn(BINARY, args, { env: { ...process.env, TMPDIR: temporary } });
  t.after(() => child.kill());
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  const code = once(child, 'close').then(([exit]) => exit);
  return { child, code, stderr: () => stderr, leftovers: () => readdirSync(temporary).filter((name) => name.startsWith('webmcp')) };
}

// Much of a verb's time is spent waiting for its page to come to rest.
describe('the command line', { concurrency: 2 }, () => {
  test('list gives the tools of every frame, late ones and refusals, past a dialog', async () => {
    const inner = site.page('<script>tool("inner")</script>').replace(site.origin, site.otherOrigin);
    site.file('/slow.js', (_, response) =>
      setTimeout(() => response.writeHead(200, { 'content-type': 'text/javascript' }).end('tool("imported")'), 700),
    );
    const url = site.page(`<iframe allow="tools" src="${inner}"></iframe><form toolname="undescribed"></form><script>
      alert('Welcome');
      tool('first', { inputSchema: { type: 'object', properties: { z: {}, a: {} } }, annotations: { readOnlyHint: true } });
      setTimeout(() => (tool('late'), import('/slow.js')), 900);
    </script>`);
    const { code, stderr, tools, notRegistered } = await json(['list', url.replace('http://', '')]);
    assert.equal(code, 0);
    assert.deepEqual(tools.map((tool) => [tool.name, tool.frame.url]), [['first', url], ['imported', url], ['late', url], ['inner', inner]]);
    assert.deepEqual(Object.keys(tools[0].inputSchema.properties), ['z', 'a']);
    assert.equal(tools[0].annotations.readOnlyHint, true);
    assert.deepEqual(notRegistered.map(({ name, cause }) => [name, cause]), [['undescribed', 'description-missing']]);
    assert.match(stderr, /Dismissed the page's alert\(\): Welcome/);
  });

  test('list waits out a long task and a poll, and its watch on timers runs none of the page\'s code', async () => {
    const url = site.page(`<script>
      tool('first');
      let disturbed = false;
      Error.prepareStackTrace = () => (disturbed = true);
      const { apply } = Reflect, { toString } = Function.prototype;
      Reflect.apply = Function.prototype.toString = Error.prepareStackTrace;
      setTimeout((name) => {
        for (const end = Date.now() + 600; Date.now() < end; );
        tool(name);
        const poll = setInterval(() => Date.now() > ready && (clearInterval(poll), tool('polled')), 200), ready = Date.now() + 500;
      }, 100, 'worked');
      [Reflect.apply, Function.prototype.toString] = [apply, toString];
      delete Error.prepareStackTrace;
      if (disturbed || 'webmcpInspectorTimer' in window) tool('disturbed');
    </script>`);
    assert.deepEqual((await json(['list', url])).tools.map(({ name }) => name), ['first', 'polled', 'worked']);
  });

  test('a slow image is waited for only by a page that listens for its load', async () => {
    const stalled = site.page(`<img src="${site.file('/never.png', () => {})}"><script>tool('first')</script>`);
    const slow = site.file('/slow.png', (_, response) => setTimeout(() => response.end(), 1500));
    const { tools, stderr } = await json(['list', stalled]);
    assert.deepEqual([tools.length, stderr], [1, ''], 'a wait that ran out says so');
    const listening = site.page(`<img src="${slow}"><script>tool('first'); onload = () => tool('loaded')</script>`);
    assert.equal((await json(['list', listening])).tools.length, 2);
  });

  test('a page with a part that never comes does not pass', async () => {
    const url = site.page(`<script>tool('add_bag', { description: 'Adds hold luggage.' })</script><iframe src="${site.file('/never', () => {})}?key=a"></iframe>`);
    const { code, problems, findings } = await json(['lint', url, '--load-timeout', '4s']);
    assert.deepEqual([code, findings], [1, []]);
    assert.match(problems[0].reason, /still waiting for http:\S+\/never\./);
  });

  test('list reads a file, prints escapes as text, and names a script that failed', async () => {
    const file = path.join(scratch(), 'my page.html');
    writeFileSync(file, `${HELPERS}<script>tool('loud', { description: 'a\\x1b[2Jb\\x9b' }); missing();</script>`);
    const { code, stdout, stderr } = await cli(['list', file], { env: { CLICOLOR_FORCE: '1' } });
    assert.equal(code, 0, stderr);
    assert.ok(stdout.includes('a\\u001b[2Jb\\u009b'), stdout);
    assert.match(stderr, /tools may be missing:\s+ReferenceError: missing is not defined/);
  });

  test('list says why a page has no tools, and survives a closed pipe', async (t) => {
    const run = start(t, ['list', site.page(''), '--browser-arg', '--disable-features=WebMCP']);
    run.child.stdout.destroy();
    assert.equal(await run.code, 0, run.stderr());
    assert.match(run.stderr(), /^WebMCP is turned off/);
    assert.deepEqual(run.leftovers(), []);
  });

  test('a page that does not load is an error', async () => {
    await refused(['list', `${site.origin}/absent`], /status 404/);
    await refused(['list', site.file('/dropped', (request) => request.destroy())], /cannot load .*ERR_/);
    await refused(['list', site.file('/silent', () => {}), '--load-timeout', '300ms'], /did not load in 300ms/);
  });

  test('bad arguments are named before a browser starts', async () => {
    await refused(['list', 'absent.html'], /there is no file absent\.html/);
    await refused(['list', site.origin, '--browser', '/absent/chrome'], /no browser at \/absent\/chrome/);
    await refused(['list', site.origin, '--browser', 'false'], /ended as soon as it started/);
    await refused(['call', site.origin, 'any', '{city: Oslo}'], /not JSON/);
    await refused(['call', site.origin, 'any', '[]'], /must be a JSON object/);
  });

  test('call gives the result, and saves a trace without the password', async () => {
    const url = site.page(`<script>tool('sign_in', { execute: ({ user }) => ({ user }) })</script>`);
    const [input, trace] = ['input.json', 'new/trace.json'].map((name) => path.join(scratch(), name));
    writeFileSync(input, '\ufeff{"user": "Zoë", "password": "hunter2-hunter2"}\r\n', 'utf16le');
    const { code, status, output, received, error } = await json(['call', url, 'sign_in', `@${input}`, '--trace', trace]);
    assert.deepEqual([code, status, output, received, error], [0, 'completed', { user: 'Zoë' }, '{"user":"Zoë"}', null]);
    const saved = readFileSync(trace, 'utf8');
    assert.deepEqual(JSON.parse(saved).calls.map((call) => call.result), [{ user: 'Zoë' }]);
    assert.ok(!saved.includes('hunter2'));
  });

  test('call gives the real message of a throw, and cancels at its timeout', async () => {
    const url = site.page(`<script>
      tool('throws', { execute() { throw new RangeError('out of stock'); } });
      tool('hangs', { execute: () => new Promise(() => {}) });
    </script>`);
    const threw = await json(['call', url, 'throws']);
    assert.deepEqual([threw.code, threw.status, threw.error], [1, 'threw', 'RangeError: out of stock']);
    const hung = await json(['call', url, 'hangs', '--timeout', '0.2']);
    assert.deepEqual([hung.code, hung.status, hung.error], [1, 'cancelled', 'no result in 200ms']);
  });

  test('call runs a consequential tool only when allowed, and only in the chosen frame', async () => {
    let charges = 0;
    site.file('/charge', (_, response) => response.end(String(++charges)));
    const script = `<script>tool('pay', { annotations: { consequentialHint: true },
      execute: async () => [window === top, await (await fetch('/charge')).json()] })</script>`;
    const url = site.page(`${script}<iframe src="${site.page(script, { path: '/till' })}"></iframe>`);
    await refused(['call', url, 'pay', '--allow-consequential'], /--frame\. It is in: top, .*\/till/);
    await refused(['call', url, 'pay', '--frame', 'top'], /--allow-consequential/);
    const { output } = await json(['call', url, 'pay', '--frame', 'till', '--allow-consequential']);
    assert.deepEqual(output, [false, 1]);
  });

  test('call leaves a form to its user unless told to submit, and follows where it leads', async () => {
    const next = site.page('<script type="application/ld+json">{"found": 1}</script>');
    const url = site.page(`<form toolname="find" tooldescription="Find." action="${next}"><input name="q"><button>Go</button></form>`);
    const waiting = await json(['call', url, 'find', '{"q": "x"}', '--timeout', '0.5']);
    assert.deepEqual([waiting.code, waiting.status], [1, 'waiting-for-submit']);
    const { code, destination } = await json(['call', url, 'find', '{"q": "x"}', '--submit']);
    assert.deepEqual([code, destination], [0, { url: `${next}?q=x`, linkedData: [{ found: 1 }] }]);
  });

  test('each page that a verb opens starts without cookies or storage', async () => {
    const url = site.page(`<script>
      const found = [document.cookie, localStorage.length];
      document.cookie = localStorage.seen = 'seen=1';
      tool('look', { execute: () => found });
    </script>`);
    const trace = path.join(scratch(), 'look.json');
    assert.deepEqual((await json(['call', url, 'look', '--trace', trace])).output, ['', 0]);
    const { code, stdout } = await cli(['replay', trace, trace]);
    assert.equal(code, 0, stdout);
  });

  test('Ctrl-C ends the browser and removes its profile', async (t) => {
    let request;
    const run = start(t, ['list', site.file('/held', (held) => (request = held))]);
    await eventually(() => request);
    assert.equal(run.leftovers().length, 1);
    run.child.kill('SIGINT');
    assert.equal(await run.code, 130);
    assert.deepEqual([run.stderr(), run.leftovers()], ['', []]);
    await eventually(() => request.socket.destroyed);
  });

  test('open shows the panel on the playground, keeps its storage, and ends with the last tab', async (t) => {
    const profile = scratch();
    async function open(...args) {
      const flags = ['--headless', '--remote-debugging-port=0', '--password-store=basic', '--use-mock-keychain'];
      const run = start(t, ['open', ...args, '--profile', profile, ...flags.map((flag) => `--browser-arg=${flag}`)]);
      await eventually(() => run.stderr().endsWith('\n'));
      assert.match(run.stderr(), /^Opened .*\nThe inspector is the WebMCP tab/);
      const [port] = readFileSync(path.join(profile, 'DevToolsActivePort'), 'utf8').split('\n');
      const browser = await puppeteer.connect({ browserURL: `http://127.0.0.1:${port}`, defaultViewport: null, handleDevToolsAsPage: true });
      const pageAt = (scheme) => eventually(async () => (await browser.pages()).find((page) => page.url().startsWith(scheme)));
      const host = await pageAt('devtools:');
      const frame = await eventually(() => host.frames().find((other) => other.url().endsWith('/panel.html')));
      return { ...run, panel: new Panel(frame, host), page: await pageAt('http:') };
    }

    const first = await open();
    await first.panel.shows('tool', 'book_flight');
    await first.panel.shows('status', '2 frames');
    await first.panel.frame.evaluate(() => new Promise((resolve) => (indexedDB.open('kept').onsuccess = resolve)));
    await refused(['list', site.origin, '--profile', profile], /another browser is using the profile/);
    first.child.kill('SIGINT');
    assert.equal(await first.code, 130);

    const second = await open(site.page('<script>tool("mine")</script>'));
    await second.panel.lists(['mine']);
    assert.ok(await second.panel.frame.evaluate(async () => (await indexedDB.databases()).some(({ name }) => name === 'kept')));
    await second.page.close().catch(() => {});
    assert.equal(await second.code, 0);
  });

  test('open prints the tools where there is no display', { skip: process.platform !== 'linux' }, async () => {
    const { code, stdout } = await cli(['open'], { env: { DISPLAY: '', WAYLAND_DISPLAY: '' } });
    assert.equal(code, 0);
    assert.match(stdout, /search_flights[^]*iframe · 127\.0\.0\.1[^]*get_balance/);
  });

  test('unpack writes dist by default', async () => {
    const cwd = scratch();
    assert.equal((await cli(['unpack'], { cwd })).code, 0);
    assert.ok(existsSync(path.join(cwd, 'dist/extension/generated/panel_bg.wasm')));
    await refused(['unpack', cwd], /has other files in it/);
  });
});
