// What the reader has done, kept in the browser. Both languages share it; another site does not.
import { STATIC } from "./dom.js";

const named = (key) => `course:1:${STATIC.pathname}:${key}`;

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(named(key)));
  } catch {
    return null; // storage is blocked
  }
}

// Whether it could be kept.
export function keep(key, value) {
  try {
    localStorage.setItem(named(key), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
