/** The URL by which Vite asks for a changed module, and the one by which webpack does. */
const HOT_UPDATE = /[?&]t=\d{13}\b|\.hot-update\./;
