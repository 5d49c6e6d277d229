// Tells the toolbar icon how many tools this frame has. A frame that never had any stays silent, so that
// it does not wake the service worker.

const toolCounts = { native: 0, polyfill: 0 };

/** A polyfill may list the browser's tools as its own. */
const toolCount = () => Math.max(toolCounts.native, toolCounts.polyfill);

/**
 * @param {keyof typeof toolCounts} registry
 * @param {number} count
 */
function setToolCount(registry, count) {
  const before = toolCount();
  if (Number.isSafeInteger(count)) toolCounts[registry] = count;
  if (toolCount() !== before) sendToolCount(toolCount());
}

/** @param {number} count */
function sendToolCount(count) {
  quietly(() => {
    chrome.runtime.onMessage.addListener(answerToolCount);
    chrome.runtime.sendMessage({ toolCount: count }).catch(() => {});
  });
}

/**
 * @param {unknown} question
 * @param {unknown} _
 * @param {(count: number) => void} respond
 */
function answerToolCount(question, _, respond) {
  if (question === 'toolCount' && isCurrent()) respond(toolCount());
}

/** @param {boolean} present false as the document leaves its frame */
function announceToolCount(present) {
  if (toolCount() > 0) sendToolCount(present ? toolCount() : 0);
}
