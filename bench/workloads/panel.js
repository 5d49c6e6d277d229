// What only our panel does, at a usual size and at ten times that: from the click or key to the painted result.

import { setTimeout as sleep } from 'node:timers/promises';
import { number } from '../report.js';

const IDLE_SECONDS = 3;

/** A panel whose Log is showing this many calls. */
async function withCalls(lab, calls) {
  const opened = await lab.inspect({ plain: 1 });
  await opened.view.run(() => ui.one('tab-log').click());
  await opened.page.run((count) => site.callEcho(count), calls);
  await opened.view.run((count) => watch.painted(() => ui.finished() >= count), calls);
  return opened;
}

/** Each call's input has its number, so these words leave one call. */
const filterLog = (view, calls) =>
  view.run(
    (words) => {
      const isFiltered = () => ui.all('entry').length > 0 && ui.all('entry').every((row) => row.textContent.includes(words));
      return watch.between(() => ui.type('log-filter', words), isFiltered);
    },
    `call ${calls >> 1}.`,
  );

/** Until the file is on disk. */
async function exportTrace({ cdp }, view, downloadPath) {
  await cdp.send('Browser.setDownloadBehavior', { behavior: 'allowAndName', downloadPath, eventsEnabled: true });
  const saved = new Promise((resolve) => cdp.on('Browser.downloadProgress', ({ state }) => state === 'completed' && resolve()));
  const start = performance.now();
  await view.run(() => ui.one('export-trace').click());
  await saved;
  return performance.now() - start;
}

async function importTrace(view, file, calls) {
  const { result } = await view.session.send('Runtime.evaluate', { expression: "ui.one('import-file')" });
  const start = await view.run(() => watch.now());
  await view.session.send('DOM.setFileInputFiles', { objectId: result.objectId, files: [file] });
  return (await view.run((count) => watch.painted(() => ui.finished() === count), calls)) - start;
}

export function panel(size, files) {
  const atTwoSizes = (name, usual, unit, ours, options) =>
    [size(usual), size(usual) * 10].map((amount) => ({ ...options, name: `${name} ${number(amount)} ${unit}`, ours: (lab) => ours(lab, amount) }));

  return [
    ...atTwoSizes('A form of', 50, 'fields', async (lab, fields) => {
      const { view } = await lab.inspect({ fields });
      return view.run(async (count) => {
        const row = ui.tools().find((other) => ui.nameOf(other) === 'form');
        const open = await watch.between(() => row.click(), () => ui.one('field')?.dataset.path === '/field_0');
        await watch.painted(() => ui.all('field').length >= count);
        return { open, keystroke: await watch.between(() => ui.type('field', 'a'), () => true) };
      }, fields);
    }),
    ...atTwoSizes('Filter and lint', 100, 'tools', async (lab, tools) => {
      const { view } = await lab.inspect({ tools: Math.max(tools, 2) });
      return view.run(async () => ({
        filter: await watch.between(() => ui.type('tool-filter', 'invoices'), () => ui.nameOf(ui.tools()[0]) === 'list_0'),
        'show Findings': await watch.between(() => ui.one('tab-findings').click(), () => ui.one('finding')),
      }));
    }),
    ...atTwoSizes('Register and lint', 100, 'tools', async (lab, tools) => {
      const { page, view } = await lab.inspect({ tools: 1 });
      await view.run(() => watch.listenForStalls());
      await page.run((count) => site.addTools(count).then(() => {}), tools);
      // Each has one finding.
      await view.run((count) => watch.painted(() => ui.one('tab-findings').textContent.replace(/\D/g, '') >= count), tools);
      return { 'longest stall': await view.run(() => watch.longestStall()) };
    }),
    ...atTwoSizes('Filter and export', 1000, 'calls', async (lab, calls) => {
      const { view } = await withCalls(lab, calls);
      await view.run(() => watch.listenForStalls());
      const exported = await exportTrace(lab, view, files.path('downloads'));
      const stall = await view.run(() => watch.longestStall());
      return { export: exported, 'longest stall of the export': stall, filter: await filterLog(view, calls) };
    }),
    ...atTwoSizes('Import', 1000, 'calls', async (lab, calls) => {
      const file = await files.trace(calls);
      return importTrace((await lab.inspect({ plain: 1 })).view, file, calls);
    }),
    ...atTwoSizes('Replay', 1000, 'calls', async (lab, calls) => {
      const file = await files.trace(calls);
      const { view } = await lab.inspect({ plain: 1 });
      await importTrace(view, file, calls);
      return view.run(async (passed) => {
        await watch.between(() => ui.one('tab-replay').click(), () => ui.one('replay-run'));
        return watch.between(() => ui.one('replay-run').click(), () => ui.one('replay-status').textContent === passed);
      }, `Finished: ${calls} passed`);
    }, { runs: 1, patience: 6 }),
    {
      name: `${number(size(100_000))} calls`,
      runs: 1,
      patience: 6,
      async ours(lab) {
        // In a new browser, so that the process holds nothing from earlier workloads.
        await lab.stop();
        await lab.start();
        const { view } = await withCalls(lab, size(100_000));
        const scroll = await view.run(() => {
          let list = ui.one('entry');
          while (list.parentElement && list.scrollHeight <= list.clientHeight + 100) list = list.parentElement;
          const before = ui.one('entry').textContent;
          return watch.between(() => (list.scrollTop = list.scrollHeight / 2), () => ui.one('entry').textContent !== before);
        });
        const filter = await filterLog(view, size(100_000));
        await view.session.send('HeapProfiler.collectGarbage');
        const memory = await lab.extensionMegabytes();
        await view.run(() => document.activeElement.blur());
        await sleep(1000);
        const cpu = await view.meterCpu();
        await sleep(IDLE_SECONDS * 1000);
        const idle = (await cpu()) / IDLE_SECONDS;
        return { scroll, filter, ...(memory && { "memory of the extension's process, MB": memory }), 'CPU time per idle second': idle };
      },
    },
  ];
}
