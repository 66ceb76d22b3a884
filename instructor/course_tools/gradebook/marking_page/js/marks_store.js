// One marker's marks: those in their marks file, and those entered in this browser since.
//
// A row has the cells of a marks file: id, question, score, comment and submission. In the browser
// it also has these, which tell newer work from older:
//   saved   its checksum when it was last saved or loaded
//   onFile  its checksum in the last file from marks/ that was merged
//   sent    the checksums that it has been saved with since that merge
//   among   a few ids from the class in which it was entered

import { storage } from "./local_storage.js";
import { markerKey } from "./marker_names.js";
import { normaliseComment } from "./marks_csv.js";
import { marksFiles, submissionOf } from "./page_data.js";

/** Return the FNV-1a hash of a value's JSON. */
function hash(data) {
  const text = JSON.stringify(data);
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x1000193);
  return (value >>> 0).toString(36);
}

/** Return a checksum of what a row says, which is "" for an empty or absent row. */
export const checksum = (row) =>
  row?.score || row?.comment ? hash([row.score, row.comment, row.submission]) : "";

const rowKey = (id, question) => JSON.stringify([id, question]);

function indexFile(file) {
  const rows = file.rows.map((row) => ({ ...row, comment: normaliseComment(row.comment) }));
  return { ...file, rows: new Map(rows.map((row) => [rowKey(row.id, row.question), row])) };
}

const fileOf = new Map(marksFiles.map((file) => [markerKey(file.name), indexFile(file)]));

const studentIds = [...submissionOf.keys()];
const SAMPLE_IDS = [studentIds[0], studentIds[studentIds.length >> 1], studentIds.at(-1)];
const EMPTY_CELLS = { score: "", comment: "", submission: "" };

/**
 * Return whether a stored row was entered for this class, since two sections may share a release.
 * The sample of ids keeps the row of a late student whom an older page does not list.
 */
const isInThisClass = (row) => [row.id, ...row.among].some((id) => submissionOf.has(id));

export class MarksStore {
  constructor(name) {
    this.key = markerKey(name);
    this.file = fileOf.get(this.key); // as it was when the page was made, if there was one
    this.name = this.file?.name ?? storage.get("marker", this.key) ?? name;
  }

  /** Return a store for every marker who has a file, or has worked in this browser. */
  static all() {
    const names = [...marksFiles.map((file) => file.name), ...storage.list("marker")];
    return [...new Map(names.map((name) => [markerKey(name), new MarksStore(name)])).values()];
  }

  browserRow(id, question) {
    return storage.get("row", this.key, id, question);
  }

  fileRow(id, question) {
    return this.file?.rows.get(rowKey(id, question));
  }

  /** Return whether this browser holds a row that differs from the one in the marker's file. */
  isEdited(id, question) {
    const row = this.browserRow(id, question);
    return Boolean(row) && checksum(row) !== checksum(this.fileRow(id, question));
  }

  /** Return the marker's latest row for an answer, if there is one. */
  row(id, question) {
    return this.isEdited(id, question) ? this.browserRow(id, question) : this.fileRow(id, question);
  }

  /** All of the marker's rows in this browser. */
  get rows() {
    return storage.list("row", this.key).filter(isInThisClass);
  }

  get unsavedRows() {
    return this.rows.filter((row) => checksum(row) !== row.saved);
  }

  /** The rows that were saved but are not in marks/. They may still be in the downloads folder. */
  get undeliveredRows() {
    return this.rows.filter(
      (row) => checksum(row) === row.saved && this.isEdited(row.id, row.question),
    );
  }

  /** Change some fields of the row that `changes.id` and `changes.question` name. */
  update(changes) {
    const { id, question } = changes;
    const blank = { ...EMPTY_CELLS, saved: "", onFile: "", sent: [] };
    const before = this.browserRow(id, question) ?? blank;
    if (!storage.get("marker", this.key)) storage.set(["marker", this.key], this.name);
    storage.set(["row", this.key, id, question], { ...before, among: SAMPLE_IDS, ...changes });
  }

  /** Record a score and a comment for every member of a submission's team. */
  enter({ members, version }, question, score, comment) {
    for (const { id } of members) {
      this.update({ id, question, score, comment, submission: version });
    }
  }

  /** Replace the browser's row with one from a file, and count it as saved. */
  importRow(row) {
    const { id, question, score, comment, submission } = { ...EMPTY_CELLS, ...row };
    this.update({ id, question, score, comment, submission, saved: checksum(row) });
  }

  /** Return whether importing this row would replace a different one. */
  conflictsWith(row) {
    const ours = checksum(this.browserRow(row.id, row.question));
    return ours !== "" && ours !== checksum(row);
  }

  /** Take in what was changed in the marker's file elsewhere, unless that loses newer work here. */
  mergeFile() {
    if (!this.file) return;
    const fileRows = [...this.file.rows.values()];
    const fileHash = hash(fileRows.map((row) => [row.id, row.question, checksum(row)]));
    if (storage.get("merged", this.key, fileHash)) return;
    const deleted = this.rows
      .filter((row) => submissionOf.has(row.id) && !this.fileRow(row.id, row.question))
      .map(({ id, question }) => ({ id, question }));
    for (const row of [...fileRows, ...deleted]) this.mergeRow(row);
    storage.set(["merged", this.key, fileHash], true);
  }

  mergeRow(theirs) {
    const { id, question } = theirs;
    const [ours, onFile] = [this.browserRow(id, question), checksum(theirs)];
    if (ours?.onFile === onFile) return;
    const oursIsNewer =
      ours &&
      checksum(ours) !== onFile &&
      (ours.sent.includes(onFile) || checksum(ours) !== ours.saved);
    if (!oursIsNewer) this.importRow(theirs);
    this.update({ id, question, onFile, sent: oursIsNewer ? ours.sent : [] });
  }

  /** Return the rows to write to the marks file, in order, and count them as saved from now on. */
  exportRows() {
    for (const row of this.unsavedRows) {
      this.update({ ...row, saved: checksum(row), sent: [...row.sent, checksum(row)] });
    }
    const compare = new Intl.Collator("en", { numeric: true }).compare;
    return this.rows
      .filter(checksum)
      .sort((a, b) => compare(a.question, b.question) || compare(a.id, b.id));
  }
}
