import { readFile } from 'node:fs/promises';
import http from 'node:http';
import path from 'node:path';
import { ROOT } from './binary.js';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };
const FOLDERS = { playground: 'assets/playground', npm: 'node_modules' };

/** Page script: `tool('a', {...})` registers a script tool that echoes its input. */
export const HELPERS = `<script>
  const tool = (name, members, options) => document.modelContext.registerTool({
    name, description: 'The ' + name + ' tool.', execute: (input) => input, ...members }, options);
  const callTool = async (name, input, options) =>
    document.modelContext.executeTool((await document.modelContext.getTools()).find((t) => t.name === name), input, options);
</script>`;

/**
 * A loopback server. `origin` and `otherOrigin` are two sites on it, and `insecureOrigin` is no secure context.
 * `/playground/` and `/npm/` serve those folders.
 */
export async function startSite() {
  const pages = new Map();
  const server = http.createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    const page = pages.get(pathname);
    if (typeof page === 'function') return page(request, response);
    const [, folder, ...rest] = pathname.replace(/\/$/, '/index.html').split('/');
    const file = FOLDERS[folder] && path.join(ROOT, FOLDERS[folder], ...rest);
    const body = page?.body ?? (file && (await readFile(file).catch(() => undefined)));
    const type = TYPES[path.extname(page ? pathname : (file ?? ''))] ?? 'text/html';
    response.writeHead(body === undefined ? 404 : 200, { 'content-type': `${type}; charset=utf-8`, ...page?.headers });
    response.end(body ?? 'Not found');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address();
  const origin = `http://localhost:${port}`;
  return {
    origin,
    otherOrigin: `http://127.0.0.1:${port}`,
    insecureOrigin: `http://insecure.test:${port}`,
    /** Serves HTML after the helpers, and gives its URL. Serving the same path again replaces it. */
    page(html, { path: pathname = `/page-${pages.size}`, headers, helpers = HELPERS } = {}) {
      pages.set(pathname, { body: `<!doctype html><title>Test</title><link rel="icon" href="data:,">${helpers}${html}`, headers });
      return origin + pathname;
    },
    /** Serves text as it is, or by a `(request, response)` handler. */
    file(pathname, body) {
      pages.set(pathname, typeof body === 'function' ? body : { body });
      return origin + pathname;
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
