import init, { start } from '../generated/panel.js';

/** @param {unknown} cause */
function showCrash(cause) {
  const crash = /** @type {HTMLElement} */ (document.getElementById('crash'));
  if (!crash.hidden) return;
  document.getElementById('app')?.remove();
  crash.querySelector('pre')?.append(String(cause));
  crash.querySelector('button')?.addEventListener('click', () => location.reload());
  crash.hidden = false;
}

/**
 * In DevTools the host is a sibling frame, and in the side panel it is the parent.
 * @returns {import('./host.js').Host | undefined}
 */
function findHost() {
  for (const view of [parent, ...Array.from({ length: parent.length }, (_, index) => parent[index])]) {
    try {
      const host = /** @type {any} */ (view).hostFor?.(window);
      if (host) return host;
    } catch {
      // It belongs to DevTools or to another extension.
    }
  }
  return undefined;
}

// Running out of stack or memory is a trap that Rust's panic hook never hears of.
addEventListener('error', ({ error }) => {
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) showCrash(error);
});

try {
  const host = findHost();
  if (!host) throw new Error('This page works only inside DevTools or the side panel.');
  await init({ module_or_path: await host.module });
  start(host.link, showCrash);
  host.watchPresses(window);
  document.documentElement.addEventListener('pointerenter', () => host.link.checkAlive());
} catch (error) {
  showCrash(error);
}
