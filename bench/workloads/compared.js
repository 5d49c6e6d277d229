// Work that Chrome's pane or the bare API does too. Each method is named after a subject, or is `shown` for
// both inspectors, and gives milliseconds by row.

import { setTimeout as sleep } from 'node:timers/promises';
import { number } from '../report.js';

const REPEATS = 5;

async function repeated(action, times = REPEATS) {
  const results = [];
  for (let turn = 1; turn <= times; turn++) results.push(await action(turn));
  return results;
}

const select = (view, name) =>
  view.run((wanted) => {
    const row = ui.tools().find((other) => ui.nameOf(other) === wanted);
    return watch.between(() => row.click(), ui.run);
  }, name);

const runEcho = (view, turn) =>
  view.run((words) => watch.between(() => ui.run().click(), () => watch.shows(ui.result(), words)), `answer-${turn}.`);

const showing = (tools) => ({
  name: `Show the panel, ${number(tools)} tools`,
  shown: async (lab) => (await lab.inspect({ tools })).shownIn,
});

const newTool = (tools) => ({
  name: `A new tool appears among ${number(tools)}`,
  async shown(lab) {
    const { page, view } = await lab.inspect({ tools });
    return repeated(async (turn) => {
      // The name sorts first, so that its row is in view.
      const name = `added_${turn}`;
      await sleep(100);
      const [end, start] = await Promise.all([
        view.run((wanted) => watch.painted(() => ui.tools().some((row) => ui.nameOf(row) === wanted)), name),
        page.run((added) => {
          const before = watch.now();
          site.add(added, () => '');
          return before;
        }, name),
      ]);
      return end - start;
    });
  },
});

const result = (name, bytes, times) => ({
  name,
  async shown(lab) {
    const { view } = await lab.inspect({ tools: 10, bytes });
    await select(view, 'echo');
    // The first run also opens the result's part of the window.
    await runEcho(view, 1);
    await view.run(() => watch.listenForStalls());
    const ms = await repeated((turn) => runEcho(view, turn + 1), times);
    return bytes ? { '': ms, 'longest stall': await view.run(() => watch.longestStall()) } : ms;
  },
  async raw(lab) {
    const page = await lab.openPage({ tools: 10, bytes });
    return repeated(() => page.run(() => site.callEcho(1)), times);
  },
});

const CALLERS = {
  'the page': (page, calls) => page.run((count) => site.callEcho(count), calls),
  async 'an agent'({ session }, calls) {
    await session.send('WebMCP.enable');
    const frameId = (await session.send('Page.getFrameTree')).frameTree.frame.id;
    let left = calls;
    const answered = new Promise((resolve) => session.on('WebMCP.toolResponded', () => --left || resolve()));
    const invoke = (_, i) => session.send('WebMCP.invokeTool', { frameId, toolName: 'echo', input: { text: `call ${i}.` } });
    await Promise.all([answered, ...Array.from({ length: calls }, invoke)]);
  },
};

const burst = (calls, caller) => ({
  name: `${number(calls)} calls by ${caller}, last one shown`,
  async shown(lab) {
    const { page, view } = await lab.inspect({ tools: 10 });
    // Chrome's pane has its calls beside the tools, and ours under Log. Either is on screen before the clock starts.
    await view.run(() => watch.between(() => ui.one?.('tab-log').click(), () => true));
    await sleep(200);
    const start = await view.run(() => {
      watch.listenForStalls();
      return watch.now();
    });
    await CALLERS[caller](page, calls);
    const end = await view.run((count) => watch.painted(() => ui.finished() >= count), calls);
    return { '': end - start, 'longest stall': await view.run(() => watch.longestStall()) };
  },
  async raw(lab) {
    const page = await lab.openPage({ tools: 10 });
    const start = performance.now();
    await CALLERS[caller](page, calls);
    return performance.now() - start;
  },
});

const withDevToolsClosed = (name, measure) => ({ name: `DevTools closed: ${name}`, raw: measure, ours: measure });

export const compared = (size) => [
  showing(10),
  showing(size(1000)),
  newTool(size(1000)),
  result('Run to result', 0, REPEATS),
  burst(size(1000), 'the page'),
  burst(size(1000), 'an agent'),
  burst(size(10_000), 'the page'),
  result(`A ${size(10e6) / 1e6} MB result shown`, size(10e6), 1),
  withDevToolsClosed('load a page of 20 frames', async (lab) => {
    const page = await lab.openPage({}, '/text');
    return repeated(async (turn) => {
      await page.goTo(lab.site.url({ frames: 20, turn }, '/text'));
      return page.run(() => performance.getEntriesByType('navigation')[0].domComplete);
    });
  }),
  withDevToolsClosed(`register ${number(size(1000))} tools`, async (lab) => {
    const page = await lab.openPage();
    return page.run(async (count) => {
      const start = performance.now();
      await site.addTools(count);
      return performance.now() - start;
    }, size(1000));
  }),
];
