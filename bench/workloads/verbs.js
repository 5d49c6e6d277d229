// Each verb from its start to its exit, the browser's included, at a usual size and at ten times that.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { number } from '../report.js';

export function verbs(size, files) {
  const { site } = files;
  const verb = (name, makeArgs, time = (args) => files.run(args)) => {
    let args;
    return {
      name,
      needsNoBrowser: true,
      patience: 3,
      async ours() {
        args ??= await makeArgs();
        const start = performance.now();
        const { end = performance.now() } = await time(args);
        return end - start;
      },
    };
  };
  const atTwoSizes = (name, usual, unit, makeArgs, time) =>
    [size(usual), size(usual) * 10].map((amount) => verb(`${name}, ${number(amount)} ${unit}`, () => makeArgs(amount), time));

  /** `open` runs until it is ended, so the clock stops when it reports the panel. */
  async function untilOpened(args) {
    const child = spawn(files.binary, args, { stdio: ['ignore', 'ignore', 'pipe'] });
    const exited = once(child, 'exit');
    const [words] = await Promise.race([once(child.stderr, 'data'), exited]);
    const end = performance.now();
    child.kill('SIGINT');
    await exited;
    if (!String(words).startsWith('Opened')) throw new Error(String(words));
    return { end };
  }
  const headless = ['--browser-arg=--headless', '--browser-arg=--use-mock-keychain', '--browser-arg=--password-store=basic'];
  const model = ['--endpoint', `${site.origin}/v1`, '--model', 'scripted', '--runs', '1'];

  return [
    verb('`open`, until the panel opens', () => ['open', site.url(), '--profile', files.path('profile'), ...headless], untilOpened),
    verb('`unpack`', () => ['unpack', files.path('unpacked')]),
    ...atTwoSizes('`list`', 100, 'tools', (tools) => ['list', site.url({ tools })]),
    ...atTwoSizes('`call`', 100, 'kB result', (kB) => ['call', site.url({ bytes: kB * 1000 }), 'echo']),
    ...atTwoSizes('`lint` a page', 100, 'tools', (tools) => ['lint', site.url({ tools })]),
    ...atTwoSizes('`lint` a file', 500, 'tools', (tools) => ['lint', files.toolList(tools)]),
    ...atTwoSizes('`probe`', 10, 'tools', (tools) => ['probe', site.url({ tools })]),
    ...atTwoSizes('`scan`', 500, 'files', (count) => ['scan', files.sources(count)]),
    ...atTwoSizes('`replay`', 1000, 'calls', async (calls) => ['replay', await files.trace(calls)]),
    ...atTwoSizes('`export`', 1000, 'calls', async (calls) => ['export', await files.trace(calls), '--to', 'otlp']),
    ...atTwoSizes('`eval` with a scripted model', 2, 'cases', (cases) => ['eval', site.url(), files.evals(cases), ...model]),
  ];
}
