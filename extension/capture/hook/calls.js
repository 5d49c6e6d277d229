// Reports both sides of a call: the page as a caller, and its tools and forms as they run.

const clock = channel.now.bind(channel);
/** Whether the page is inside `executeTool`, which a polyfill may pass on to another implementation. */
let requesting = false;
/** With more of the page's calls unanswered than this, they are a burst. */
const BURST_REQUESTS = 32;
let unanswered = 0;

/**
 * @param {Attempt} attempt
 * @param {Function} execute
 * @param {unknown} self
 * @param {any[]} args
 */
function watchExecution(attempt, execute, self, args) {
  // A polyfill runs the tool inside `executeTool`, and the tool may make a call of its own.
  requesting = false;
  if (mode === 'asleep') return apply(execute, self, args);
  const id = ++lastId;
  quietly(() => {
    if (!attempt.reported) report(attempt);
    emit({ started: { id, name: nameOf(attempt), input: jsonPayload(args[0]) } });
    if (args[1]?.signal) listen(args[1].signal, 'abort', () => emit({ aborted: { id } }));
  });
  const [onValue, onError] = endings(id);
  let result;
  try {
    result = apply(execute, self, args);
  } catch (error) {
    onError(error);
    throw error;
  }
  return watchResult(result, onValue, onError);
}

/**
 * @param {number} id
 * @returns {[(value: unknown) => void, (error: unknown) => void]}
 */
function endings(id) {
  const began = clock();
  const end = (/** @type {() => object} */ describe) => {
    const ms = Math.round((clock() - began) * 10) / 10;
    if (mode !== 'asleep') quietly(() => emit({ ended: { id, ms, ...describe() } }));
  };
  return [(value) => end(() => ({ returned: describeReturned(value) })), (error) => end(() => ({ error: describeError(error) }))];
}

/** @param {unknown} value */
function describeReturned(value) {
  if (value === undefined) return 'nothing';
  if (typeof value === 'string' && value.length > payloadLimit) {
    return { json: payload(stringify(value.slice(0, payloadLimit)), value.length + 2) };
  }
  if (typeof value === 'bigint' || typeof value === 'symbol' || (typeof value === 'number' && !Number.isFinite(value))) {
    return { notJson: shortText(value) };
  }
  try {
    const text = stringify(value);
    return text === undefined ? { notJson: 'undefined' } : { json: payload(text) };
  } catch (error) {
    return { unserialisable: describeError(error).message };
  }
}

/**
 * `executeTool(tool, input, {signal})`, where the old testing API has a name in place of the tool.
 * @type {Watcher}
 */
function watchRequest(original, self, args) {
  if (mode === 'asleep' || requesting || !isCurrent()) return apply(original, self, args);
  const id = ++lastId;
  const emitInTurn = () => (unanswered > BURST_REQUESTS ? emitSoon : emit);
  unanswered++;
  quietly(() => {
    const [tool, input = {}] = args;
    const name = shortText(typeof tool === 'string' ? tool : tool.name);
    const own = ownerOf(tool) === window;
    // The tool will see JSON text as the value that it spells.
    const value = typeof input === 'string' ? (quietly(() => parse(input)) ?? input) : input;
    if (mode === 'listening') for (const attempt of attempts) if (!attempt.reported && attempt.read.name === name) report(attempt);
    // A request to another frame is matched by its time, so it cannot wait.
    (own ? emitInTurn() : emit)({ requested: { id, name, input: jsonPayload(value), own, alreadyAborted: args[2]?.signal?.aborted || undefined } });
  });
  return callAndWatch(
    () => asOneRequest(() => apply(original, self, args)),
    (result) => {
      unanswered--;
      emitInTurn()({ answered: { id, received: describeReceived(result), aborted: false } });
    },
    (error) => {
      unanswered--;
      // At once, since the relay's `toolcancel` must come after it.
      emit({ answered: { id, received: { error: { ...describeError(error), stack: '' } }, aborted: Boolean(args[2]?.signal?.aborted) } });
    },
  );
}

/**
 * Runs `call` so that any `executeTool` inside it is not reported as a request of the page's.
 * @param {() => unknown} call
 */
function asOneRequest(call) {
  requesting = true;
  try {
    return call();
  } finally {
    requesting = false;
  }
}

/**
 * `SubmitEvent.respondWith(result)`.
 * @type {Watcher}
 */
function watchResponse(original, event, args) {
  const name = quietly(() => event.agentInvoked && apply(Element.prototype.getAttribute, event.target, ['toolname']));
  if (mode === 'asleep' || !name || args.length === 0) return apply(original, event, args);
  // The browser makes a promise of its argument in just this way.
  const response = NativePromise.resolve(args[0]);
  try {
    apply(original, event, [response]);
  } catch (error) {
    emit({ respondRefused: { name } });
    throw error;
  }
  const id = ++lastId;
  emit({ responding: { id, name } });
  apply(nativeThen, response, endings(id));
  return undefined;
}
