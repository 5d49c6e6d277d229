// Runs the workloads and prints their tables. scripts/bench builds first, and starts this.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { Files } from './files.js';
import { Lab } from './lab.js';
import { table } from './report.js';
import { serveSite } from './site.js';
import { ours, pane, raw } from './subjects.js';
import { compared } from './workloads/compared.js';
import { panel } from './workloads/panel.js';
import { verbs } from './workloads/verbs.js';

const USAGE = `Usage: scripts/bench [options]

  --only REGEX    Only the workloads whose name or table matches, such as "calls|lint"
  --runs N        Runs of each workload (3)
  --scale X       Multiplies the sizes; 0.01 checks that all of it works (1)
  --timeout S     Seconds after which a run counts as frozen (20)
  --binary PATH   Measures this build instead of making a release build`;

function readOptions() {
  const text = (fallback) => ({ type: 'string', default: fallback });
  const options = { only: text(''), runs: text('3'), scale: text('1'), timeout: text('20'), binary: text(''), help: { type: 'boolean' } };
  const { values } = parseArgs({ options });
  if (values.help) {
    console.log(USAGE);
    process.exit(0);
  }
  const [runs, scale, timeout] = [values.runs, values.scale, values.timeout].map(Number);
  if (!(runs >= 1 && scale > 0 && timeout > 0 && values.binary)) throw new Error(`An option is wrong or missing.\n${USAGE}`);
  return { only: new RegExp(values.only, 'i'), runs, scale, timeout, binary: path.resolve(values.binary) };
}

/** One run of one workload: its samples by row. */
async function measure(workload, lab, timeout) {
  const { name, show } = lab.subject;
  const method = workload[name] ?? (show && workload.shown);
  if (!method) return {};
  const seconds = timeout * (workload.patience ?? 1);
  let timer;
  try {
    if (!workload.needsNoBrowser) await lab.start();
    const frozen = new Promise((resolve) => (timer = setTimeout(resolve, seconds * 1000, `over ${seconds} s`)));
    const samples = await Promise.race([method(lab), frozen]);
    await (typeof samples === 'string' ? lab.stop() : lab.closeTabs());
    return samples.constructor === Object ? samples : { '': samples };
  } catch (error) {
    console.error(`  ${name}: ${error.message}`);
    await lab.stop();
    return { '': 'failed' };
  } finally {
    clearTimeout(timer);
  }
}

/** Subjects take turns, so that a busy moment of the machine hits them alike. One that froze is not tried again. */
async function measureAll(workloads, labs, { runs, timeout }) {
  const rows = new Map();
  for (const workload of workloads) {
    console.error(`[${Math.round(process.uptime())} s] ${workload.name}`);
    const able = new Set(labs);
    for (let run = 0; run < (workload.runs ?? runs); run++) {
      for (const lab of able) {
        for (const [detail, samples] of Object.entries(await measure(workload, lab, timeout))) {
          const name = detail ? `${workload.name}: ${detail}` : workload.name;
          if (!rows.has(name)) rows.set(name, {});
          (rows.get(name)[lab.subject.name] ??= []).push(...[samples].flat());
          if (typeof samples !== 'string') continue;
          able.delete(lab);
          if (lab.subject === ours) process.exitCode = 1;
        }
      }
    }
  }
  return rows;
}

async function main(options) {
  const scratch = mkdtempSync(path.join(os.tmpdir(), 'webmcp-bench-'));
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
  const site = await serveSite();
  const folder = path.join(scratch, 'extension');
  execFileSync(options.binary, ['unpack', folder], { stdio: 'pipe' });
  const files = new Files(scratch, options.binary, site);
  const size = (usual) => Math.max(1, Math.round(usual * options.scale));
  const tables = {
    "Beside Chrome's pane and the raw API": compared(size),
    'The panel': panel(size, files),
    'The command line': verbs(size, files),
  };

  let browser = '';
  for (const [title, all] of Object.entries(tables)) {
    const workloads = all.filter(({ name }) => options.only.test(name) || options.only.test(title));
    if (workloads.length === 0) continue;
    const labs = [ours, pane, raw].map((subject) => new Lab(subject, { site, folder }));
    const rows = await measureAll(workloads, labs, options);
    await Promise.all(labs.map((lab) => lab.stop()));
    browser ||= labs[0].version ? `${labs[0].version}, ` : '';
    console.log(`### ${title}\n\n${table(rows)}\n`);
  }
  const machine = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, load ${os.loadavg()[1].toFixed(1)}`;
  console.log(`Medians and ranges, in milliseconds unless a row says otherwise. ${browser}${machine}.`);
}

try {
  await main(readOptions());
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
// A run that froze may still hold a timer.
process.exit();
