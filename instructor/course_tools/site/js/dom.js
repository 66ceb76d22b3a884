export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

export const dataIn = (script) => JSON.parse(script.textContent);

// The folder of the site's scripts. Read it while a script first runs, as here.
export const STATIC = new URL(".", document.currentScript.src);
