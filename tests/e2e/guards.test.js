// What must not happen unasked: a form that posts is not submitted, and a later release's records are not replaced.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cli, settles, suite } from './support/index.js';

const lab = suite();

const form = (action) => `<form toolname="donate" tooldescription="Gives money to a charity." method="post" action="${action}">
  <label>Sum <input name="sum" type="number"></label><button>Give</button></form>`;

/** A path that counts what is posted to it. */
function till(pathname) {
  const posts = [];
  lab.site.file(pathname, (request, response) => {
    posts.push(request.method);
    response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Thanks</title>');
  });
  return posts;
}

test('choosing to submit forms while a replay waits on one that posts asks first', async (t) => {
  const posts = till('/ticked');
  const { page, panel } = await lab.inspect(t, form('/ticked'));
  await panel.run('donate', { sum: 5 });
  await page.waitForSelector('form:tool-form-active');
  await Promise.all([page.waitForNavigation(), page.evaluate(() => document.querySelector('button').click())]);
  await panel.finished(1);
  await panel.view('replay');
  await panel.click('plan-log');

  for (const answer of ['decline', 'confirm']) {
    await panel.click(answer === 'decline' ? 'replay-run' : 'plan-row');
    await panel.shows('replay-waiting', 'donate');
    await panel.click('submit-forms');
    await panel.element('confirm');
    assert.deepEqual(posts, ['POST']);
    await panel.click(answer);
  }
  await panel.shows('replay-status', /^Finished: 1 passed$/);
  assert.deepEqual(posts, ['POST', 'POST']);
});

test('a probe leaves a page no time to submit a waiting form itself', async () => {
  const posts = till('/eager');
  const url = lab.site.page(`${form('/eager')}<script>
    let timer;
    document.modelContext.addEventListener('toolactivated', () => (timer = setTimeout(() => document.forms[0].requestSubmit(), 700)));
    document.modelContext.addEventListener('toolcancel', () => clearTimeout(timer));
  </script>`);
  const probed = await cli(['probe', url, '--tool', 'donate']);
  assert.match(probed.stderr, /its form waits for a person/);
  assert.deepEqual([probed.code, posts], [1, []]);
});

test("a later release's dismissals and agent settings are left as they are", async (t) => {
  const { page, panel } = await lab.inspect(t, '');
  const later = JSON.stringify({ version: 2, shape: 'new' });
  const keys = [`dismissed/${lab.site.otherOrigin}`, 'agent/settings'];
  for (const key of keys) await panel.store(key, later);

  await page.goto(lab.site.page(`<script>tool('blank', { description: ' ' })</script>`).replace(lab.site.origin, lab.site.otherOrigin));
  await panel.view('findings');
  const refuses = async (what, act) => {
    await panel.shows('notice', /a later release stored it/);
    await panel.click('[data-testid="notice"] button');
    await act();
    await panel.shows('notice', new RegExp(`${what}.*a later release stored it`));
    await panel.click('[data-testid="notice"] button');
  };
  await refuses('dismissed findings', async () => {
    await panel.click('finding');
    await panel.click('dismiss');
  });
  await panel.view('agent');
  await refuses('could not be saved', () => panel.click('agent-debugging'));
  await settles(async () => assert.deepEqual((await panel.stored()).filter((text) => text === later), [later, later]));
});
