// Keeps each refused registration for as long as it is the page's last word on that tool.

const MAX_REFUSALS = 1000;

/** @type {Set<Attempt>} oldest first */
const refusals = new Set();

/** A router may keep its route in the fragment. */
const route = () => window.location.pathname + (window.location.hash.startsWith('#/') ? window.location.hash : '');

/**
 * @param {Attempt} attempt
 * @param {unknown} error
 */
function refuse(attempt, error) {
  // Registering and aborting at once, as React's strict mode does, rejects too. That is no mistake.
  const { signal: lifetime } = attempt.options;
  if (!attempt.wasAborted && lifetime?.aborted && error === lifetime.reason) return withdraw(attempt);
  // A component tries again when it mounts again, and a module when it is swapped.
  const name = nameOf(attempt);
  const isRetry = (/** @type {Attempt} */ earlier) => (lifetime && earlier.options.signal) || HOT_UPDATE.test(attempt.site.stack ?? '');
  dropRefusals((earlier) => name !== '' && earlier.refusal?.name === name && isRetry(earlier));
  attempt.refusal = { error, name, route: route(), isDuplicate: /duplicate|already registered/i.test(describeError(error).message) };
  attempts.add(attempt);
  refusals.add(attempt);
  if (refusals.size > MAX_REFUSALS) for (const set of [attempts, refusals]) set.delete(/** @type {Attempt} */ (refusals.values().next().value));
  // Wrappers abort as soon as they hear of the refusal. Only a later abort says that the page has done with the tool.
  if (lifetime) later(() => quietly(() => listen(lifetime, 'abort', () => withdraw(attempt))));
  if (mode === 'watched') report(attempt);
}

/** @param {(refused: Attempt) => unknown} isOver */
function dropRefusals(isOver) {
  for (const refused of refusals) if (isOver(refused)) withdraw(refused);
}

/**
 * A wrapper that aborted on hearing of the refusal has no way left to say that its component has gone, so the route
 * stands for that. A redirect, which no person asked for, ends none.
 */
function dropRefusalsOfOtherRoutes() {
  if (refusals.size === 0 || !window.navigator.userActivation.hasBeenActive) return;
  const here = route();
  dropRefusals(({ options, refusal }) => options.signal?.aborted && refusal?.route !== here);
}
