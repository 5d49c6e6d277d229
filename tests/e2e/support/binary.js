import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '../../..');
export const BINARY = process.env.WEBMCP_INSPECTOR ?? path.join(process.env.CARGO_TARGET_DIR ?? path.join(ROOT, 'target'), 'debug/webmcp-inspector');

/** A folder that is removed when the test process ends. */
export function scratch() {
  const folder = mkdtempSync(path.join(tmpdir(), 'webmcp-test-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Runs the command line. A failing exit code is a result, not an error. */
export function cli(args, { env, ...options } = {}) {
  return new Promise((resolve) => {
    execFile(BINARY, args, { maxBuffer: 1 << 28, ...options, env: { ...process.env, ...env } }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}
