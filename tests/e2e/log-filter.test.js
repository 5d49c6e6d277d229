import { test } from 'node:test';
import { outsideAgent, suite } from './support/index.js';

const lab = suite();

test('the Log names the frame of a call, and filters by caller and by what a row shows', async (t) => {
  const { site } = lab;
  const widget = site.page(`<script>tool('framed')</script>`, { path: '/widget' });
  const form = `<form toolname="leave" tooldescription="Leaves." toolautosubmit target="side" action="${site.page('', { path: '/thanks' })}"></form>`;
  const { page, panel } = await lab.inspect(t, `<script>tool('echo')</script>${form}<iframe src="${widget}"></iframe><iframe name="side"></iframe>`);
  await panel.run('framed');
  await panel.run('leave');
  await panel.shows('destination', '/thanks');
  await page.evaluate(() => callTool('echo', { title: 'the "Dune" saga' }));
  await (await outsideAgent(page)).call('echo', { n: 1 });
  await panel.finished(4);
  await panel.view('log');
  await panel.shows('call-frame', /^iframe · localhost:\d+\/widget$/);

  const showsOnly = (words) => panel.shows('[data-kind="call"]', new RegExp(`^[^\\n]*${words}[^\\n]*$`));
  for (const [typed, row] of [
    ['/thanks', 'leave you'],
    ['external', 'echo external'],
    ['"dune" saga', 'echo page'],
    ['/widget', 'framed iframe'],
  ]) {
    await panel.fill('log-filter', typed);
    await showsOnly(row);
  }
  await panel.fill('log-filter', '');
  await (await panel.element('caller-filter')).select('page');
  await showsOnly('echo page');
});
