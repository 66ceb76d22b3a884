// Small helpers for the DOM.
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

export const createElement = (tag, properties) =>
  Object.assign(document.createElement(tag), properties);

export const readJson = (script) => JSON.parse(script.textContent);

// The URL of _static/. `currentScript` is set only while the script first runs.
export const STATIC = new URL(".", document.currentScript.src);
