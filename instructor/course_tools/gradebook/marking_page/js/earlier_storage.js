// Convert the rows that an earlier version of this page kept in the browser, which have no time.
//
// Such a row has checksums instead, in base 36: `saved` from when it was last saved or loaded,
// `onFile` from the last file in marks/ that the page saw, and `sent` from each save since then.

import { checksum } from "./marks_csv.js";

const earlierChecksum = (row) => (checksum(row) ? checksum(row).toString(36) : "");

/** Return a stored row with a time that says whether it is newer than the marker's file. */
export function withTime(row, fileRow, hasFile) {
  const { id, question, score, comment, submission, among } = row;
  const converted = { id, question, score, comment, submission, among, time: 1, isSaved: true };
  const ours = earlierChecksum(row);
  const newer = Math.max(Date.now(), (fileRow?.time ?? 0) + 1);
  if (ours !== row.saved) return { ...converted, time: newer, isSaved: false };
  if (!hasFile) return converted;
  // The file's row has a submission even where its line has none.
  const theirs = [fileRow, { ...fileRow, submission: "" }].map(earlierChecksum);
  const isFileOlder = [row.onFile, ...row.sent].some((sum) => sum !== ours && theirs.includes(sum));
  if (isFileOlder) return { ...converted, time: newer };
  return fileRow ? converted : { ...converted, score: "", comment: "" }; // its line was deleted
}
