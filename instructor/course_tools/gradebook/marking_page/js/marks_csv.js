// Write a marks file, and read back a file that this page wrote.
//
// Files from spreadsheets vary in encoding, separator and header. Only marks_files.py reads those,
// and the page gets their rows from it. It also describes the stamp in the last column.

const UNSTAMPED_HEADER = "student_id,question,score,comment,submission";
const HEADER = `${UNSTAMPED_HEADER},stamp`;

/** Return the FNV-1a hash of what a row says, which is 0 for an empty or absent row. */
export function checksum(row) {
  if (!row?.score && !row?.comment) return 0;
  const text = JSON.stringify([row.score, row.comment, row.submission]);
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x1000193);
  return value >>> 0;
}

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

function writeRow(row, aboutFile) {
  const { id, question, score, comment, submission, time } = row;
  // The score 7 beside the comment 5 would look like the number 7,5, so it is written 7.0.
  const isAmbiguous = /^\d+$/.test(score) && /^\p{Nd}{1,2}$/u.test(comment);
  const cells = [id, question, isAmbiguous ? `${score}.0` : score, comment, submission];
  return [...cells, `t${time} ${checksum(row)} ${aboutFile}`].map(writeCell).join(",");
}

/** Return the text of a marks file. Excel needs the byte-order mark to see that it is UTF-8. */
export function toCsv(rows, part) {
  const aboutFile = `${Date.now()} ${rows.length} ${part}`;
  return `\ufeff${[HEADER, ...rows.map((row) => writeRow(row, aboutFile))].join("\r\n")}\r\n`;
}

/**
 * Return the rows of a file that `toCsv` wrote, or undefined if it is in any other form.
 * A row has a `time` and a `part` only if it has a stamp, and has not been edited since.
 */
export function fromCsv(text) {
  const [header, body] = text.replace(/\r\n/g, "\n").split(/\n(.*)/s);
  const wasNotUtf8 = text.includes("\ufffd");
  if (![HEADER, UNSTAMPED_HEADER].includes(header) || !body || wasNotUtf8) return undefined;
  const cells = header.split(",").map(() => '("[^"]*(?:""[^"]*)*"|[^",\n]*)');
  const lines = [...body.matchAll(new RegExp(`${cells.join(",")}(?:\n|$)`, "gy"))];
  if (lines.map(([line]) => line).join("") !== body) return undefined;
  return lines.map((line) => {
    const [id, question, score, comment, submission, stamp = ""] = line.slice(1).map(readCell);
    const row = { id, question, score: normaliseScore(score), comment, submission };
    const [, time, sum, part] = stamp.match(/^t(\d+) (\d+) \d+ \d+ (\S+)$/) ?? [];
    return Number(sum) === checksum(row) ? { ...row, time: Number(time), part } : row;
  });
}
