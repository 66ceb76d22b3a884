// The browser's memory of this homework. Each value has its own key, so that two tabs never
// write over each other's work. What the browser refuses to keep lasts as long as the tab.

import { scope } from "./data.js";

const PREFIX = `marking ${JSON.stringify(scope)} `;

class Store {
  values = new Map();
  unkept = new Set();
  readable = true;

  get works() {
    return this.readable && this.unkept.size === 0;
  }

  /** Take in what other tabs have written. Says whether there was anything. */
  refresh() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
      const present = new Set(keys);
      for (const [path, { text }] of this.values) {
        if (!present.has(PREFIX + path)) this.keep(path, text); // the browser's data was cleared
      }
      return keys.filter((key) => this.take(key.slice(PREFIX.length))).length > 0;
    } catch {
      this.readable = false;
      return false;
    }
  }

  take(path) {
    const text = localStorage.getItem(PREFIX + path);
    if (this.unkept.has(path) || this.values.get(path)?.text === text) return false;
    try {
      this.values.set(path, { text, path: JSON.parse(path), value: JSON.parse(text) });
      return true;
    } catch {
      return false; // one damaged value must not cost the rest
    }
  }

  keep(path, text) {
    try {
      localStorage.setItem(PREFIX + path, text);
      this.unkept.delete(path);
    } catch {
      this.unkept.add(path);
    }
  }

  get(...path) {
    return this.values.get(JSON.stringify(path))?.value;
  }

  set(path, value) {
    const text = JSON.stringify(value);
    this.values.set(JSON.stringify(path), { text, path, value });
    this.keep(JSON.stringify(path), text);
  }

  under(...start) {
    const fits = ({ path }) => start.every((part, at) => path[at] === part);
    return [...this.values.values()].filter(fits).map(({ value }) => value);
  }
}

export const store = new Store();
store.refresh();
