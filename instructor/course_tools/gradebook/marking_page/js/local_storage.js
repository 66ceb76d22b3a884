// What the browser keeps for this homework, in localStorage.
//
// A value is named by a path, such as ["row", "ann", "101", "w1"]. Each value has a key of its own,
// so that two tabs never overwrite each other's work. If the browser refuses to keep a value, it
// lasts as long as the tab. Browsers hold markers' unsaved work under these keys, so a change to a
// path or to a value's fields needs a migration.

import { storageScope } from "./page_data.js";

const PREFIX = `marking ${JSON.stringify(storageScope)} `;

class HomeworkStorage {
  entries = new Map(); // from a path as JSON to its { path, value, text }
  refused = new Set(); // the keys that the browser would not store
  readable = true;

  /** Whether everything entered so far will outlast the tab. */
  get isPersistent() {
    return this.readable && this.refused.size === 0;
  }

  /** Read what other tabs have written, and return whether there was anything new. */
  refresh() {
    try {
      const ours = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
      const keys = new Set(ours.map((key) => key.slice(PREFIX.length)));
      for (const [key, { text }] of this.entries) {
        if (!keys.has(key)) this.write(key, text); // the browser's data was cleared
      }
      return [...keys].filter((key) => this.read(key)).length > 0;
    } catch {
      this.readable = false;
      return false;
    }
  }

  /** Read one value from the browser, and return whether it has changed. */
  read(key) {
    const text = localStorage.getItem(PREFIX + key);
    if (this.refused.has(key) || this.entries.get(key)?.text === text) return false;
    try {
      this.entries.set(key, { text, path: JSON.parse(key), value: JSON.parse(text) });
      return true;
    } catch {
      return false; // one damaged value must not lose the rest
    }
  }

  write(key, text) {
    try {
      localStorage.setItem(PREFIX + key, text);
      this.refused.delete(key);
    } catch {
      this.refused.add(key);
    }
  }

  get(...path) {
    return this.entries.get(JSON.stringify(path))?.value;
  }

  set(path, value) {
    const [key, text] = [JSON.stringify(path), JSON.stringify(value)];
    this.entries.set(key, { text, path, value });
    this.write(key, text);
  }

  /** Return every value whose path starts with these parts. */
  list(...start) {
    const fits = ({ path }) => start.every((part, index) => path[index] === part);
    return [...this.entries.values()].filter(fits).map(({ value }) => value);
  }
}

export const storage = new HomeworkStorage();
storage.refresh();
