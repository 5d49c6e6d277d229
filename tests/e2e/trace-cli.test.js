import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { cli, ROOT, scratch, startSite, writeTrace } from './support/index.js';

const SECRET = 'hunter2 & co';
const HOSTILE = '\u001b[2J</failure>]]>\u009b\uffff';
const folder = scratch();

let site;
before(async () => {
  site = await startSite();
  site.page(`<script>
    tool('greet', { execute: ({ password }) => ({ said: 'Bye ' + password, link: '/?q=' + encodeURIComponent(password), odd: ${JSON.stringify(HOSTILE).replace('</', '<\\/')} }) });
    tool('boom', { execute: () => { throw new RangeError('out of stock'); } });
    tool('slow', { execute: () => new Promise(() => {}) });
    tool('leave', { execute: () => { setTimeout(() => (location.href = '/next?fresh=' + Date.now()), 50); return 'Leaving'; } });
    tool('finish', { annotations: { consequentialHint: true }, execute: () => fetch('/paid') });
    tool('route', { execute: () => { history.pushState(null, '', '/inbox'); return 'Routed'; } });
    tool('where', { execute: () => location.pathname });
  </script>
  <form toolname="note" tooldescription="Write a note."><input name="text"><button>Save</button></form>`, { path: '/' });
  site.page(`<script>setTimeout(() => tool('late', { execute: () => location.search.includes('fresh') }), 300)</script>
    <form toolname="ask" tooldescription="Ask us." toolautosubmit><button>Ask</button></form>
    <script type="module" src="/handler.js"></script>`, { path: '/next' });
  const handler = `document.forms[0].onsubmit = (event) => { event.preventDefault(); event.respondWith(Promise.resolve('Asked')); };`;
  site.file('/handler.js', (_, response) => setTimeout(() => response.writeHead(200, { 'content-type': 'text/javascript' }).end(handler), 250));
});
after(() => site.close());

const write = (name, calls, more) => writeTrace(path.join(folder, name), `${site.origin}/`, calls, more);

test('throws, cancellations and navigations replay; gone and silent tools are named', async () => {
  const next = `${site.origin}/next?then`;
  const calls = [
    { tool: 'boom', outcome: 'threw', error: { name: 'RangeError', message: 'out of stock' } },
    { tool: 'slow', outcome: 'cancelled', duration: 40 },
    { tool: 'note', input: { text: 'a' }, outcome: 'cancelled', lifecycle: [[9, 'reset']] },
    { tool: 'note', input: { text: 'b' }, outcome: 'cancelled' },
    { tool: 'note', input: { text: 'c' }, outcome: 'waiting-for-submit' },
    { tool: 'route', result: 'Routed' },
    { tool: 'where', result: '/inbox', at: 20 },
    { tool: 'leave', result: 'Leaving', at: 30 },
    // The form is listed well before its handler has loaded.
    { tool: 'ask', result: 'Asked', page: 1, at: 400 },
    { tool: 'late', result: true, page: 1, at: 500 },
  ];
  const events = [
    { at: 10, page: 0, type: 'navigated', url: `${site.origin}/inbox`, how: 'same-document' },
    { at: 90, page: 1, type: 'navigated', url: next, how: 'load' },
  ];
  const same = write('same.json', calls, { pages: [{ url: `${site.origin}/` }, { url: next }], events });
  const verdicts = ({ stdout }) => JSON.parse(stdout).traces.map((trace) => trace.steps.map((step) => step.verdict));
  const green = await cli(['replay', same, same, '--format', 'json']);
  assert.deepEqual([green.code, verdicts(green)], [0, Array(2).fill(Array(calls.length).fill('same'))]);

  const red = await cli(['replay', write('red.json', [{ tool: 'slow' }, { tool: 'absent' }]), '--timeout', '500ms', '--format', 'json']);
  assert.deepEqual([red.code, verdicts(red)], [1, [['timed-out', 'tool-gone']]]);
});

test('no output holds a secret or a terminal escape, and --update mends the trace', async () => {
  const file = write('greet.json', [{ tool: 'greet', input: { password: '{{secret:PASSWORD}}' }, result: { said: 'Hello' } }]);
  const junit = path.join(folder, 'junit.xml');
  const env = { WEBMCP_SECRET_PASSWORD: SECRET };
  const { code, stdout, stderr } = await cli(['replay', file, '--update', '--junit', junit], { env });
  assert.equal(code, 0, stderr);
  assert.match(stdout, /\/result\/said\n +- recorded "Hello"\n +\+ live +"Bye {{secret:PASSWORD}}"[^]*Updated 1 step/);
  const xml = readFileSync(junit, 'utf8');
  assert.match(xml, /<testcase name="1 greet"[^]*<failure message="Different at \/result\/said">/);
  assert.equal(xml.split('</failure>').length, 2);
  for (const text of [stdout + stderr, xml, readFileSync(file, 'utf8')]) assert.doesNotMatch(text, /hunter2/);
  for (const text of [stdout, xml]) assert.ok(!text.includes('\u001b') && !text.includes('\u009b'));
  assert.equal((await cli(['replay', file], { env: { WEBMCP_SECRET_PASSWORD: 'another one' } })).code, 0);
});

test('a tool that is consequential only on the live page is not run', async () => {
  let paid = false;
  site.file('/paid', (_, response) => response.end(String((paid = true))));
  const { code, stderr } = await cli(['replay', write('pay.json', [{ tool: 'finish' }])]);
  assert.deepEqual([code, paid], [2, false]);
  assert.match(stderr, /on the live page, step 1, finish, is consequential/);
});

test('export converts a trace, and names the fault of a file that is none', async () => {
  const file = path.join(ROOT, 'tests/fixtures/version-1.trace.json');
  const evals = await cli(['export', file, '--to', 'evals', '--prompt', 'Book a flight']);
  assert.equal(JSON.parse(evals.stdout)[0].expectedCall[0].functionName, 'sign_in');
  assert.match(evals.stderr, /Removed 1 secret: PASSWORD/);
  const edited = await cli(['export', write('edited.json', [{ tool: 'greet', input: { password: SECRET } }]), '--to', 'markdown']);
  assert.match(edited.stdout, /"password": "{{secret:PASSWORD}}"/);
  const other = await cli(['export', path.join(ROOT, 'package.json'), '--to', 'otlp']);
  assert.equal(other.code, 2);
  assert.match(other.stderr, /package.json: the file is JSON, but not a trace/);
});
