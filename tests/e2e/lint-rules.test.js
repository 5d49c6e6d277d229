// Runs both examples of every rule in docs/rules.md, each in a frame of its own.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { cli, ROOT, startSite } from './support/index.js';

const HELPERS = `<script>
  const execute = () => 'Done.';
  async function call(name, input) {
    const own = (await document.modelContext.getTools()).find((tool) => tool.name === name && tool.window === window);
    return own ? document.modelContext.executeTool(own, input).catch(() => {}) : call(name, input);
  }
</script>`;

const reference = readFileSync(path.join(ROOT, 'docs/rules.md'), 'utf8').replaceAll('\r\n', '\n');
const examples = reference.split('\n## ').slice(1).flatMap((group) =>
  group.split('\n### ').slice(1).flatMap((section) =>
    [...section.matchAll(/```(js|html)\n(.*?)\n```/gs)].map(([, language, code], index) => ({
      rule: section.split('\n')[0],
      bad: index === 0,
      probed: group.startsWith('From probes'),
      html: language === 'js' ? `<script type="module">${code}</script>` : code,
    })),
  ),
);

let site;
before(async () => {
  site = await startSite();
  for (const example of examples) example.url = site.page(example.html, { path: `/${example.rule}/${example.bad ? 'bad' : 'good'}`, helpers: HELPERS });
});
after(() => site.close());

const framed = (chosen) => site.page(chosen.map(({ url }) => `<iframe src="${url}"></iframe>`).join(''));

/** A bad example gives its rule's finding once. Neither example gives any other error or warning. */
async function check(chosen, args) {
  const { stdout, stderr } = await cli([...args, '--format', 'json']);
  const { findings, problems } = JSON.parse(stdout || assert.fail(stderr));
  assert.deepEqual(problems, []);
  const reported = ({ url, rule }) => {
    const own = findings.filter((finding) => (finding.document ?? finding.source.url) === url);
    return own.filter((finding) => finding.rule === rule || finding.severity !== 'note').map((finding) => finding.rule);
  };
  const table = (rules) => chosen.map((example) => `${example.rule} ${example.bad ? 'bad' : 'good'}: ${rules(example)}`);
  assert.deepEqual(table(reported), table(({ rule, bad }) => (bad ? [rule] : [])));
}

test('every rule has two examples', () => {
  assert.equal(examples.length, reference.match(/^\| \[/gm).length * 2);
});

test('the examples that lint finds behave as they say', async () => {
  // The first counts the tools of all frames together, and the polyfill in the second gathers them.
  // The third changes its form late, and a crowded page is slow to report that.
  const alone = examples.filter(({ rule }) => ['too-many-tools', 'annotation-dropped', 'form-schema-stale'].includes(rule));
  const rest = examples.filter((example) => !example.probed && !alone.includes(example));
  // Each registration makes every frame of a page list its tools again, so a page gets only a few.
  const pages = Array.from({ length: Math.ceil(rest.length / 12) }, (_, page) => framed(rest.slice(page * 12, page * 12 + 12)));
  await check([...alone, ...rest], ['lint', '--scripts', ...alone.map(({ url }) => url), ...pages]);
});

test('the examples that probes find behave as they say', async () => {
  const probed = examples.filter((example) => example.probed);
  await check(probed, ['probe', framed(probed)]);
});
