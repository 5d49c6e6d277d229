// Remembers each call of registerTool, since an inspector may open long after it. Nothing is serialised
// until one does.

/**
 * @typedef {object} Attempt
 * @property {number} id
 * @property {number} at
 * @property {string} registry
 * @property {unknown} tool the page's object
 * @property {Record<string | symbol, any>} read the members of the tool that the callee read
 * @property {Record<string | symbol, any>} options
 * @property {Error} site
 * @property {boolean} [secondHand] the tool may be a polyfill's copy of the page's object
 * @property {boolean} [wasAborted]
 * @property {boolean} [reported]
 * @property {{error: unknown, name: string, route: string, isDuplicate: boolean}} [refusal]
 * @property {any} [watched] what the callee got in place of the tool
 *
 * @typedef {{id: number, name: string, site: Error}} Removal
 */

const MAX_REMOVALS = 100;
const SiteError = window.Error;

/** @type {Set<Attempt>} standing registrations and refusals, oldest first */
const attempts = new Set();
/** @type {Map<string, Removal>} the tools that were last to go and have not come back, by name */
const removals = new Map();
/** @type {Attempt[] | undefined} the attempts that are inside a call to the API right now */
let registering;

/**
 * @param {string} registry
 * @param {unknown} tool
 */
function beginAttempt(registry, tool) {
  /** @type {Attempt} */
  const attempt = { id: ++lastId, at: now(), registry, tool, read: {}, options: {}, site: new SiteError() };
  const watched = standIn(tool, (key, value) => {
    attempt.read[key] = value;
    if (key !== 'execute' || typeof value !== 'function') return value;
    return new NativeProxy(value, {
      apply: (execute, self, args) => watchExecution(attempt, execute, self === watched ? tool : self, args),
    });
  });
  attempt.watched = watched;
  return attempt;
}

/**
 * @param {Attempt[]} batch
 * @param {() => unknown} register
 */
function watchAttempts(batch, register) {
  const call = () => {
    registering = batch;
    try {
      return register();
    } finally {
      registering = undefined;
    }
  };
  return callAndWatch(
    call,
    () => batch.forEach(accept),
    (error) => batch.forEach((attempt) => refuse(attempt, error)),
  );
}

/**
 * A polyfill may pass its tools on to the browser. That is one registration, and the page's own is the one to keep.
 * @param {string} registry
 */
function isPassedOn(registry) {
  if (registry === 'native') for (const attempt of registering ?? []) attempt.registry = registry;
  return registering !== undefined;
}

/**
 * @param {string} registry
 * @param {Function} original
 * @param {unknown} self
 * @param {any[]} args
 */
function watchRegistration(registry, original, self, args) {
  if (!isCurrent() || isPassedOn(registry)) return apply(original, self, args);
  const attempt = beginAttempt(registry, args[0]);
  attempt.secondHand = registry === 'native' && isNativeShadowed();
  const options = standIn(args[1], (key, value) => {
    if (key === 'signal') attempt.wasAborted ??= quietly(() => value.aborted);
    return (attempt.options[key] = value);
  });
  const watchedArgs = [attempt.watched, options, ...args.slice(2)].slice(0, args.length);
  return watchAttempts([attempt], () => apply(original, self, watchedArgs));
}

/**
 * The old `provideContext({tools})`, which replaces every tool.
 * @param {string} registry
 * @param {Function} original
 * @param {unknown} self
 * @param {any[]} args
 */
function watchProvision(registry, original, self, args) {
  if (isPassedOn(registry)) return apply(original, self, args);
  /** @type {Attempt[]} */
  const batch = [];
  const begin = (/** @type {unknown} */ tool) => {
    const attempt = beginAttempt(registry, tool);
    batch.push(attempt);
    return attempt.watched;
  };
  let tools;
  const options = standIn(args[0], (key, value) => (key === 'tools' && Array.isArray(value) ? (tools ??= value.map(begin)) : value));
  return watchAttempts(batch, () => {
    const result = apply(original, self, [options, ...args.slice(1)].slice(0, args.length));
    withdrawAll(registry);
    return result;
  });
}

/** @param {Attempt} attempt */
function accept(attempt) {
  const { signal: lifetime } = attempt.options;
  if (lifetime?.aborted) return attempt.wasAborted ? refuse(attempt, lifetime.reason) : withdraw(attempt);
  attempts.add(attempt);
  if (lifetime) listen(lifetime, 'abort', () => withdraw(attempt));
  if (removals.size + refusals.size > 0) {
    const name = nameOf(attempt);
    removals.delete(name);
    dropRefusals(({ refusal }) => refusal?.name === name && !refusal.isDuplicate);
  }
  if (mode === 'watched') report(attempt);
  polyfills.get(attempt.registry)?.changed();
}

/** @param {Attempt} attempt */
function withdraw(attempt) {
  const removal = { id: attempt.id, name: nameOf(attempt), site: new SiteError() };
  const wasRegistered = !refusals.delete(attempt) && attempts.has(attempt);
  attempts.delete(attempt);
  if (wasRegistered && removals.set(removal.name, removal).size > MAX_REMOVALS) removals.delete(removals.keys().next().value ?? '');
  if (attempt.reported && mode !== 'asleep') reportRemoval(removal);
  // A polyfill may list the browser's tools as its own.
  for (const polyfill of polyfills.values()) polyfill.changed();
}

/** @param {Removal} removal */
function reportRemoval({ id, name, site }) {
  quietly(() => emit({ unregistered: { id, name, stack: shortText(site.stack) } }));
}

/**
 * @param {string} registry
 * @param {string} [name] all of the registry's tools when absent
 */
function withdrawAll(registry, name) {
  for (const attempt of standing(registry)) if (name === undefined || name === nameOf(attempt)) withdraw(attempt);
  polyfills.get(registry)?.changed();
}

/** @param {string} registry */
function standing(registry) {
  return [...attempts].filter((attempt) => attempt.registry === registry && !attempt.refusal);
}

/** @param {Attempt} attempt */
function nameOf(attempt) {
  return shortText(attempt.read.name ?? plainMembers(attempt.tool).name);
}

/**
 * The definition as written: what the callee read, and the plain members that it did not.
 * @param {Attempt} attempt
 * @returns {Record<string, any>}
 */
function definitionOf(attempt) {
  return { ...plainMembers(attempt.tool), ...attempt.read };
}

/** @param {Attempt} attempt */
function report(attempt) {
  attempt.reported = true;
  quietly(() => {
    const described = describeAttempt(attempt);
    const { refusal } = attempt;
    emit(refusal ? { refused: { attempt: described, error: describeError(refusal.error) } } : { registered: described });
  });
}

/** @param {Attempt} attempt */
function describeAttempt(attempt) {
  const { id, at, registry, options, wasAborted } = attempt;
  const { name, title, description, execute, inputSchema, outputSchema, annotations } = definitionOf(attempt);
  const hints = plainMembers(annotations);
  const flaws = { noName: name === undefined, noExecute: typeof execute !== 'function', signalAborted: wasAborted };
  return {
    id,
    at,
    registry,
    tool: {
      name: shortText(name),
      title: shortText(title),
      description: shortText(description),
      inputSchema: jsonPayload(inputSchema),
      hintsFiltered: attempt.secondHand && areFiltered(hints),
    },
    written: {
      members: Object.keys(plainMembers(attempt.tool)),
      annotationKeys: Object.keys(hints),
      annotations: describeAnnotations(quietly(() => describeAnnotations(annotations)) ?? hints),
      outputSchema: jsonPayload(outputSchema),
      exposedTo: Array.isArray(options.exposedTo) ? options.exposedTo.slice(0, 100).map(shortText) : [],
      stack: shortText(attempt.site.stack),
    },
    flaws: Object.entries(flaws).flatMap(([flaw, present]) => (present ? [flaw] : [])),
  };
}
