// Stores the reader's work in localStorage. Both languages share it, and other sites on the same
// host do not. Readers have work under these keys, so a key or its value's form must not change.
import { STATIC } from "./dom.js";

const fullKey = (key) => `course:1:${STATIC.pathname}:${key}`;

export function load(key) {
  try {
    return JSON.parse(localStorage.getItem(fullKey(key)));
  } catch {
    return null; // storage is blocked
  }
}

// Return whether the value could be stored.
export function store(key, value) {
  try {
    localStorage.setItem(fullKey(key), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
