// Comments to reuse. Each line that a marker writes for a question is listed with a shortcut
// letter, which stays the same. It is stored as { text, place }, where place 0 has the letter a.

import { storage } from "./local_storage.js";

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const MAX_LISTED = 60;

const commentPath = (marker, question, text) => ["phrase", marker.key, question, text];

/** Return the lines of a comment that are not blank. */
export const linesOf = (comment) =>
  comment
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** Return a marker's reusable comments on a question, in order, each with its letter. */
export function reusableComments(marker, question) {
  const listed = storage.list("phrase", marker.key, question).filter((one) => !one.forgotten);
  listed.sort((a, b) => a.place - b.place);
  return listed.map((one) => ({ ...one, letter: LETTERS[one.place] }));
}

/** Add each new line of a comment to the list, at the first free letter. */
export function addReusable(marker, question, comment) {
  for (const text of linesOf(comment)) {
    if (storage.get(...commentPath(marker, question, text))) continue;
    const taken = new Set(reusableComments(marker, question).map((one) => one.place));
    let place = 0;
    while (taken.has(place)) place++;
    if (place < MAX_LISTED) storage.set(commentPath(marker, question, text), { text, place });
  }
}

/** Add the lines of all the marker's comments, the commonest first so that those get letters. */
export function addAllReusable(marker) {
  const counts = new Map();
  for (const { question, comment } of marker.rows) {
    for (const text of linesOf(comment)) {
      const key = JSON.stringify([question, text]);
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, 5 * MAX_LISTED);
  for (const [key] of commonest) addReusable(marker, ...JSON.parse(key));
}

/** Remove a line from the list for good. The comments that use it stay as they are. */
export function removeReusable(marker, question, text) {
  storage.set(commentPath(marker, question, text), { text, forgotten: true });
}

/** Reword a line in the list, and in all of this marker's comments on the question. */
export function rewordReusable(marker, question, { text, place }, wording) {
  removeReusable(marker, question, text);
  storage.set(commentPath(marker, question, wording), { text: wording, place });
  for (const row of marker.rows) {
    if (row.question !== question || !linesOf(row.comment).includes(text)) continue;
    const lines = row.comment.split("\n").map((line) => (line.trim() === text ? wording : line));
    marker.record({ ...row, comment: lines.join("\n") });
  }
}

/** Return the comment with this line added, or removed if it is already there. */
export function toggleLine(comment, text) {
  if (!linesOf(comment).includes(text)) return `${comment.trim()}\n${text}`.trim();
  const others = comment.split("\n").filter((line) => line.trim() !== text);
  return others.join("\n").trim();
}
