import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { cli, outsideAgent, ROOT, scratch, settles, suite } from './support/index.js';

const lab = suite();

const UNDESCRIBED = `{ description: 'Adds hold luggage.', inputSchema: { type: 'object', properties: { kg: { type: 'integer' } } } }`;

const lists = (panel, rules) => settles(async () => assert.deepEqual(await panel.all('finding', (row) => row.dataset.rule), rules));
const row = (rule) => `[data-testid="finding"][data-rule="${rule}"]`;

async function isAccessible(panel) {
  await panel.frame.evaluate(readFileSync(path.join(ROOT, 'node_modules/axe-core/axe.min.js'), 'utf8'));
  const { violations } = await panel.frame.evaluate(() => globalThis.axe.run('.findings', { runOnly: ['wcag2a', 'wcag2aa'] }));
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
}

test('findings follow the page, are counted, and lead to their place', async (t) => {
  const { page, panel } = await lab.inspect(t, `<form toolname="join_club"><label>Email <input name="email"></label><button>Join</button></form>
    <script>tool('add_bag', ${UNDESCRIBED}); tool('add_meal', { description: ' ' }); tool('add_pet', { description: undefined }).catch(() => {})</script>`);
  await panel.shows('findings-count', /^3\s*1$/);
  await panel.shows('[data-name="add_bag"] [data-testid="tool-marker"]', '1');
  await panel.choose('add_bag');
  await panel.shows('finding-line', 'Parameter kg has no description.');
  await panel.shows('cost', 'Costs an agent 81 characters');

  await panel.click('how-to-fix');
  await panel.shows('finding-detail', /\/inputSchema\/properties\/kg.*page-0:\d+ How to fix it/);
  const missing = 'tool-description-missing';
  await lists(panel, [missing, missing, missing, 'parameter-description-missing']);
  await isAccessible(panel);
  await panel.click('finding', 'The form has no tooldescription');
  await panel.shows('fix', '<form toolname="join_club" tooldescription="…">');
  await panel.shows('element-link', 'form');
  await panel.click('go-to-tool');
  await panel.shows('refusal', 'join_club');

  await page.evaluate(() => document.forms[0].setAttribute('tooldescription', 'Signs up for the newsletter.'));
  await (await outsideAgent(page)).call('add_bag', { kg: 'heavy' });
  await panel.view('findings');
  await (await panel.element('grouping')).select('rule');
  await panel.shows('finding-group', /^tool-description-missing 2 errors\nparameter-description-missing 1 warning\ninput-invalid 1 warning$/);
  await (await panel.element('.findings .list')).focus();
  await panel.press('End');
  await panel.shows('finding-detail', '/kg: Must be');
  await panel.click('go-to-call');
  await panel.shows('finding-line', "A call's input broke the schema");
});

test('a finding or a rule is dismissed for its origin, and can be brought back', async (t) => {
  const url = lab.site.page(`<script>tool('add_bag', ${UNDESCRIBED}); tool('a', { description: ' ' }); tool('b', { description: ' ' })</script>`);
  const [missing, parameter] = ['tool-description-missing', 'parameter-description-missing'];
  const { page, panel } = await lab.inspectUrl(t, url);
  await panel.view('findings');
  await panel.click(row(missing));
  await panel.click('dismiss');
  await lists(panel, [missing, parameter]);
  await panel.click(row(parameter));
  await panel.click('dismiss-rule');
  await lists(panel, [missing]);

  await page.goto(url.replace(lab.site.origin, lab.site.otherOrigin));
  await lists(panel, [missing, missing, parameter]);
  await page.goto(url);
  await lists(panel, [missing]);
  await panel.click('show-dismissed');
  await lists(panel, [missing, parameter]);
  for (const rule of [parameter, missing]) {
    await panel.click(row(rule));
    await panel.click('restore');
    await lists(panel, rule === parameter ? [missing] : [missing, missing, parameter]);
  }
});

test('probes show their plan, call only the chosen tools, and ask before a consequential one', async (t) => {
  const { page, panel } = await lab.inspect(t, `<script>
    var called = [];
    const inputSchema = { type: 'object', properties: { code: { type: 'string', description: 'Three letters' } }, required: ['code'] };
    const add = (name, annotations) => tool(name, { description: 'Does something at an airport: ' + name, inputSchema, annotations, execute: () => called.push(name) });
    add('get_airport', { readOnlyHint: true }); add('add_bag'); add('pay_fare', { consequentialHint: true });
  </script>`);
  const called = () => page.evaluate(() => [...new Set(globalThis.called)]);
  await panel.view('findings');
  await panel.click('tab-probes');
  await panel.shows('plan', /get_airport.*valid sample \{"code":.*code missing \{\}.*code wrongly typed/i);
  assert.deepEqual(await called(), []);
  await panel.click('run-probes', 'Probe 1 tool');
  await panel.shows('plan', 'It gave a plain success with code missing');
  assert.deepEqual(await called(), ['get_airport']);
  await isAccessible(panel);

  await panel.click('[data-name="pay_fare"] input');
  await panel.click('run-probes', 'Probe 2 tools');
  await panel.click('decline');
  assert.deepEqual(await called(), ['get_airport']);
  await panel.click('run-probes');
  await panel.click('confirm');
  await panel.shows('plan', /pay_fare.*plain success/);
  // Probing one tool again leaves the other's finding, and does not double its own.
  const calls = () => page.evaluate(() => globalThis.called.length);
  const before = await calls();
  await panel.click('[data-name="pay_fare"] input');
  await panel.click('run-probes', 'Probe 1 tool');
  await panel.finished(before + 3);
  await panel.element('run-probes');
  await panel.click('tab-all');
  await lists(panel, ['invalid-input-accepted', 'invalid-input-accepted']);
  await panel.finished(await calls());

  await page.goto(lab.site.page(`<script>tool('find_fares', { annotations: { readOnlyHint: true }, execute: () => new Promise(() => {}) })</script>`));
  await panel.click('tab-all');
  await panel.press('ArrowRight');
  await panel.shows('plan', 'find_fares');
  await panel.click('run-probes');
  await panel.click('stop-probes');
  await panel.shows('plan', 'It ended early: it was stopped.');
  await panel.shows('status', '1 cancelled');
});

test('a tool whose probe showed a fault in its result has not passed', async (t) => {
  const { panel } = await lab.inspect(t, `<script>tool('get_gate', { annotations: { readOnlyHint: true }, execute() {} })</script>`);
  await panel.view('findings');
  await panel.click('tab-probes');
  await panel.click('run-probes');
  await panel.shows('probe-tool', '1 finding');
});

test("a page's scripts are scanned when it has no tools, and on request", async (t) => {
  const old = lab.site.file('/old.js', '// Tools\nif (navigator.modelContext) navigator.modelContext.provideContext({ tools: [] });');
  const { page, panel } = await lab.inspect(t, `<script src="${old}"></script>`, { helpers: '' });
  await panel.shows('page-scan', /no longer has navigator\.modelContext.*old\.js:2/);

  await page.goto(lab.site.page(`<script>tool('add_bag', { description: 'Adds hold luggage.' }); addEventListener('toolcancel', () => {})</script>`));
  await panel.view('findings');
  await panel.shows('no-findings', 'No findings');
  await panel.click('tab-scripts');
  await panel.click('scan');
  await panel.shows('use', /registerTool\n.*listener toolcancel/);
  await isAccessible(panel);
  await panel.click('tab-all');
  await lists(panel, ['event-listener-misplaced']);
});

test('an imported trace has the findings of its pages and calls', async (t) => {
  const trace = path.join(scratch(), 'trace.json');
  await cli(['call', lab.site.page(`<script>tool('add_bag', { ...${UNDESCRIBED}, execute() {} })</script>`), 'add_bag', '--trace', trace]);
  const { panel } = await lab.inspect(t, `<script>tool('add_meal', { description: ' ' })</script>`);
  await panel.view('findings');
  await lists(panel, ['tool-description-missing']);
  await (await panel.frame.$('[data-testid="import-file"]')).uploadFile(trace);
  await panel.shows('not-live', 'trace.json');
  await panel.view('findings');
  await lists(panel, ['parameter-description-missing', 'result-unusable']);
  assert.deepEqual(await panel.all('tab-probes'), []);
  await panel.click('back-to-live');
  await lists(panel, ['tool-description-missing']);
});

test('a thousand tools with findings draw only the rows in view', async (t) => {
  const { panel } = await lab.inspect(t, `<script>for (let n = 0; n < 1000; n++) tool('add_' + n, { ...${UNDESCRIBED}, description: 'Adds bag ' + n })</script>`);
  await panel.view('findings');
  await panel.shows('show-warnings', '1000 warnings');
  assert.ok((await panel.all('finding')).length < 100);
  await panel.fill('finding-filter', 'add_999');
  await lists(panel, ['parameter-description-missing']);
});
