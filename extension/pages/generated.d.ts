/** What wasm-bindgen makes of extension/src/lib.rs. */
declare module '*/generated/panel.js' {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function start(link: object, showCrash: (cause: unknown) => void): void;
}
