/** The whole script, as build.rs wraps it: a function of the window that it serves. */
declare function install(window: Window): void;
