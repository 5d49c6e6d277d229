// One browser for one subject. Pages are driven over bare protocol sessions: the domains that Puppeteer
// enables for a Page would slow down what is measured.

import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import puppeteer from 'puppeteer-core';
import { createStopwatch } from './stopwatch.js';

/** DevTools goes on loading for a while after its first paint. */
const DEVTOOLS_REST_MS = 500;

class View {
  constructor(session, targetId) {
    Object.assign(this, { session, targetId });
  }

  /** Calls a function in the document. It sees only its arguments and the document's globals. */
  async run(action, ...args) {
    const expression = `(${action})(...${JSON.stringify(args)})`;
    const reply = await this.session.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
    if (reply.exceptionDetails) throw new Error(reply.exceptionDetails.exception?.description);
    return reply.result.value;
  }

  async loaded(prefix) {
    const isThere = (start) => location.href.startsWith(start) && document.readyState === 'complete';
    // Evaluating fails while one document replaces another.
    while (!(await this.run(isThere, prefix).catch((error) => (this.session.detached ? Promise.reject(error) : false)))) await sleep(2);
    await this.run(`() => void (globalThis.watch = (${createStopwatch})())`);
    return this;
  }

  async goTo(url) {
    await this.session.send('Page.navigate', { url });
    return this.loaded(url);
  }

  /** Gives a function that tells the main thread's CPU time since now, in milliseconds. */
  async meterCpu() {
    await this.session.send('Performance.enable', { timeDomain: 'threadTicks' });
    const read = async () => (await this.session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
    const start = await read();
    return async () => ((await read()) - start) * 1000;
  }
}

export class Lab {
  #browser;
  #opened = [];

  constructor(subject, { site, folder }) {
    Object.assign(this, { subject, site, folder });
  }

  async start() {
    if (this.#browser) return;
    this.#browser = await puppeteer.launch({
      executablePath: process.env.CHROME_PATH,
      pipe: true,
      enableExtensions: true,
      args: [
        '--enable-features=WebMCP,DevToolsWebMCPSupport',
        '--window-size=1600,1000',
        '--disable-component-update',
        ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      ],
    });
    this.cdp = await this.#browser.target().createCDPSession();
    this.version = await this.#browser.version();
    if (this.subject.hasExtension) this.extension = `chrome-extension://${await this.#browser.installExtension(this.folder)}`;
    // The first opening fills caches that a user's browser has long had.
    if (this.subject.show) await this.inspect({ tools: 1 });
    await this.closeTabs();
  }

  async #attach(targetId) {
    return new View(await this.cdp.connection().createSession({ targetId }), targetId);
  }

  async attachTo(url) {
    for (; ; await sleep(2)) {
      const { targetInfos } = await this.cdp.send('Target.getTargets');
      const target = targetInfos.find((info) => info.url.startsWith(url));
      if (target) return (await this.#attach(target.targetId)).loaded(url);
    }
  }

  /** Opens a generated page; site.js reads the query. */
  async openPage(query, path) {
    const url = this.site.url(query, path);
    const { targetId } = await this.cdp.send('Target.createTarget', { url });
    this.#opened.push(targetId);
    const page = await (await this.#attach(targetId)).loaded(url);
    await page.run(() => globalThis.site?.ready);
    return page;
  }

  /** Opens a page, then DevTools on its console, then the subject. `shownIn` is the time of that last step. */
  async inspect(query) {
    const page = await this.openPage(query);
    const { targetId } = await this.cdp.send('Target.openDevTools', { targetId: page.targetId, panelId: 'console' });
    this.#opened.push(targetId);
    const devtools = await (await this.#attach(targetId)).loaded('devtools:');
    await devtools.run(() => watch.painted(() => watch.find(document, '.main-tabbed-pane .panel')));
    await sleep(DEVTOOLS_REST_MS);

    const start = await devtools.run(() => watch.now());
    const view = await this.subject.show(this, devtools);
    await view.run(`() => void (globalThis.ui = ({ ${this.subject.controls} }).controls())`);
    const shownIn = (await view.run(() => watch.painted(() => ui.tools().length))) - start;
    return { page, view, shownIn };
  }

  /** The proportional set size of the extension's process, which unlike the heap's size counts WASM. Linux only. */
  async extensionMegabytes() {
    const { processInfo } = await this.cdp.send('SystemInfo.getProcessInfo');
    let total;
    for (const { id } of processInfo) {
      const read = (name) => readFile(`/proc/${id}/${name}`, 'utf8').catch(() => '');
      const [command, memory] = await Promise.all([read('cmdline'), read('smaps_rollup')]);
      if (command.includes('--extension-process')) total = (total ?? 0) + /^Pss:\s+(\d+)/m.exec(memory)[1] / 1024;
    }
    return total;
  }

  async closeTabs() {
    for (const targetId of this.#opened.splice(0).toReversed()) await this.cdp.send('Target.closeTarget', { targetId });
  }

  /** Also ends a browser that has frozen. */
  async stop() {
    const browser = this.#browser;
    this.#browser = undefined;
    this.#opened = [];
    const kill = setTimeout(() => browser?.process().kill('SIGKILL'), 3000);
    await browser?.close();
    clearTimeout(kill);
  }
}
