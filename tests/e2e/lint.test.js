import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { cli, ROOT, scratch, startSite } from './support/index.js';

let site;
before(async () => (site = await startSite()));
after(() => site.close());

function folderOf(files) {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

async function report(args, options) {
  const result = await cli([...args, '--format', 'json'], options);
  return { ...result, ...JSON.parse(result.stdout || assert.fail(result.stderr)) };
}

const grave = (findings) => findings.filter(({ severity }) => severity !== 'note').map(({ rule }) => rule);

const TOOLS = JSON.stringify({
  tools: [
    { name: 'add_bag', description: 'Adds hold luggage.', inputSchema: { type: 'object', properties: { 'kg`<img src=x>\u001b[2J': { type: 'number' } } } },
    { name: 'add_meal', description: 'Orders a hot dish.', inputSchema: { type: 'objekt' } },
    { name: 'add_meal', description: 'Orders a cold dish.' },
  ],
}, null, 2);

test('the playground is clean, and its mistakes page shows each mistake once', async () => {
  const [home, mistakes] = ['', 'mistakes.html'].map((page) => `${site.origin}/playground/${page}`);
  // The trip's page has tools only once there is a trip.
  const booking = site.page(`<script>
    sessionStorage.bookings = JSON.stringify([{ booking_id: 'ABC123', fare: {}, passengers: [] }]);
    location.replace('/playground/booking.html');
  </script>`);
  const flights = site.page(`<form toolname="search_flights" tooldescription="Search for flights" toolautosubmit>
    <input name="destination" toolparamtitle="Destination" toolparamdescription="The city to fly to"><button>Go</button></form>`);
  const late = site.page('<script>setTimeout(() => tool("add_bag", { description: " " }), 1500)</script>');
  const { code, findings, problems } = await report(['lint', '--scripts', home, booking, mistakes, flights, late]);
  const of = (url) => grave(findings.filter(({ input }) => input === url));
  assert.deepEqual([code, problems, of(home), of(booking), of(flights), of(late)], [1, [], [], [], ['obsolete-api'], ['tool-description-missing']]);

  const source = (name) => readFileSync(path.join(ROOT, 'assets/playground', name), 'utf8');
  const named = [...source('mistakes.html').matchAll(/<code>([a-z]+(?:-[a-z]+)+)<\/code>/g), ...source('mistakes.js').matchAll(/mistake\(\s*'([a-z-]+)'/g)];
  assert.deepEqual(of(mistakes).toSorted(), named.map(([, rule]) => rule).toSorted());
});

test('a page without tools, or one that fails to load, does not pass', async () => {
  const old = site.page('<script>\nif (navigator.modelContext) tool("add_bag")</script>');
  const empty = await cli(['lint', old]);
  assert.equal(empty.code, 1);
  assert.match(empty.stdout, /warning\[obsolete-api\].*navigator\.modelContext.*\n +--> http.*:\d+:15\n/);
  assert.match(empty.stderr, /^error: /);

  const file = path.join(folderOf({ 'tools.json': TOOLS }), 'tools.json');
  const { code, problems, findings } = await report(['lint', `${site.origin}/absent`, file]);
  assert.deepEqual([code, problems.length, findings.length], [2, 1, 4]);
  assert.match(problems[0].reason, /status 404/);
});

test('a tool list gets lines, levels and exceptions, and its text stays text', async () => {
  const cwd = folderOf({
    'tools.json': TOOLS,
    'none.json': '[]',
    'app.ts': 'export {}',
    'ci/webmcp-inspector.toml': '[rules]\nschema-invalid = "warning"\n[[exceptions]]\nrule = "name-duplicate"\ntool = "add_*"\nreason = "Two pages"\n',
    'ci/deep/.keep': '',
    'typo.toml': '[rules]\nschema-invald = "off"\n',
  });
  const { code, stdout } = await cli(['lint', 'tools.json'], { cwd });
  assert.equal(code, 1);
  assert.match(stdout, /error\[schema-invalid\]: `objekt` is not a JSON Schema type\.\n +--> tools\.json:19:17\n.*\n +help: Write `object`\./);
  assert.match(stdout, /other: tools\.json:16:15\n[^]*Checked 3 tools: 2 errors, 2 warnings\./);
  const markdown = (await cli(['lint', 'tools.json', '--format', 'markdown'], { cwd })).stdout;
  assert.ok(!(stdout + markdown).includes('\u001b') && !markdown.replaceAll(/`[^`]*`/g, '').includes('<img'));

  const below = { cwd: path.join(cwd, 'ci/deep') };
  const relaxed = await report(['lint', '../../tools.json'], below);
  assert.deepEqual([relaxed.code, relaxed.summary], [0, { errors: 0, warnings: 3, notes: 0 }]);
  assert.equal((await cli(['lint', '../../tools.json', '--deny', 'warnings'], below)).code, 1);
  assert.equal((await cli(['lint', 'none.json'], { cwd })).code, 1);
  assert.match((await cli(['lint', 'app.ts'], { cwd })).stderr, /app\.ts is source code.*`scan`/);
  const typo = await cli(['lint', 'tools.json', '--config', 'typo.toml'], { cwd });
  assert.equal(typo.code, 2);
  assert.match(typo.stderr, /line 2[^]*did you mean `schema-invalid`/);
});

test('SARIF fits its schema', async () => {
  const metadata = execFileSync('cargo', ['metadata', '--format-version=1', '--locked', '--filter-platform=host-tuple'], { cwd: ROOT, maxBuffer: 1 << 28 });
  const crate = JSON.parse(metadata).packages.find(({ name }) => name === 'serde-sarif');
  const schema = JSON.parse(readFileSync(path.join(crate.manifest_path, '../src/schema.json'), 'utf8'));
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

  const cwd = folderOf({ 'my tools [1].json': TOOLS });
  const page = `${site.origin}/playground/mistakes.html?a[]={b}`;
  const sarif = JSON.parse((await cli(['lint', 'my tools [1].json', page, 'absent.json', '--format', 'sarif'], { cwd })).stdout);
  assert.ok(validate(sarif), JSON.stringify(validate.errors));
  const [{ results, invocations }] = sarif.runs;
  assert.deepEqual(results[2].locations[0].physicalLocation, {
    artifactLocation: { uri: 'my%20tools%20%5B1%5D.json' },
    region: { startLine: 19, startColumn: 17 },
  });
  assert.ok(results.length > 20 && !invocations[0].executionSuccessful);
});

test('probe calls only what it may, and its trace can be linted', async () => {
  const called = [];
  site.file('/called', (request, response) => response.end(String(called.push(request.url.split('?')[1]))));
  const url = site.page(`<script>
    const inputSchema = { type: 'object', properties: { code: { type: 'string', description: 'Three letters' } }, required: ['code'] };
    const add = (name, annotations) => tool(name, { inputSchema, annotations, execute: () => fetch('/called?' + name).then(() => {}) });
    add('get_airport', { readOnlyHint: true }); add('add_bag'); add('pay_fare', { readOnlyHint: true, consequentialHint: true });
  </script>`);
  const refused = await cli(['probe', url, '--tool', 'pay_fare']);
  assert.deepEqual([refused.code, /--allow-consequential/.test(refused.stderr)], [2, true]);
  assert.match((await cli(['probe', url, '--tool', 'add_bag', '--dry-run'])).stdout, /add_bag\n +a valid sample: .*\n +`code` missing: \{\}/);
  assert.deepEqual(called, []);

  const trace = path.join(scratch(), 'probes.json');
  const { findings, probes } = await report(['probe', url, '--trace', trace]);
  assert.deepEqual([new Set(called), probes.length], [new Set(['get_airport']), called.length]);
  assert.deepEqual(grave(findings), ['invalid-input-accepted', 'result-unusable']);
  assert.ok(grave((await report(['lint', trace])).findings).includes('result-unusable'));
});

test('probe takes a sentence that names the parameter for a complaint, and does not pass a call that never ran', async () => {
  const url = site.page(`<form toolname="find_fares" tooldescription="Finds fares."><input name="to"></form><script>
    const inputSchema = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
    tool('asks', { inputSchema, execute: ({ city }) => (typeof city === 'string' ? 'Sonnig' : 'Bitte city als Text angeben') });
    tool('swallows', { inputSchema, execute: ({ city }) => 'Sunny in the city of ' + city });
  </script>`);
  const { code, findings, problems } = await report(['probe', url, '--tool=asks', '--tool=swallows', '--tool=find_fares']);
  assert.deepEqual([code, findings.map(({ rule, tool }) => `${rule} ${tool}`)], [1, ['invalid-input-accepted swallows']]);
  assert.match(problems[0].reason, /find_fares ended early: the browser refused/);
});

test('no report repeats a secret', async () => {
  const url = site.page(`<form action="/join?access_token=staple-in-the-form"><input name="email"></form><script type="module">
    let known;
    await tool('sign_in', { execute: ({ password }) => (known = password, 'Welcome') });
    await tool('add_bag', { execute() { throw new Error('No session for ' + known) } });
    await callTool('sign_in', { password: 'correct-horse' + '-battery' });
    await callTool('add_bag', {}).catch(() => {});
  </script>`);
  const { stdout, stderr, findings } = await report(['lint', `${url}?access_token=staple-in-the-url`]);
  assert.match(findings.find(({ rule }) => rule === 'error-hidden').message, /No session for/);
  assert.doesNotMatch(stdout + stderr, /horse|staple/);
});

test('scan takes stock of a tree, without what is ignored', async () => {
  const obsolete = 'navigator.modelContext.provideContext({ tools });';
  const cwd = folderOf({
    '.gitignore': 'dist\n',
    'dist/app.js': obsolete,
    'node_modules/a/index.js': obsolete,
    'src/Form.vue': '<template>\n  <form toolname="find_fares" /></template>',
    'src/new.ts': 'const mc = document.modelContext || navigator.modelContext;\nmc.registerTool({ name: "add_bag" });\nmc.unregisterTool?.("add_bag");',
    'src/old.js': Buffer.from(`\ufeff// One\r\n${obsolete}`, 'utf16le'),
  });
  const { code, uses, findings } = await report(['scan', '.'], { cwd });
  assert.deepEqual(
    uses.map(({ file, line, kind, name }) => `${file.replace('\\', '/')}:${line} ${kind} ${name}`),
    ['src/Form.vue:2 form find_fares', 'src/new.ts:2 register-tool add_bag', 'src/old.js:2 provide-context null'],
  );
  assert.deepEqual([code, grave(findings)], [0, ['obsolete-api']]);
  assert.equal((await cli(['scan', '--deny', 'warnings'], { cwd })).code, 1);
  assert.equal((await cli(['scan', 'absent'], { cwd })).code, 2);
});
