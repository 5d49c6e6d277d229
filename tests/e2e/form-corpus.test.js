import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv';
import Ajv2020 from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { toolsPage } from './form-support.js';
import { launch, ROOT, startSite } from './support/index.js';

const CORPUS = process.env.WEBMCP_CORPUS ?? path.join(ROOT, '../shared/corpus');

/** Each tool's schema, under a name that starts with a number, as names repeat across files. */
function readCorpus() {
  const files = readdirSync(CORPUS).filter((file) => file.endsWith('.json'));
  const tools = files.flatMap((file) => JSON.parse(readFileSync(path.join(CORPUS, file), 'utf8')).tools);
  return Object.fromEntries(tools.map(({ name, inputSchema }, index) => [`t${1000 + index}_${name}`, inputSchema ?? null]));
}

const validators = new Map();
function ajvErrors(schema, input) {
  const isDraft7 = schema.$schema?.includes('draft-07') ?? false;
  const compile = (unicodeRegExp) => {
    const key = `${isDraft7} ${unicodeRegExp}`;
    const options = { strict: false, logger: false, validateSchema: false, unicodeRegExp };
    if (!validators.has(key)) validators.set(key, addFormats(new (isDraft7 ? Ajv : Ajv2020)(options)));
    return validators.get(key).compile(schema);
  };
  let validate;
  try {
    validate = compile(true);
  } catch {
    // A pattern such as `[\w-.]` is legal only without the `u` flag.
    validate = compile(false);
  }
  return validate(input) ? undefined : JSON.stringify(validate.errors);
}

/** Runs in the panel: opens each tool's form and fills a sample. Real clicks would take minutes. */
async function visit(names) {
  const find = (handle, more = '') => document.querySelector(`[data-testid="${handle}"]${more}`);
  const until = async (check) => {
    for (await Promise.resolve(); !check(); ) await new Promise(requestAnimationFrame);
    return check();
  };
  const seen = [];
  for (const name of names) {
    const row = await until(() => find('tool', `[data-name="${name}"]`));
    row.scrollIntoView({ block: 'start' });
    row.click();
    await until(() => find('tool-header')?.textContent.includes(name) && document.querySelector('.fields'));
    find('fill-sample').click();
    await Promise.resolve();
    const hasFields = Boolean(find('field'));
    find('tab-json').click();
    seen.push({ name, hasFields, sample: (await until(() => find('json'))).value });
  }
  return seen;
}

test('every real tool is listed, opens as a form and gets a sample that Ajv accepts', { skip: !existsSync(CORPUS) && 'no corpus' }, async (t) => {
  const schemas = readCorpus();
  const names = Object.keys(schemas);
  const [chrome, site] = await Promise.all([launch(), startSite()]);
  t.after(() => (site.close(), chrome.close()));
  const { panel, close } = await chrome.inspect(toolsPage(site, schemas));
  await panel.shows('tab-tools', String(names.length));

  const seen = await panel.frame.evaluate(visit, names);
  const faults = seen.flatMap(({ name, hasFields, sample }) => {
    const schema = schemas[name] ?? {};
    const lacksFields = !hasFields && Object.keys(schema.properties ?? {}).length > 0;
    const fault = lacksFields ? 'no fields' : ajvErrors(schema, JSON.parse(sample));
    return fault ? [`${name}: ${fault} in ${sample}`] : [];
  });
  assert.deepEqual(faults, []);
  await close();
});
