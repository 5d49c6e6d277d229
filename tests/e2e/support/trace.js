import { writeFileSync } from 'node:fs';

/** Writes a trace as a person might, with nothing that is optional. Gives the file's path. */
export function writeTrace(file, url, calls, more = {}) {
  const tools = Object.fromEntries(calls.map(({ tool }) => [tool, { name: tool }]));
  const trace = { format: 'webmcp-inspector-trace', version: 1, started: '2027-01-31T09:30:00Z', pages: [{ url }], tools, ...more };
  trace.calls = calls.map((call) => ({ page: 0, input: {}, outcome: 'completed', ...call }));
  writeFileSync(file, JSON.stringify(trace));
  return file;
}
