// Sends events to the relay. Crossing to its world costs more than all else that we do for a call, so in a
// burst some events wait to cross with the next one.

const BACKLOG_CHARACTERS = 1 << 14;

/** Events as lines. */
let backlog = '';
let flushDue = false;

/** @type {Emit} */
function emit(event) {
  quietly(() => {
    const text = backlog + encode(event);
    backlog = '';
    signal(TO_RELAY, text);
  });
}

/** @type {Emit} */
function emitSoon(event) {
  if (backlog.length > BACKLOG_CHARACTERS) return emit(event);
  backlog += `${encode(event)}\n`;
  if (flushDue) return;
  flushDue = true;
  later(() => {
    flushDue = false;
    flushBacklog();
  });
}

function flushBacklog() {
  const text = backlog.slice(0, -1);
  backlog = '';
  if (text) quietly(() => signal(TO_RELAY, text));
}
