// The command line under test, and the files that the workloads read.

import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { definition } from './site.js';

export class Files {
  #scratch;
  #oneCall;

  constructor(scratch, binary, site) {
    this.#scratch = scratch;
    Object.assign(this, { binary, site });
  }

  path(name) {
    return path.join(this.#scratch, name);
  }

  /** Runs a verb, which must exit with 0. */
  run(args) {
    return promisify(execFile)(this.binary, args, { cwd: this.#scratch, maxBuffer: Infinity });
  }

  #write(name, contents) {
    mkdirSync(path.dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), typeof contents === 'string' ? contents : JSON.stringify(contents));
    return this.path(name);
  }

  toolList(tools) {
    return this.#write(`tools-${tools}.json`, { tools: Array.from({ length: tools }, (_, i) => definition(i)) });
  }

  /** A real trace of one call, with that call repeated under other inputs. */
  async trace(calls) {
    const file = this.path('one-call.json');
    await (this.#oneCall ??= this.run(['call', this.site.url({ plain: 1 }), 'echo', '{"text":"first"}', '--trace', file]));
    const trace = JSON.parse(readFileSync(file, 'utf8'));
    const [call] = trace.calls;
    trace.calls = Array.from({ length: calls }, (_, i) => {
      const value = { text: `call ${i}.` };
      return { ...call, at: call.at + i, input: value, result: value };
    });
    return this.#write(`trace-${calls}.json`, trace);
  }

  evals(cases) {
    const oneCase = (_, i) => ({
      messages: [{ role: 'user', type: 'message', content: `Say hi, number ${i}` }],
      expectedCall: [{ functionName: 'echo', arguments: { text: 'hi' } }],
    });
    return this.#write(`evals-${cases}.json`, Array.from({ length: cases }, oneCase));
  }

  /** Source files of 200 lines, of which one in twenty registers a tool. */
  sources(count) {
    const filler = Array.from({ length: 200 }, (_, i) => `export const total${i} = (rows) => rows.length + ${i};\n`).join('');
    for (let i = 0; i < count; i++) {
      const use = i % 20 ? '' : `document.modelContext.registerTool({ execute, ...${JSON.stringify(definition(i))} });\n`;
      this.#write(`sources-${count}/${i % 50}/${i}.js`, filler + use);
    }
    return this.path(`sources-${count}`);
  }
}
