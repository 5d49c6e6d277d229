// Ways to see what passes through the page's functions, objects and promises without changing it.

/** @typedef {(original: Function, self: any, args: any[]) => any} Watcher */

const NativeProxy = Proxy;
const { then: nativeThen } = Promise.prototype;
/** @type {WeakSet<Function>} */
const wrappers = new WeakSet();

/**
 * Replaces a method where it is defined. A proxy keeps its name, its length and its look of native code.
 * @param {object} object
 * @param {string} name
 * @param {Watcher} watcher
 */
function wrap(object, name, watcher) {
  for (let owner = object; owner; owner = Object.getPrototypeOf(owner)) {
    const descriptor = Object.getOwnPropertyDescriptor(owner, name);
    if (!descriptor) continue;
    if (typeof descriptor.value !== 'function' || wrappers.has(descriptor.value)) return;
    const value = new NativeProxy(descriptor.value, { apply: watcher });
    wrappers.add(value);
    Reflect.defineProperty(owner, name, { ...descriptor, value });
    return;
  }
}

/**
 * Stands in for an argument, so that we learn its members from the callee's own reads: each getter of the
 * page's still runs once, in the same order. `onRead` gives the value that the callee gets.
 * @param {any} object
 * @param {(key: string | symbol, value: any) => any} onRead
 */
function standIn(object, onRead) {
  if (Object(object) !== object) return object;
  // The target is empty because a proxy may not change what a frozen target holds.
  const target = {};
  /** For a callee that freezes or redefines its argument, the stand-in becomes a plain copy. */
  const becomeCopy = () => {
    Object.setPrototypeOf(target, Reflect.getPrototypeOf(object));
    for (const key of Reflect.ownKeys(object)) {
      const { enumerable } = Reflect.getOwnPropertyDescriptor(object, key) ?? {};
      Reflect.defineProperty(target, key, { value: onRead(key, object[key]), enumerable, writable: true, configurable: true });
    }
    for (const trap of Object.keys(traps)) Reflect.deleteProperty(traps, trap);
  };
  /** @type {ProxyHandler<object>} */
  const traps = {
    get: (_, key) => onRead(key, object[key]),
    set: (_, key, value) => Reflect.set(object, key, value),
    deleteProperty: (_, key) => Reflect.deleteProperty(object, key),
    has: (_, key) => key in object,
    ownKeys: () => Reflect.ownKeys(object),
    getPrototypeOf: () => Reflect.getPrototypeOf(object),
    getOwnPropertyDescriptor(_, key) {
      const descriptor = Reflect.getOwnPropertyDescriptor(object, key);
      return descriptor && { ...descriptor, configurable: true };
    },
    preventExtensions: () => (becomeCopy(), Reflect.preventExtensions(target)),
    defineProperty: (_, key, descriptor) => (becomeCopy(), Reflect.defineProperty(target, key, descriptor)),
  };
  return new NativeProxy(target, traps);
}

/**
 * A subclass does not count: `then` would run its constructor, which need not expect that.
 * @param {unknown} value
 */
const isPlainPromise = (value) => quietly(() => Object.getPrototypeOf(value) === NativePromise.prototype);

/** @param {any} value */
const isThenable = (value) => quietly(() => typeof value?.then === 'function');

/**
 * An object's own plain values. Getters are left alone, and have no value here.
 * @param {unknown} object
 * @returns {Record<string, unknown>}
 */
function plainMembers(object) {
  if (Object(object) !== object) return {};
  const descriptors = Object.entries(quietly(() => Object.getOwnPropertyDescriptors(object)) ?? {});
  return Object.fromEntries(descriptors.slice(0, 100).map(([key, { value }]) => [key, value]));
}

/**
 * Calls an API method and tells how it ended. The page gets a promise of its own, so that a rejection which
 * it does not handle is still reported as unhandled.
 * @param {() => any} call
 * @param {(value: unknown) => void} onValue
 * @param {(error: unknown) => void} onError
 */
function callAndWatch(call, onValue, onError) {
  const pass = (/** @type {unknown} */ value) => (quietly(() => onValue(value)), value);
  const fail = (/** @type {unknown} */ error) => {
    quietly(() => onError(error));
    throw error;
  };
  let result;
  try {
    result = call();
  } catch (error) {
    fail(error);
  }
  if (isPlainPromise(result)) return apply(nativeThen, result, [pass, fail]);
  return isThenable(result) ? result.then(pass, fail) : pass(result);
}

/**
 * Tells how a tool's result settles, and gives what to hand on in its place.
 * @param {any} result
 * @param {(value: unknown) => void} onValue
 * @param {(error: unknown) => void} onError
 */
function watchResult(result, onValue, onError) {
  const watch = (/** @type {Promise<unknown>} */ promise) => (apply(nativeThen, promise, [onValue, onError]), promise);
  if (isPlainPromise(result)) return watch(result);
  if (quietly(() => result instanceof NativePromise && !Object.hasOwn(result, 'constructor'))) {
    // Chrome reads a subclass's state directly. So can we, while its constructor is out of sight.
    if (Reflect.defineProperty(result, 'constructor', { configurable: true })) quietly(() => watch(result));
    Reflect.deleteProperty(result, 'constructor');
    return result;
  }
  if (!isThenable(result)) return (onValue(result), result);
  // A query builder does its work when `then` is called, and each time. So we wait for the caller to ask.
  /** @type {Promise<unknown> | undefined} */
  let shared;
  // oxlint-disable-next-line no-thenable
  return { then: (/** @type {unknown[]} */ ...handlers) => apply(nativeThen, (shared ??= watch(NativePromise.resolve(result))), handlers) };
}
