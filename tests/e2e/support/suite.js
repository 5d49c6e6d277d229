import { after, before } from 'node:test';
import { launch } from './browser.js';
import { startSite } from './site.js';

/** One site and one browser for the tests of a file or a `describe`. */
export function suite(options) {
  const shared = {
    /** Inspects a page of this HTML until the test ends. */
    inspect: (test, html, pageOptions) => shared.inspectUrl(test, shared.site.page(html, pageOptions)),
    async inspectUrl(test, url) {
      const inspected = await shared.chrome.inspect(url);
      test.after(inspected.close);
      return inspected;
    },
  };
  before(async () => {
    shared.site = await startSite();
    shared.chrome = await launch(options);
  });
  after(async () => {
    await shared.chrome?.close();
    shared.site?.close();
  });
  return shared;
}
