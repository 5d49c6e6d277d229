export { BINARY, cli, ROOT, scratch } from './binary.js';
export { extensionFolder, launch } from './browser.js';
export { outsideAgent } from './outside-agent.js';
export { Panel } from './panel.js';
export { HELPERS, startSite } from './site.js';
export { eventually, settles } from './wait.js';
export { suite } from './suite.js';
export { writeTrace } from './trace.js';
