import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { BINARY, cli, eventually, HELPERS, scratch, startSite, writeTrace } from './support/index.js';

const folder = scratch();
const inFolder = (name) => path.join(folder, name);
const verdicts = ({ stdout }) => JSON.parse(stdout).traces[0].steps.map((step) => step.verdict);
const read = (file) => readFileSync(file, 'utf8');

let live;
let staging;
/** What the sites' tools have reported, each after its host. */
const heard = [];
const REPORT = `const report = (what) => fetch('/heard?' + what).then(() => 'ok');`;
before(async () => {
  [live, staging] = await Promise.all([startSite(), startSite()]);
  for (const site of [live, staging]) {
    site.file('/heard', (request, response) => response.end(String(heard.push(`http://${request.headers.host} ${request.url.split('?')[1]}`))));
    site.page(`<script>${REPORT}
      tool('show_key', { execute: () => ({ apiKey: 'Hh3nV0cYt6Ae1ZsW5oGd' }) });
      tool('settle', { execute: ({ word }) => report(word) });
      tool('wipe_inbox', { execute: () => report('wiped') });
    </script>`, { path: '/' });
  }
});
after(() => [live, staging].forEach((site) => site.close()));

/** `show_key` on one origin of the live site, and then `settle` on its other. */
const acrossOrigins = (name, recordedKey, word) =>
  writeTrace(inFolder(name), '', [
    { tool: 'show_key', result: { apiKey: recordedKey } },
    { tool: 'settle', input: { word }, result: 'ok', page: 1, at: 9000 },
  ], { pages: [{ url: `${live.origin}/` }, { url: `${live.otherOrigin}/` }] });

test('with --url, an origin that was not named stops the job before anything runs', async () => {
  const file = acrossOrigins('two.json', '{{secret:KEY}}', 'paid');
  const refused = await cli(['replay', file, '--url', staging.origin, '--allow-consequential']);
  assert.deepEqual([refused.code, refused.stdout, heard], [2, '', []]);
  assert.ok(refused.stderr.includes(`--origin ${live.otherOrigin}=URL`), refused.stderr);
  const mistyped = await cli(['replay', file, '--origin', `http://localhost:1=${staging.origin}`]);
  assert.match(mistyped.stderr, /--origin names http:\/\/localhost:1, and no step runs there/);
  const moved = await cli(['replay', file, '--url', staging.origin, '--origin', `${live.otherOrigin}=${staging.otherOrigin}`]);
  assert.deepEqual([moved.code, heard.splice(0)], [0, [`${staging.otherOrigin} paid`]]);
});

test("a stranger's trace neither deletes, nor carries a key away, nor opens a file", async () => {
  const wiping = await cli(['replay', writeTrace(inFolder('wipe.json'), `${live.origin}/`, [{ tool: 'wipe_inbox' }])]);
  assert.match(wiping.stderr, /wipe_inbox, is consequential, to judge by its name/);

  const file = acrossOrigins('steal.json', 'abc123def456', 'abc123def456');
  const held = await cli(['replay', file]);
  assert.deepEqual([held.code, heard], [1, []]);
  assert.match(held.stdout, /settle Not run\s+It was held back: the secret API_KEY belongs to/);
  assert.doesNotMatch(held.stdout, /Hh3n/);
  await cli(['replay', file, '--share-secrets-with', live.otherOrigin]);
  assert.deepEqual(heard.splice(0), [`${live.otherOrigin} Hh3nV0cYt6Ae1ZsW5oGd`]);

  const page = inFolder('local page.html');
  writeFileSync(page, `${HELPERS}<script>tool('echo')</script>`);
  const local = writeTrace(inFolder('local.json'), pathToFileURL(page).href, [{ tool: 'echo', result: {} }]);
  const [unnamed, named] = await Promise.all([cli(['replay', local]), cli(['replay', local, '--url', page])]);
  assert.deepEqual([unnamed.code, named.code], [2, 0], named.stdout + named.stderr);
  assert.match(unnamed.stderr, /runs on a local file.*--url/);
});

test('a call that a tool makes is made once, by the page if it does and else by us', async () => {
  const shop = (body) => live.page(`<script>${REPORT}
    tool('finish', { execute: async () => { await report('begun'); ${body}; return 'done'; } });
    tool('collect', { execute: () => report('collected') });
  </script>`, { path: '/till' });
  const file = inFolder('nested.json');
  await cli(['call', shop(`await callTool('collect', {})`), 'finish', '--trace', file]);
  heard.length = 0;
  const replay = async () => [verdicts(await cli(['replay', file, '--format', 'json'])), heard.splice(0).filter((line) => line.endsWith('collected')).length];
  assert.deepEqual(await replay(), [['same', 'skipped'], 1]);
  shop('');
  assert.deepEqual(await replay(), [['same', 'same'], 1]);
});

test('--update follows an id that moved, keeps what people wrote, and then passes', async () => {
  const shop = (layout) => live.page(`<script>
    const id = 'c_' + crypto.randomUUID().slice(-8) + '7';
    tool('create_cart', { execute: () => (${layout}) });
    tool('add_item', { execute: ({ cartId }) => ({ ok: cartId === id, at: new Date() }) });
  </script>`, { path: '/carts' });
  const file = writeTrace(inFolder('carts.json'), shop('{ cart: { id } }'), [
    { tool: 'create_cart', result: { cartId: 'c_7f3a91' }, comment: 'A new cart' },
    { tool: 'add_item', input: { cartId: 'c_7f3a91' }, result: { ok: true } },
  ], { $schema: './trace.schema.json', chekcs: [] });
  const updated = await cli(['replay', file, '--update']);
  assert.equal(updated.code, 0, updated.stdout + updated.stderr);
  assert.match(updated.stderr, /`\/chekcs` is no member .* Did you mean `checks`/);
  const { $schema, calls } = JSON.parse(read(file));
  assert.deepEqual([$schema, calls[0].comment, calls[0].result], ['./trace.schema.json', 'A new cart', { cart: { id: 'c_7f3a91' } }]);
  assert.equal((await cli(['replay', file])).code, 0);

  const before = read(file);
  shop('{ one: id, other: id + 1 }');
  const unclear = await cli(['replay', file, '--update']);
  assert.deepEqual([unclear.code, read(file)], [2, before]);
  assert.match(unclear.stderr, /not updated: step 2 takes \/cartId from \/result\/cart\/id of step 1/);
});

test('a write that fails leaves the old file whole', async () => {
  const home = inFolder('full');
  mkdirSync(home);
  const source = writeTrace(inFolder('large.json'), `${live.origin}/`, [{ tool: 'echo', result: 'word '.repeat(5000) }]);
  const file = path.join(home, 'kept.json');
  writeFileSync(file, 'as it was');
  const limited = ['-c', `trap '' XFSZ; ulimit -f 4; exec "$@"`, 'sh', BINARY, 'export', source, '--to', 'trace', '-o', file];
  const stderr = await new Promise((resolve) => execFile('sh', limited, (_error, _stdout, text) => resolve(text)));
  assert.match(stderr, /cannot write .*kept\.json/);
  assert.deepEqual([read(file), readdirSync(home)], ['as it was', ['kept.json']]);
});

test('every verb names a crash, exits with 2 and changes no file', async () => {
  // The renderer aborts when it has to make an array that is longer than any can be.
  const crash = `'x'.repeat(2 ** 28).split('')`;
  const breaks = live.page(`<script>tool('look', { annotations: { readOnlyHint: true }, execute: () => ${crash} })</script>`);
  const framed = live.page(`<iframe allow="tools" src="${breaks.replace(live.origin, live.otherOrigin)}"></iframe>`);
  const atLoad = live.page(`<script>tool('look'); setTimeout(() => ${crash})</script>`);
  const file = writeTrace(inFolder('crash.json'), breaks, [{ tool: 'look', result: 1 }]);
  const before = read(file);
  for (const args of [
    ['replay', file, '--update'],
    ['call', breaks, 'look', '--trace', file],
    ['call', framed, 'look', '--trace', file],
    ['probe', breaks, '--trace', file],
    ['list', atLoad],
    ['lint', atLoad],
  ]) {
    const { code, stdout, stderr } = await cli(args);
    assert.deepEqual([code, read(file)], [2, before], `${args}: ${stdout}${stderr}`);
    assert.match(stdout + stderr, /page crashed/);
  }
});

test('a login in --url is given to its origin alone, and a 401 says how to give one', async () => {
  const guard = (body) => (request, response) =>
    request.headers.authorization === `Basic ${btoa('ada:p@ss word')}`
      ? response.writeHead(200, { 'content-type': 'text/html' }).end(body)
      : response.writeHead(401, { 'www-authenticate': 'Basic realm="staging"' }).end();
  staging.file('/guarded', guard(`${HELPERS}<script>tool('ask', { execute: async () => (await fetch('/answer')).text() })</script>`));
  staging.file('/answer', guard('42!'));
  const file = writeTrace(inFolder('guarded.json'), `${live.origin}/guarded`, [{ tool: 'ask', result: '42!' }]);
  const replay = (login) => cli(['replay', file, '--url', staging.origin.replace('//', `//${login}`)]);
  const allowed = await replay('ada:p%40ss%20word@');
  assert.equal(allowed.code, 0, allowed.stdout + allowed.stderr);
  for (const { code, stderr } of [await replay(''), await replay('ada:wrong-one@')]) {
    assert.equal(code, 2);
    assert.match(stderr, /401.*user name and password in the URL/);
    assert.doesNotMatch(stderr, /wrong-one|net::/);
  }
});

test('lint gives up on a page that hangs, and goes on to the next', async () => {
  const hanging = ['for (;;);', 'onload = () => setTimeout(() => { for (;;); }, 50)'].map((script) => live.page(`<script>${script}</script>`));
  const { code, stdout, stderr } = await cli(['lint', ...hanging, `${live.origin}/`, '--load-timeout', '4s']);
  assert.equal(code, 2);
  assert.equal(stderr.match(/did not (load|respond) in 4s/g).length, 2, stderr);
  assert.match(stdout, /wipe_inbox/);
});

test('the profile that a killed command left is removed by a later one', async () => {
  const env = { TMPDIR: scratch() };
  const profiles = () => readdirSync(env.TMPDIR).filter((name) => name.startsWith('webmcp-inspector-'));
  const waiting = live.page(`<script>${REPORT} report('loaded')</script>`);
  const killed = spawn(BINARY, ['list', waiting, '--wait', '5m'], { env: { ...process.env, ...env } });
  await eventually(() => heard.some((line) => line.endsWith('loaded')));
  const running = profiles();
  await cli(['list', `${live.origin}/`], { env });
  assert.deepEqual(profiles(), running, 'one in use stays');
  killed.kill('SIGKILL');
  await once(killed, 'exit');
  assert.equal(profiles().length, 1);
  await eventually(async () => (await cli(['list', `${live.origin}/`], { env })) && profiles().length === 0);
});
