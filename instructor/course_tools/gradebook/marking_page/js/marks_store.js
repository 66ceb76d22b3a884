// One marker's marks: those that `course grade` had read, and those entered in this browser.
//
// A row has the cells of a marks file (id, question, score, comment and submission) and the time
// when it was entered. Of two rows about one answer, the later counts. A row with no score and no
// comment withdraws a mark. In the browser, a row also has these:
//   isSaved  whether it has been saved or loaded since it was entered
//   among    a few ids from the class in which it was entered

import { withTime } from "./earlier_storage.js";
import { storage } from "./local_storage.js";
import { markerKey } from "./marker_names.js";
import { checksum, normaliseComment } from "./marks_csv.js";
import { instructor, markers, questions, submissionOf } from "./page_data.js";

const rowKey = ({ id, question }) => JSON.stringify([id, question]);

function indexFile(file) {
  const rows = file.rows.map((row) => ({ ...row, comment: normaliseComment(row.comment) }));
  return { ...file, rows: new Map(rows.map((row) => [rowKey(row), row])) };
}

const fileOf = new Map(markers.map((file) => [markerKey(file.name), indexFile(file)]));

const studentIds = [...submissionOf.keys()];
const SAMPLE_IDS = [studentIds[0], studentIds[studentIds.length >> 1], studentIds.at(-1)];

/**
 * Return whether a stored row was entered for this class, since two sections may share a release.
 * The sample of ids keeps the row of a late student whom an older page does not list.
 */
const isInThisClass = (row) => [row.id, ...row.among].some((id) => submissionOf.has(id));

const isAboutAnAnswer = (row) =>
  submissionOf.has(row.id) && questions.some(({ name }) => name === row.question);

export class MarksStore {
  constructor(name) {
    this.key = markerKey(name);
    this.file = fileOf.get(this.key); // as it was when the page was made, if there was one
    this.name = this.file?.name ?? storage.get("marker", this.key) ?? name;
    this.overrules = this.file?.overrules ?? this.key === instructor;
    for (const row of this.browserRows.filter((row) => !("time" in row))) {
      const converted = withTime(row, this.fileRow(row.id, row.question), Boolean(this.file));
      storage.set(["row", this.key, row.id, row.question], converted);
    }
  }

  /** Return a store for every marker who has a file, or has worked in this browser. */
  static all() {
    const names = [...markers.map((file) => file.name), ...storage.list("marker")];
    return [...new Map(names.map((name) => [markerKey(name), new MarksStore(name)])).values()];
  }

  /** The marker's part of the class, such as "2/3". */
  get part() {
    return storage.get("part", this.key) || this.file?.part || "1/1";
  }

  set part(value) {
    storage.set(["part", this.key], value);
  }

  get browserRows() {
    return storage.list("row", this.key).filter(isInThisClass);
  }

  fileRow(id, question) {
    return this.file?.rows.get(rowKey({ id, question }));
  }

  /** Return the marker's latest row for an answer, if there is one. */
  row(id, question) {
    const [ours, theirs] = [storage.get("row", this.key, id, question), this.fileRow(id, question)];
    return ours && !(theirs?.time >= ours.time) ? ours : theirs;
  }

  /** Return whether the marker's latest row for an answer differs from the one in their file. */
  isEdited(id, question) {
    return checksum(this.row(id, question)) !== checksum(this.fileRow(id, question));
  }

  /** The marker's latest row for every answer. */
  get rows() {
    const all = [...(this.file?.rows.values() ?? []), ...this.browserRows];
    return [...new Map(all.map((row) => [rowKey(row), this.row(row.id, row.question)])).values()];
  }

  get unsavedRows() {
    const isLatest = (row) => row === this.row(row.id, row.question);
    return this.browserRows.filter((row) => !row.isSaved && isLatest(row));
  }

  /** The rows that were saved but are not in marks/. They may still be in the downloads folder. */
  get undeliveredRows() {
    return this.browserRows.filter((row) => row.isSaved && this.isEdited(row.id, row.question));
  }

  store({ id, question, score, comment, submission, time }, isSaved) {
    if (!storage.get("marker", this.key)) storage.set(["marker", this.key], this.name);
    const row = { id, question, score, comment, submission, time, isSaved, among: SAMPLE_IDS };
    storage.set(["row", this.key, id, question], row);
  }

  /** Make this the marker's latest row, even if another computer's clock is ahead of this one's. */
  record(row, isSaved = false) {
    const known = this.row(row.id, row.question);
    if (checksum(row) === checksum(known)) return;
    this.store({ ...row, time: Math.max(Date.now(), (known?.time ?? 0) + 1) }, isSaved);
  }

  /** Record a score and a comment for every member of a submission's team. */
  enter({ members, version }, question, score, comment) {
    for (const { id } of members) {
      this.record({ id, question, score, comment, submission: version });
    }
  }

  /** Take in a row of a saved file, unless it is known to be older than the marker's latest. */
  importRow(row) {
    if (!row.time) this.record(row, true);
    else if (!(this.row(row.id, row.question)?.time > row.time)) this.store(row, true);
  }

  /** Return whether importing this row would replace a different one. */
  conflictsWith(row) {
    const ours = checksum(this.row(row.id, row.question));
    return ours !== 0 && ours !== checksum(row);
  }

  /** Return the rows to write to the marks file, in order, and count them as saved from now on. */
  exportRows() {
    for (const row of this.unsavedRows) this.store(row, true);
    const compare = new Intl.Collator("en", { numeric: true }).compare;
    return this.rows
      .filter((row) => checksum(row) || isAboutAnAnswer(row) || row.submission)
      .sort((a, b) => compare(a.question, b.question) || compare(a.id, b.id));
  }
}
