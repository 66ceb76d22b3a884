// Comments to reuse: each line that a marker has written for a question. A line keeps its letter.

import { store } from "./store.js";

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const MOST = 60;

export const linesOf = (comment) =>
  comment
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

export function phrases(book, question) {
  const kept = store.under("phrase", book.key, question).filter((phrase) => !phrase.forgotten);
  return kept.sort((a, b) => a.place - b.place).map((p) => ({ ...p, letter: LETTERS[p.place] }));
}

export function remember(book, question, comment) {
  for (const text of linesOf(comment)) {
    if (store.get("phrase", book.key, question, text)) continue;
    const taken = new Set(phrases(book, question).map((phrase) => phrase.place));
    let place = 0;
    while (taken.has(place)) place++;
    if (place < MOST) store.set(["phrase", book.key, question, text], { text, place });
  }
}

/** From a marks file, the commonest first, so that those get the letters. */
export function rememberAll(book, rows) {
  const counts = new Map();
  for (const { question, comment } of rows) {
    for (const text of linesOf(comment)) {
      const key = JSON.stringify([question, text]);
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, 5 * MOST);
  for (const [key] of commonest) remember(book, ...JSON.parse(key));
}

export function forget(book, question, text) {
  store.set(["phrase", book.key, question, text], { text, forgotten: true });
}

/** In the list, and in every comment of this marker's on the question. */
export function reword(book, question, { text, place }, wording) {
  forget(book, question, text);
  store.set(["phrase", book.key, question, wording], { text: wording, place });
  for (const row of book.rows) {
    if (row.question !== question || !linesOf(row.comment).includes(text)) continue;
    const lines = row.comment.split("\n").map((line) => (line.trim() === text ? wording : line));
    book.put({ ...row, comment: lines.join("\n") });
  }
}

export function toggled(comment, text) {
  if (!linesOf(comment).includes(text)) return `${comment.trim()}\n${text}`.trim();
  const others = comment.split("\n").filter((line) => line.trim() !== text);
  return others.join("\n").trim();
}
