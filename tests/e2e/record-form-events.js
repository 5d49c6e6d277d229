// Records what the capture scripts say of form calls in a browser that cannot load extensions.
// Usage: node tests/e2e/record-form-events.js BROWSER > tests/fixtures/form-events/VERSION.txt

import { readFileSync } from 'node:fs';
import path from 'node:path';
import puppeteer from 'puppeteer-core';
import { eventually, extensionFolder, startSite } from './support/index.js';

const FIELDS = '<input name="city" required><input name="nights" type="number"><select name="room"><option>single<option>double</select><button>Go</button>';
const RESPOND = `event.preventDefault(); event.respondWith(Promise.resolve('booked'))`;
/** Each form's name, its attributes, the call's input, and what the page does once it waits. */
const CASES = [
  ['completes', `toolautosubmit onsubmit="${RESPOND}"`, { city: 'Oslo' }],
  ['rejects', `toolautosubmit onsubmit="event.preventDefault(); event.respondWith(Promise.reject(new Error('Full')))"`, { city: 'Oslo' }],
  ['only_prevents', 'toolautosubmit onsubmit="event.preventDefault()"', { city: 'Oslo' }],
  ['lacks_field', 'toolautosubmit', { nights: 2 }],
  ['unknown_key', 'toolautosubmit', { city: 'Oslo', pets: 1 }],
  ['bad_values', '', { city: 'Oslo', nights: 'two', room: 'suite' }],
  ['submitted_invalid', '', { nights: 2 }, 'form.requestSubmit()'],
  ['reset', '', { city: 'Oslo' }, 'form.reset()'],
  ['removed', '', { city: 'Oslo' }, 'form.remove()'],
];
/** Stands in for the link's end of a port. */
const PORT = `
  var lines = [];
  var toRelay;
  const port = {
    postMessage(batch) { lines.push(batch); queueMicrotask(() => toRelay({ ack: 1 })); },
    onMessage: { addListener: (listener) => (toRelay = listener) },
    onDisconnect: { addListener() {} },
  };
  var knocked = true;
  var chrome = { dom: { openOrClosedShadowRoot: () => null }, runtime: { onConnect: { addListener: (listener) => listener(port) } } };`;

const site = await startSite();
const url = site.page(CASES.map(([name, attributes]) => `<form toolname="${name}" tooldescription="Books." ${attributes}>${FIELDS}</form>`).join(''));
const browser = await puppeteer.launch({ executablePath: process.argv[2], headless: 'shell', args: ['--no-sandbox', '--enable-features=WebMCP'] });
const page = await browser.newPage();
const session = await page.createCDPSession();
let contextId;
session.on('Runtime.executionContextCreated', ({ context }) => context.name === 'relay' && (contextId = context.id));
await Promise.all([session.send('Page.enable'), session.send('Runtime.enable')]);
const folder = await extensionFolder();
const script = (name) => readFileSync(path.join(folder, `extension/generated/${name}.js`), 'utf8');
await session.send('Page.addScriptToEvaluateOnNewDocument', { source: PORT + script('relay'), worldName: 'relay' });
await session.send('Page.addScriptToEvaluateOnNewDocument', { source: script('hook') });
await page.goto(url);

const inRelay = async (expression) => (await session.send('Runtime.evaluate', { expression, contextId, returnByValue: true })).result.value;
const fromLink = (event) => inRelay(`lines.push('l[' + Date.now() + ',' + ${JSON.stringify(JSON.stringify(event))} + ']')`);
const heard = (text) => eventually(async () => (await inRelay('lines.join()')).includes(text));
await fromLink({ document: { key: 'page', frame: 0, url, how: 'load' } });
await inRelay(`lines.push('@page'), toRelay({ watch: { key: 'page' } })`);
await heard('"loaded"');
for (const [request, [name, , input, act]] of CASES.entries()) {
  const run = { document: 'page', request, name, input: JSON.stringify(input), caller: 'you', registry: 'native' };
  await fromLink({ sent: run });
  await inRelay(`toRelay(${JSON.stringify({ run })})`);
  if (act) await heard(`"activated":{"name":"${name}"`).then(() => page.evaluate(`{ const form = document.querySelector('[toolname=${name}]'); ${act} }`));
  await heard(`"settled":{"request":${request},`);
}
console.log(await inRelay(`lines.join('\\n')`));
await browser.close();
site.close();
