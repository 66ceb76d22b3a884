// The rows of a marks file, matched to this class; and the files that the page was made with.

import { parse } from "./csv.js";
import { files, paperOf, questions } from "./data.js";

export const placeOf = (row) => JSON.stringify([row.id, row.question]);

/** A name that every system takes for a file, and that `course grade` does not pass over. */
export function fileName(typed) {
  const safe = typed.normalize("NFC").replace(/[\\/:*?"<>|~\p{C}]/gu, "_");
  return safe.replace(/\.csv\s*$/i, "").replace(/^[.\s]+|[.\s]+$/g, "");
}

/** Browsers call a second download Ann (1). */
export const withoutCopyNumber = (name) => name.replace(/ ?\(\d+\)$/, "");

/** Windows and macOS take Ann.csv and ann.csv for one file. */
export const markerKey = (name) => name.normalize("NFC").toLowerCase();

/** As totals.py: as typed or, if only one fits, as a spreadsheet may have rewritten it. */
function matcher(names) {
  const loose = (name) =>
    name
      .normalize("NFKC")
      .toLowerCase()
      .replace(/(?<=\d)[.,]0+$/, "")
      .replace(/^0+(?=\d+$)/, "");
  return (text) => {
    if (names.includes(text)) return text;
    const fitting = names.filter((name) => loose(name) === loose(text));
    return fitting.length === 1 ? fitting[0] : text;
  };
}

const matchStudent = matcher([...paperOf.keys()]);
const matchQuestion = matcher(questions.map((question) => question.name));

/** Two lines about one answer as one. Scores that differ make no number, so the marker must pick. */
function together(first, second) {
  const version = paperOf.get(first.id)?.version;
  const current = [first, second].filter((row) => !row.submission || row.submission === version);
  if (current.length === 1) return current[0];
  const both = (field) => [...new Set([first[field], second[field]])].filter(Boolean);
  return { ...second, score: both("score").join(" / "), comment: both("comment").join("\n") };
}

export function rowsIn(text) {
  const rows = new Map();
  for (const line of parse(text)) {
    const row = { ...line, id: matchStudent(line.id), question: matchQuestion(line.question) };
    const earlier = rows.get(placeOf(row));
    rows.set(placeOf(row), earlier ? together(earlier, row) : row);
  }
  return rows;
}

function opened([name, text]) {
  try {
    return [markerKey(name), { name, text, rows: rowsIn(text) }];
  } catch {
    return [markerKey(name), { name, text, rows: new Map(), unreadable: true }];
  }
}

export const filed = new Map(Object.entries(files).map(opened));
