import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cli, outsideAgent, suite } from './support/index.js';

const lab = suite();
const ATTEMPT = `<script>tool('inner').catch(() => {})</script>`;
const list = async (url) => JSON.parse((await cli(['list', url, '--format', 'json'])).stdout);

/** A page that has a frame, which has a frame. Each level is on the other origin than the one before. */
function serve(levels) {
  const { site } = lab;
  return levels.reduceRight((inner, { allow, policy }, depth) => {
    const frame = `<iframe id="f${depth}" ${allow ? `allow="${allow}"` : ''} src="${inner}"></iframe>`;
    const url = site.page(inner ? frame : ATTEMPT, { path: `/level-${depth}`, headers: policy && { 'permissions-policy': policy } });
    return depth % 2 ? url.replace(site.origin, site.otherOrigin) : url;
  }, '');
}

for (const [name, levels] of Object.entries({
  'an outer frame without allow': [{ allow: 'camera' }, { allow: 'tools' }, {}],
  'two frames without allow': [{}, {}, {}],
  "allow=\"tools 'none'\"": [{ allow: "tools 'none'; camera" }, {}],
  'a header of the frame itself': [{ allow: 'tools' }, { policy: 'tools=()' }],
  "a parent's header, and no allow": [{ policy: 'tools=(self)' }, {}],
})) {
  test(`the fix for ${name}, applied, registers the tool`, async () => {
    const [{ fix }] = (await list(serve(levels))).notRegistered;
    const mended = structuredClone(levels);
    for (const [, allow, depth] of fix.matchAll(/Set allow="(.*?)" on iframe#f(\d)/g)) mended[depth].allow = allow;
    for (const [, depth, policy] of fix.matchAll(/level-(\d) send Permissions-Policy: (tools=\(.*?\))/g)) mended[depth].policy = policy;
    assert.deepEqual((await list(serve(mended))).tools.map((tool) => tool.name), ['inner'], fix);
    assert.equal(/camera/.test(fix), /camera/.test(levels[0].allow));
  });
}

test('a row leads to the iframe to edit, or to the first registration', async (t) => {
  const { site } = lab;
  const frame = (id, origin, allow) => `<iframe id="${id}" allow="${allow}" src="${site.page(ATTEMPT).replace(site.origin, origin)}"></iframe>`;
  const { panel } = await lab.inspect(t, `<script>\ndocument.modelContext.registerTool({ name: 'twin', description: 'd', execute() {} });\ntool('twin').catch(() => {})</script>${frame('barred', site.otherOrigin, '')}${frame('plain', site.insecureOrigin, 'tools')}`);
  await panel.click('not-registered', 'does not allow');
  await panel.shows('element-link', 'iframe#barred');
  await panel.click('not-registered', 'not a secure context');
  await panel.shows('refusal', /iframe#plain.*Serve http:\/\/insecure\.test:\d+ over HTTPS/);
  await panel.click('not-registered', 'twin');
  await panel.shows('first-registration', /page-\d+:7$/);
  await panel.view('log');
  await panel.click('entry', 'refused inner');
  await panel.shows('detail', 'Set allow="tools" on iframe#barred');
});

test("the advice for a frame does not print a token from the frame's address", async () => {
  const inner = lab.site.page(ATTEMPT).replace(lab.site.origin, lab.site.otherOrigin);
  const { stderr } = await cli(['call', lab.site.page(`<iframe src="${inner}?access_token=Zk3v9Qw81LmPx7Rt"></iframe>`), 'inner']);
  assert.match(stderr, /Set allow="tools" on iframe\[src=/);
  assert.doesNotMatch(stderr, /Zk3v9Qw81LmPx7Rt/);
});

/** A wrapper as the React hooks have it: it aborts when it is refused, and when its component goes. */
const COMPONENT = `<script>
  const mount = (name, description) => {
    const lifetime = new AbortController();
    tool(name, { description }, { signal: lifetime.signal }).catch(() => lifetime.abort());
    return () => lifetime.abort();
  };
</script>`;

test('a refusal goes when a hot reload mends it, or when the user leaves its route', async (t) => {
  lab.site.file('/Shelf.js', `unmount(); unmount = mount('shelf', 'Lists the books on the shelf, by ' + import.meta.url.slice(-1) + ' at a time.');`);
  const { page, panel } = await lab.inspect(t, `${COMPONENT}<script>var unmount = mount('shelf', ''); mount('loans', ''); tool('no good', {}, { signal: new AbortController().signal }).catch(() => {})</script>`);
  await panel.lists(['shelf', 'loans', 'no good'], 'not-registered');
  for (const round of [1, 2]) {
    await page.evaluate((time) => import(`/Shelf.js?t=${time}`), 1_800_000_000_000 + round);
    await panel.shows('tool', `by ${round} at a time`);
  }
  await panel.lists(['loans', 'no good'], 'not-registered');
  await page.evaluate(() => history.pushState(null, '', '/elsewhere'));
  await panel.lists(['no good'], 'not-registered');
  await panel.view('findings');
  await panel.shows('.view', /^(?!.*loans).*name-invalid/);
  assert.doesNotMatch(await panel.text('.view'), /definition-changed/);
});

test('a tool that the page removed is said to be, with the line that did it', async (t) => {
  const url = lab.site.page(`${COMPONENT}<script>
    const unmount = mount('hours', 'Gives the opening hours.');
    setTimeout(unmount, 100);
    // Strict mode's first registration, whose rejection nobody catches.
    const first = new AbortController();
    tool('twice', {}, { signal: first.signal });
    first.abort();
  </script>`);
  const { stderr } = await cli(['call', url, 'hours']);
  assert.match(stderr, /hours was registered, and then removed at page-\d+:10\./);
  assert.doesNotMatch(stderr, /A part of the page failed/);
  const { panel } = await lab.inspectUrl(t, url);
  await panel.shows('no-tools', /removed its tools hours was registered.*page-\d+:10$/);
});

test("a frame's tool stays chosen when its query changes, and a form that already waits can be cancelled", async () => {
  const inner = lab.site.page(`<script>tool('inner')</script>`);
  const page = await lab.chrome.open(lab.site.page(`<form toolname="ask" tooldescription="Asks."><input name="q"><button>Ask</button></form>
    <iframe></iframe><script>document.querySelector('iframe').src = '${inner}?at=' + Math.random()</script>`));
  // Until then, a new document holds its events for an inspector that may be opening.
  await page.waitForFunction(() => performance.now() > 4000);
  await (await outsideAgent(page)).start('ask', { q: 'Open on Sunday?' });
  await page.waitForSelector('form:tool-form-active');
  const panel = await (await lab.chrome.openDevTools(page)).show();
  await panel.openCall('Open on Sunday?');
  await panel.click('cancel');
  await panel.shows('[data-kind="call"]', 'Cancelled');

  await panel.choose('inner');
  await page.reload();
  await panel.click('run');
  await panel.shows('result', /^Completed/);
  await page.close();
});
