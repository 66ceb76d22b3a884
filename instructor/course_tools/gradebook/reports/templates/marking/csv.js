// Marks files, read and written by the rules of marks_files.py.

import { say } from "./data.js";

const COLUMNS = ["student_id", "question", "score", "comment", "submission"];
const SPELLINGS = { studentid: "student_id", id: "student_id", comments: "comment" };

/** The value of a score as typed, with either decimal mark. NaN if it is no number. */
export function number(text) {
  const plain = text.normalize("NFKC").trim().replace(/[,。]/, ".");
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(Number(plain).toFixed(6)) : NaN;
}

export const plainScore = (text) => (isNaN(number(text)) ? text.trim() : String(number(text)));

export const plainComment = (text) =>
  text
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]|\p{Cs}/gu, "")
    .trim();

/** The rows of cells, and whether the whole text could be read. */
function split(text, separator) {
  const cell = new RegExp(
    `(?:"([^"]*(?:""[^"]*)*)"|(?!")([^${separator}\n]*))([${separator}\n]|$)`,
    "y",
  );
  const rows = [[]];
  for (let found; (found = cell.exec(text));) {
    rows.at(-1).push(found[1]?.replaceAll('""', '"') ?? found[2]);
    if (found[3] === "") return { rows, whole: true };
    if (found[3] === "\n") rows.push([]);
  }
  return { rows, whole: false };
}

function title(cell) {
  const letters = cell
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
  return SPELLINGS[letters] ?? letters;
}

const isHeader = (row) => COLUMNS.slice(0, 3).every((name) => row.map(title).includes(name));

function record(row, titles) {
  const bare = (name) => (row[titles.indexOf(name)] ?? "").replace(/^'(?=\s*[=+@-])/, "").trim();
  const [id, question, score, comment, submission] = COLUMNS.map(bare);
  return { id, question, score: plainScore(score), comment: plainComment(comment), submission };
}

export function parse(text) {
  if (!text.trim()) return [];
  for (const separator of ",;\t|") {
    const { rows, whole } = split(text.replace(/\r\n?/g, "\n"), separator);
    const top = rows.findIndex(isHeader);
    if (top < 0) continue;
    const titles = rows[top].map(title);
    while (!titles.at(-1)) titles.pop();
    const long = rows.findIndex((row, at) => at > top && row.slice(titles.length).join("").trim());
    if (!whole || long >= 0) throw new Error(say("badRow", whole ? long + 1 : rows.length));
    const below = rows.slice(top).filter((row) => !isHeader(row));
    return below.map((row) => record(row, titles)).filter((row) => row.score || row.comment);
  }
  throw new Error(say("noTitles"));
}

function quoted(text) {
  let cell = text;
  if (/^[=+@-]/.test(text)) cell = `'${text}`; // or a spreadsheet would run it
  if (/^'\s*[=+@-]/.test(text)) cell = ` ${text}`; // the marker's own apostrophe must stay
  return /[",;|\t\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

/** `course grade` would suspect 7,5 of being one number. */
function scoreCell({ score, comment }) {
  return /^\d+$/.test(score) && /^\p{Nd}{1,2}$/u.test(comment) ? `${score}.0` : score;
}

export function csv(rows) {
  const cells = rows.map((row) => [
    row.id,
    row.question,
    scoreCell(row),
    row.comment,
    row.submission,
  ]);
  return "\ufeff" + [COLUMNS, ...cells].map((row) => row.map(quoted).join(",") + "\r\n").join("");
}
