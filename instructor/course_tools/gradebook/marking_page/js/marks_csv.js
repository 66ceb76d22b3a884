// Write a marks file, and read back a file that this page wrote.
//
// Files from spreadsheets vary in encoding, separator and header. Only marks_files.py reads those,
// and the page gets their rows from it.

const HEADER = "student_id,question,score,comment,submission";

/** Return the value of a score typed with either decimal mark, or NaN if it is no number. */
export function parseScore(text) {
  const plain = text.normalize("NFKC").trim().replace(/[,。]/, ".");
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(Number(plain).toFixed(6)) : NaN;
}

/** Return a score as it is stored: "7,50" gives "7.5". Text that is no number stays. */
export const normaliseScore = (text) =>
  isNaN(parseScore(text)) ? text.trim() : String(parseScore(text));

/** Return a comment as it is stored, with plain line ends and no control characters. */
export const normaliseComment = (text) =>
  text
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]|\p{Cs}/gu, "")
    .trim();

function writeCell(text) {
  let cell = text;
  if (/^[=+@-]/.test(text)) cell = `'${text}`; // or a spreadsheet would run it as a formula
  if (/^'\s*[=+@-]/.test(text)) cell = ` ${text}`; // the marker's own apostrophe must stay
  return /[",;|\t\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

function readCell(cell) {
  const unquoted = cell.startsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell;
  return unquoted.replace(/^'(?=[=+@-])/, "").trim();
}

function writeRow({ id, question, score, comment, submission }) {
  // The score 7 beside the comment 5 would look like the number 7,5, so it is written 7.0.
  const isAmbiguous = /^\d+$/.test(score) && /^\p{Nd}{1,2}$/u.test(comment);
  const cells = [id, question, isAmbiguous ? `${score}.0` : score, comment, submission];
  return cells.map(writeCell).join(",");
}

/** Return the text of a marks file. Excel needs the byte-order mark to see that it is UTF-8. */
export const toCsv = (rows) => `\ufeff${[HEADER, ...rows.map(writeRow)].join("\r\n")}\r\n`;

/** Return the rows of a file that `toCsv` wrote, or undefined if it is in any other form. */
export function fromCsv(text) {
  const [header, body] = text.replace(/\r\n/g, "\n").split(/\n(.*)/s);
  const wasNotUtf8 = text.includes("\ufffd");
  if (header !== HEADER || body === undefined || wasNotUtf8) return undefined;
  const cell = '("[^"]*(?:""[^"]*)*"|[^",\n]*)';
  const lines = [...body.matchAll(new RegExp(`${Array(5).fill(cell).join(",")}(?:\n|$)`, "gy"))];
  if (lines.map(([line]) => line).join("") !== body) return undefined;
  return lines.map((line) => {
    const [id, question, score, comment, submission] = line.slice(1).map(readCell);
    return { id, question, score: normaliseScore(score), comment, submission };
  });
}
