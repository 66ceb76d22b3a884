// One marker's rows: all that their file is to hold.
//
// Beside its cells, a stored row has
//   seen    the digest of the answer that was marked
//   among   some students of the class that it was entered in
//   saved   its signature when it was last saved or loaded
//   onFile  its signature in the last marks/ file that a page brought along
//   sent    the signatures that have been saved since then

import { paperOf } from "./data.js";
import { filed, markerKey, placeOf } from "./files.js";
import { store } from "./store.js";

function hash(text) {
  let value = 0x811c9dc5; // FNV-1a
  for (let at = 0; at < text.length; at++)
    value = Math.imul(value ^ text.charCodeAt(at), 0x1000193);
  return (value >>> 0).toString(36);
}

export function signature(row) {
  if (!row?.score && !row?.comment) return "";
  return hash(JSON.stringify([row.score, row.comment, row.submission]));
}

const ids = [...paperOf.keys()];
const AMONG = [ids[0], ids[ids.length >> 1], ids.at(-1)];
const BLANK = { score: "", comment: "", submission: "", seen: "" };

/** Two sections may share a release. A late student, whom an older tab lacks, is no such case. */
const inThisClass = (row) => [row.id, ...row.among].some((id) => paperOf.has(id));

export class Book {
  constructor(name) {
    this.key = markerKey(name);
    this.file = filed.get(this.key);
    this.name = this.file?.name ?? store.get("marker", this.key) ?? name;
  }

  static all() {
    const names = [...[...filed.values()].map((file) => file.name), ...store.under("marker")];
    return [...new Map(names.map((name) => [markerKey(name), new Book(name)])).values()];
  }

  stored(id, question) {
    return store.get("row", this.key, id, question);
  }

  onFile(id, question) {
    return this.file?.rows.get(placeOf({ id, question }));
  }

  row(id, question) {
    return this.stored(id, question) ?? this.onFile(id, question);
  }

  get rows() {
    return store.under("row", this.key).filter(inThisClass);
  }

  get unsaved() {
    return this.rows.filter((row) => signature(row) !== row.saved).length;
  }

  /** Saved, but perhaps still in the downloads folder. */
  get notFiled() {
    const saved = this.rows.filter((row) => signature(row) === row.saved);
    return saved.filter((row) => row.saved !== signature(this.onFile(row.id, row.question))).length;
  }

  put(changes) {
    const { id, question } = changes;
    const before = this.stored(id, question) ?? { ...BLANK, saved: "", onFile: "", sent: [] };
    if (!store.get("marker", this.key)) store.set(["marker", this.key], this.name);
    store.set(["row", this.key, id, question], { ...before, among: AMONG, ...changes });
  }

  enter(paper, question, score, comment) {
    const about = { submission: paper.version, seen: paper.digests[question] ?? "" };
    for (const { id } of paper.members) this.put({ id, question, score, comment, ...about });
  }

  adopt(row) {
    this.put({ ...BLANK, ...row, saved: signature(row) });
  }

  /** Take what was changed in the marker's file elsewhere, unless newer work here would go. */
  catchUp() {
    if (!this.file || store.get("merged", this.key, hash(this.file.text))) return;
    const gone = this.rows.filter(
      (row) => paperOf.has(row.id) && !this.file.rows.has(placeOf(row)),
    );
    const blanks = gone.map(({ id, question }) => ({ id, question }));
    for (const theirs of [...this.file.rows.values(), ...blanks]) {
      const { id, question } = theirs;
      const [mine, onFile] = [this.stored(id, question), signature(theirs)];
      if (mine?.onFile === onFile) continue;
      if (mine && signature(mine) === onFile) {
        this.put({ id, question, onFile, saved: onFile, sent: [] });
      } else if (mine && (mine.sent.includes(onFile) || signature(mine) !== mine.saved)) {
        this.put({ id, question, onFile });
      } else {
        this.adopt({ ...theirs, onFile, sent: [] });
      }
    }
    store.set(["merged", this.key, hash(this.file.text)], true);
  }

  differs(row) {
    const mine = signature(this.stored(row.id, row.question));
    return mine !== "" && mine !== signature(row);
  }

  /** The rows to write, which from now on count as saved. */
  handOver() {
    for (const row of this.rows.filter((row) => signature(row) !== row.saved)) {
      this.put({ ...row, saved: signature(row), sent: [...row.sent, signature(row)] });
    }
    const order = new Intl.Collator("en", { numeric: true }).compare;
    return this.rows
      .filter(signature)
      .sort((a, b) => order(a.question, b.question) || order(a.id, b.id));
  }
}
