import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import puppeteer from 'puppeteer-core';
import { cli, scratch } from './binary.js';
import { Panel } from './panel.js';
import { eventually, PATIENCE_MS } from './wait.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const CANDIDATES = [
  process.env.CHROME_PATH,
  ...NAMES.flatMap((name) => process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name))),
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

let unpacked;
/** The built extension, as `unpack` writes it. */
export function extensionFolder() {
  unpacked ??= (async () => {
    const folder = path.join(scratch(), 'extension');
    const { code, stderr } = await cli(['unpack', folder]);
    assert.equal(code, 0, `unpack failed; has \`cargo build\` run? ${stderr}`);
    return folder;
  })();
  return unpacked;
}

/** Headless Chromium with a profile of its own. Pass `profile` again to restart in the same one. */
export async function launch({ webmcp = true, extension = true, theme = 'default', profile = scratch(), executablePath, args = [] } = {}) {
  mkdirSync(path.join(profile, 'Default'), { recursive: true });
  const preferences = { currentDockState: '"undocked"', 'ui-theme': JSON.stringify(theme) };
  const file = path.join(profile, 'Default/Preferences');
  if (!existsSync(file)) writeFileSync(file, JSON.stringify({ devtools: { preferences } }));
  const browser = await puppeteer.launch({
    executablePath: executablePath ?? CANDIDATES.find((candidate) => candidate && existsSync(candidate)),
    userDataDir: profile,
    pipe: true,
    enableExtensions: true,
    defaultViewport: null,
    networkEnabled: false,
    timeout: PATIENCE_MS,
    protocolTimeout: 2 * PATIENCE_MS,
    args: [
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      ...(webmcp ? ['--enable-features=WebMCP'] : []),
      '--window-size=1280,800',
      '--disable-component-update',
      '--host-resolver-rules=MAP insecure.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
      ...args,
    ],
  });
  const chrome = new Chrome(browser, profile);
  if (extension) await chrome.install();
  return chrome;
}

/** Runs in the DevTools page. A hook that has gone to sleep reports no call until the link has woken it. */
function hasReachedEveryDocument() {
  const { link } = hostFor();
  let lines = '';
  link.subscribe((text) => (lines += text));
  link.subscribe(undefined);
  const count = (event) => lines.match(new RegExp(`,\\{"(${event})":`, 'g'))?.length ?? 0;
  return count('document') > 0 && count('installed|unreachable|gone') >= count('document');
}

class Chrome {
  constructor(browser, profile) {
    this.browser = browser;
    this.profile = profile;
  }

  async install() {
    this.extensionId = await this.browser.installExtension(await extensionFolder());
  }

  async open(url) {
    const page = await this.browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(url);
    return page;
  }

  /** Opens DevTools on a page. Recording has begun when this returns; `show()` then brings up the panel. */
  async openDevTools(page) {
    const host = await page.openDevTools();
    const origin = `chrome-extension://${this.extensionId}`;
    const frame = (name) => host.frames().find((candidate) => candidate.url() === `${origin}/extension/pages/${name}.html`);
    await eventually(() => frame('devtools')?.evaluate(hasReachedEveryDocument));
    const show = async () => {
      // `showPanel` is a DevTools internal, and does nothing until the panel has been created.
      const shown = await eventually(async () => {
        await host.evaluate((id) => void InspectorFrontendAPI.showPanel(id), `${origin}WebMCP`);
        return frame('panel');
      });
      await eventually(() => shown.evaluate(() => innerWidth > 0 && Boolean(document.querySelector('footer, #crash:not([hidden])'))));
      const panel = new Panel(shown, host);
      assert.equal(await panel.text('#crash'), '');
      return panel;
    };
    return { host, show, devtoolsPage: frame('devtools') };
  }

  /** Opens a URL, DevTools and the panel. `close()` fails if the panel has crashed meanwhile. */
  async inspect(url) {
    const page = await this.open(url);
    const panel = await (await this.openDevTools(page)).show();
    const close = async () => {
      const crash = await panel.text('#crash');
      await page.close();
      assert.equal(crash, '');
    };
    return { page, panel, close };
  }

  /** Runs `act`, and gives the name and text of the file that it downloads. */
  async download(act) {
    this.downloads ??= scratch();
    this.cdp ??= await this.browser.target().createCDPSession();
    await this.cdp.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: this.downloads, eventsEnabled: true });
    let done = false;
    const onProgress = ({ state }) => (done ||= state === 'completed');
    this.cdp.on('Browser.downloadProgress', onProgress);
    await act();
    const name = await eventually(() => done && readdirSync(this.downloads).find((file) => !file.endsWith('.crdownload')));
    this.cdp.off('Browser.downloadProgress', onProgress);
    const text = readFileSync(path.join(this.downloads, name), 'utf8');
    rmSync(path.join(this.downloads, name));
    return { name, text };
  }

  close() {
    return this.browser.close();
  }
}
