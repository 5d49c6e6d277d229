import { eventually } from './wait.js';

/** A caller that is neither the page nor us: the CDP `WebMCP` domain. */
export async function outsideAgent(page) {
  const session = await page.createCDPSession();
  const invoked = [];
  const responses = new Map();
  session.on('WebMCP.toolInvoked', (event) => invoked.push(event));
  session.on('WebMCP.toolResponded', (event) => responses.set(event.invocationId, event));
  await session.send('WebMCP.enable');
  const start = async (toolName, input = {}, frameId = page.mainFrame()._id) =>
    (await session.send('WebMCP.invokeTool', { frameId, toolName, input })).invocationId;
  const response = (invocationId) => eventually(() => responses.get(invocationId));
  return {
    invoked,
    responses,
    start,
    response,
    call: async (...args) => response(await start(...args)),
    cancel: (invocationId) => session.send('WebMCP.cancelInvocation', { invocationId }),
  };
}
