import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { breaksOff, calls, fails, says, startModel } from './agent/model.js';
import { cli, scratch, startSite } from './support/index.js';

const EVALS = path.join(scratch(), 'evals.json');
const writes = [];
let site, shop;

before(async () => {
  site = await startSite();
  site.file('/write', (request, response) => (writes.push(request.url), response.end()));
  shop = site.page(`<form toolname="write_in" tooldescription="Write to us."><input name="text"><button>Send</button></form><script>
    tool('find', { annotations: { readOnlyHint: true } });
    tool('add', { execute: async () => (await fetch('/write?add')).status });
    tool('pay', { annotations: { consequentialHint: true }, execute: async () => (await fetch('/write?pay')).status });
  </script>`);
  const expectedCall = [{ functionName: 'find', arguments: { q: { $contains: 'tea' } } }, { functionName: 'add', mockOutput: 'added' }];
  writeFileSync(EVALS, JSON.stringify([{ messages: [{ role: 'user', type: 'message', content: 'Add tea' }], expectedCall }]));
});
after(() => site.close());

async function evaluate(script, args, env, tls) {
  const model = await startModel(tls);
  model.script.push(...script);
  const keys = { WEBMCP_API_KEY: '', OPENAI_API_KEY: 'for-openai-alone', ...env };
  const result = await cli(['eval', shop, EVALS, '--endpoint', model.endpoint, '--model', 'scripted', ...args], { env: keys });
  model.close();
  return { model, ...result };
}

const run = (q) => [calls(['find', { q }], ['add']), says('Done.')];

test('reports how often the right calls were chosen, and runs no write', async () => {
  const { model, code, stdout } = await evaluate([...run('tea'), ...run('coffee')], ['--runs', '2']);
  assert.equal(
    stdout,
    `FAIL 1/2  Add tea
     right tools 2/2, with the right arguments 1/2
     1× instead: find {"q":"coffee"}, then add {}
        find arguments/q: expected {"$contains":"tea"}, got "coffee"
     scored but not run: add

1 of 2 runs passed. 400 tokens in, 40 out.
`,
  );
  assert.deepEqual([code, writes, model.requests[0].headers.authorization], [1, [], undefined]);
  assert.deepEqual(model.told().map((result) => result.untrusted_page_data), [{ q: 'coffee' }, 'added']);
});

test('--allow-writes runs writes, but submits no form and runs nothing consequential', async () => {
  const script = [fails(429, 'Soon', { 'retry-after': '0' }), calls(['add'], ['pay'], ['write_in', { text: 'Hi' }]), says('Done.')];
  const args = ['--runs', '1', '--min-pass', '0', '--allow-writes', '--format', 'json'];
  const { model, code, stdout } = await evaluate(script, args, { WEBMCP_API_KEY: 'sk-given' });
  const [{ passed, notRun, instead }] = JSON.parse(stdout).cases;
  assert.deepEqual([code, passed, notRun, instead[0].calls.length, writes.splice(0)], [0, 0, ['pay'], 3, ['/write?add']]);
  assert.match(model.told()[2].reason, /form is filled in/);
  assert.equal(model.requests[0].headers.authorization, 'Bearer sk-given');
});

test('a model that keeps failing ends the job, and the runs so far are reported', async (context) => {
  const elsewhere = await startModel();
  context.after(elsewhere.close);
  const redirect = fails(307, '', { location: `${elsewhere.endpoint}/chat/completions` });
  const { code, stdout, stderr } = await evaluate([...run('tea'), breaksOff('find'), redirect], ['--runs', '9']);
  assert.match(stdout, /^pass 1\/1 .*not scored: The reply broke off/s);
  assert.match(stderr, /2 runs could not be scored.*redirect/);
  assert.deepEqual([code, elsewhere.requests], [2, []]);
});

test("HTTPS trusts the system's roots, and no others", { skip: process.platform !== 'linux' && 'SSL_CERT_FILE is for Linux' }, async () => {
  const selfSigned = () => {
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(scratch(), name));
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...request.split(' '), '-addext', 'basicConstraints=CA:FALSE', '-keyout', key, '-out', cert], { stdio: 'pipe' });
    return { file: cert, key: readFileSync(key), cert: readFileSync(cert) };
  };
  const [known, stranger] = [selfSigned(), selfSigned()];
  const served = (tls) => evaluate(run('tea'), ['--runs', '1'], { SSL_CERT_FILE: known.file }, tls);
  const [trusted, refused] = await Promise.all([served(known), served(stranger)]);
  assert.equal(trusted.code, 0, trusted.stderr);
  assert.match(refused.stderr, /does not trust the certificate/);
  assert.deepEqual([refused.code, refused.model.requests], [2, []]);
});
