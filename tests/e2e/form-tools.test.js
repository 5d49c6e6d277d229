import assert from 'node:assert/strict';
import { test } from 'node:test';
import { outsideAgent, suite } from './support/index.js';

const lab = suite();
const RESPOND = `onsubmit="event.preventDefault(); event.respondWith(Object.fromEntries(new FormData(this)))"`;
const form = (name, attributes, controls = '<input name="q">') =>
  `<form toolname="${name}" tooldescription="The ${name} form." ${attributes}>${controls}<button>Send</button></form>`;

test("shows the steps of an outside call, and rebuilds its input so that it replays", async (t) => {
  const controls = `<input type="hidden" name="csrf" value="token"><label>City <input name="action"></label><input type="number" name="nights">
    <input type="checkbox" name="pets"><select name="elements" multiple><option>a<option>b</select><input type="date" name="day">`;
  const { page, panel } = await lab.inspect(t, form('stay', `toolautosubmit ${RESPOND}`, controls));
  await panel.lists(['stay']);
  await (await outsideAgent(page)).call('stay', { action: 'Oslo', nights: 2, pets: true, elements: ['b'] });
  await panel.openCall('Completed');
  await panel.shows('input', /^\{ action: "Oslo", nights: 2, pets: true, elements: \[ "b" \] \}$/);
  await panel.shows('caveat', 'rebuilt');
  await panel.shows('returned', 'csrf: "token"');
  await panel.shows('steps', /filled action, elements, nights, pets.*submit with agentInvoked \(:tool-form-active on, :tool-submit-active on\).*respondWith/);
  await panel.shows('steps', 'toolactivated');
  await panel.click('replay');
  await panel.shows('[data-kind="call"]', /stay replay Completed/);
  await panel.finished(2);
});

test('a form without toolautosubmit waits, and ends by submit, cancel, reset or removal', async (t) => {
  const { page, panel } = await lab.inspect(t, form('ask', RESPOND));
  const waitThen = async (act, ending) => {
    await panel.run('ask', { q: 'hello' });
    await panel.shows('result', /^Waiting for submit/);
    await act();
    await panel.shows('result', ending);
  };
  await waitThen(() => page.evaluate(() => document.querySelector('button').click()), /^Completed.*"hello"/);
  await waitThen(() => panel.click('cancel'), /^Cancelled.*AbortError/);
  await waitThen(() => page.evaluate(() => document.forms[0].reset()), /^Cancelled.*cancelled by a form reset/);

  // The pane keeps your own result, until the log is cleared.
  await panel.view('log');
  await panel.click('clear');
  await panel.view('tools');
  const agent = await outsideAgent(page);
  const outside = await agent.start('ask', { q: 'outside' });
  await panel.shows('result', /^Waiting for submit/);
  await panel.click('cancel');
  await panel.shows('result', /^Cancelled.*cancelled by a form reset/);
  assert.match((await agent.response(outside)).errorText, /reset/);

  const cancelled = await agent.start('ask', { q: 'again' });
  await panel.shows('result', /^Waiting for submit/);
  await agent.cancel(cancelled);
  await panel.shows('result', /^Cancelled/);

  await agent.start('ask', { q: 'last' });
  await panel.shows('result', /^Waiting for submit/);
  await page.evaluate(() => document.forms[0].remove());
  await panel.shows('result', /^Cancelled.*form was removed/);
  await panel.finished(3);
});

test('a refused call leaves a waiting one alone, and an accepted one takes its place', async (t) => {
  const { page, panel } = await lab.inspect(t, form('ask', RESPOND));
  await panel.lists(['ask']);
  await panel.view('log');
  const agent = await outsideAgent(page);
  await agent.start('ask', { q: 'one' });
  await agent.start('ask', { q: 'two' });
  await agent.call('ask', { zz: 1 });
  await page.evaluate(() => document.querySelector('button').click());
  await panel.shows('[data-kind="call"]', /^.*Interrupted.*"one"\}\n.*Completed.*"two"\} → .*"two".*\n.*Refused.*not captured\)$/);
});

test('a form that posts itself asks first, however it comes to post', async (t) => {
  const { page, panel } = await lab.inspect(t, `<svg><form></form></svg>${form('pay', `toolautosubmit ${RESPOND}`)}`);
  await panel.shows('tool', 'pay form autosubmit');
  await page.evaluate(() => void (document.querySelector('button').formMethod = 'post'));
  await panel.shows('tool', 'pay consequential');
  await panel.run('pay');
  await panel.element('confirm');
  await panel.finished(0);
});

test("the browser's refusals are told from the page's failures", async (t) => {
  const { page, panel } = await lab.inspect(
    t,
    form('strict', `toolautosubmit ${RESPOND}`, '<input name="q" required>') +
      form('manual', RESPOND) +
      form('mute', 'toolautosubmit onsubmit="event.preventDefault()"') +
      form('rejects', `toolautosubmit onsubmit="event.preventDefault(); event.respondWith(Promise.reject(new Error('No seats')))"`),
  );
  const agent = await outsideAgent(page);
  let calls = 0;
  for (const [name, input, own, outside] of [
    ['strict', {}, /^Refused.*Form validation failed/, /^Refused.*inferred/],
    ['manual', { zz: 1 }, /^Refused.*no such parameter/, /^Refused.*inferred/],
    ['mute', {}, /^Refused.*preventDefault/, /^Refused.*inferred/],
    ['rejects', {}, /^Threw.*No seats/, /^Threw.*No seats/],
  ]) {
    await panel.run(name, input);
    await panel.shows('result', own);
    await agent.call(name, input);
    await panel.finished((calls += 2));
    await panel.openCall(name);
    await panel.shows('detail', outside);
  }
});

test('a submit that navigates ends with its destination and ld+json', async (t) => {
  const results = lab.site.page(`<script type="application/ld+json">{"@type":"Flight"}</script>`);
  const leaving = (name, target) => form(name, `toolautosubmit action="${results}" target="${target}"`);
  const { panel } = await lab.inspect(t, `${leaving('framed', 'side')}${leaving('new_tab', '_blank')}${leaving('same_tab', '')}<iframe name="side"></iframe>`);
  for (const name of ['framed', 'new_tab', 'same_tab']) {
    await panel.run(name, { q: name });
    await panel.shows('result', /^Completed/);
    await panel.shows('destination', `${results}?q=${name} { @type: "Flight" }`);
  }
});

test('forms in open and closed shadow roots count', async (t) => {
  const { page, panel } = await lab.inspect(t, '<div></div><p></p>');
  await panel.shows('no-tools', 'no tools');
  await page.evaluate(
    (open, closed) => {
      document.querySelector('div').attachShadow({ mode: 'open' }).innerHTML = open;
      document.querySelector('p').attachShadow({ mode: 'closed' }).innerHTML = closed;
    },
    `${form('open', `toolautosubmit ${RESPOND}`)}<form toolname="undescribed"></form>`,
    form('closed', `toolautosubmit ${RESPOND}`),
  );
  await panel.shows('tool', /^closed form autosubmit.*\nopen form autosubmit/);
  await panel.lists(['undescribed'], 'not-registered');
  const agent = await outsideAgent(page);
  for (const name of ['open', 'closed']) {
    await agent.call(name, { q: name });
    await panel.openCall(name);
    await panel.shows('detail', new RegExp(`^Completed.*q: "${name}".*q: "${name}".*submit with agentInvoked`));
  }
  await panel.finished(2);
});
