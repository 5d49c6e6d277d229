// Tells the command line when a page's timers are due, since any of them may register a tool.
// It runs none of the page's code: what it needs is taken before the page can replace it.
{
  const { webmcpInspectorTimer: report, Error: NativeError } = globalThis;
  delete globalThis.webmcpInspectorTimer;
  const { apply, getOwnPropertyDescriptor } = Reflect;
  const { toString } = Function.prototype;
  const reported = { __proto__: null };
  let reportsLeft = 1000;

  const describe = (kind, id, handler, delay) => {
    const name = getOwnPropertyDescriptor(handler, 'name')?.value;
    const code = apply(toString, handler, []);
    // Reading a stack would call the page's formatter, if it has one.
    const stack = getOwnPropertyDescriptor(NativeError, 'prepareStackTrace') ? '' : new NativeError().stack;
    return `${id}\0${kind}\0${delay}\0${stack}\0${typeof name === 'string' ? name : ''}\0${code.length > 5000 ? code.length : code}`;
  };

  for (const kind of ['setTimeout', 'setInterval', 'clearTimeout', 'clearInterval']) {
    const sets = kind.startsWith('set');
    globalThis[kind] = new Proxy(globalThis[kind], {
      __proto__: null,
      apply(target, self, args) {
        const id = apply(target, self, args);
        const isWait = sets && typeof args[0] === 'function' && typeof args[1] === 'number' && args[1] >= 50;
        try {
          if (isWait && reportsLeft-- > 0) {
            reported[id] = true;
            report(describe(kind, id, args[0], args[1]));
          } else if (!sets && typeof args[0] === 'number' && reported[args[0]]) report(`${args[0]}`);
        } catch {
          // The timer is set, and the page is owed its id.
        }
        return id;
      },
    });
  }
}
