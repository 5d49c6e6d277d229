// Tells the command line when a page's timers are due, since any of them may register a tool.
{
  const report = globalThis.webmcpInspectorTimer;
  delete globalThis.webmcpInspectorTimer;
  globalThis.setTimeout = new Proxy(setTimeout, {
    apply(target, self, args) {
      const delay = args[1];
      if (typeof delay === 'number' && delay >= 50) {
        const caller = String(new Error().stack).split('\n')[2];
        if (!caller?.includes('chrome-extension://')) report?.(String(Math.round(delay)));
      }
      return Reflect.apply(target, self, args);
    },
  });
}
