// Where an answer stands, taking all markers together, as `course grade` will see it.

import { Book, signature } from "./book.js";
import { number } from "./csv.js";
import { questions, say } from "./data.js";

const WORST_FIRST = ["faulty", "disagree", "stale", "doubt", "open", "done", "optional"];
export const TOTAL = questions.find((question) => question.kind === "total");

export const inRange = (score, question) => number(score) >= 0 && number(score) <= question.most;

/** A mark outlives its submission only if the answer is the same. */
function isStale(row, paper, member) {
  if (row.submission === paper.version) return false;
  if (row.seen && row.seen === paper.digests[row.question]) return false;
  if (member.unsettled.includes(row.question)) return Boolean(row.submission);
  if (!row.submission) return false;
  if (row.score) return member.entered[row.question] !== number(row.score);
  return !member.comments[row.question]?.includes(row.comment);
}

export class Standings {
  known = new Map();

  /** `mine` is the book of whoever is marking, if anyone is yet. */
  constructor(mine) {
    this.mine = mine;
    this.others = Book.all().filter((book) => book.key !== mine?.key);
    this.books = mine ? [mine, ...this.others] : this.others;
  }

  forget(paper) {
    this.known.delete(paper);
  }

  of(paper, question) {
    if (!this.known.has(paper)) this.known.set(paper, new Map());
    const known = this.known.get(paper);
    if (!known.has(question)) {
      const each = paper.members.map((member) => this.ofMember(paper, member, question));
      const worst = WORST_FIRST.find((state) => each.some((one) => one.state === state));
      const { score } = each.find((one) => one.state === worst);
      const left = worst !== "done" && worst !== "optional";
      known.set(question, { state: worst, score, left, rows: each.flatMap((one) => one.rows) });
    }
    return known.get(question);
  }

  /** What `course grade` took from the marks files, where the page cannot tell from which. */
  unclaimed(member, name) {
    if (this.books.some((book) => book.onFile(member.id, name))) return [];
    const score = String(member.entered[name] ?? "");
    const comment = (member.comments[name] ?? []).join("\n");
    return score || comment ? [{ id: member.id, by: say("marksFiles"), score, comment }] : [];
  }

  rows(paper, member, name) {
    return this.books.flatMap((book) => {
      const row = book.row(member.id, name);
      if (!signature(row)) return [];
      return { ...row, by: book.name, own: book === this.mine, stale: isStale(row, paper, member) };
    });
  }

  isNeeded(paper, question) {
    if (paper.excused) return false;
    if (question === TOTAL) return paper.review;
    if (question.kind !== "written" || paper.review || paper.missing) return false;
    return this.of(paper, TOTAL).state !== "done";
  }

  ofMember(paper, member, question) {
    const { name } = question;
    const rows = [...this.rows(paper, member, name), ...this.unclaimed(member, name)];
    const current = rows.filter((row) => !row.stale);
    const scores = [...new Set(current.map((row) => row.score).filter(Boolean))];
    const isNew = (book) =>
      signature(book.row(member.id, name)) !== signature(book.onFile(member.id, name));
    let state = this.isNeeded(paper, question) ? "open" : "optional";
    if (scores.some((score) => !inRange(score, question))) state = "faulty";
    else if (scores.length > 1) state = "disagree";
    else if (rows.length && !current.length) state = "stale";
    else if (member.unsettled.includes(name) && !this.books.some(isNew)) state = "doubt";
    else if (scores.length) state = "done";
    return { state, rows, score: state === "done" ? number(scores[0]) : undefined };
  }

  /** The score that counts so far: a person's, or else the tests'. */
  score(paper, question) {
    return this.of(paper, question).score ?? paper.tests[question.name]?.score;
  }

  isComplete(paper) {
    return questions.every((q) => q === TOTAL || this.score(paper, q) !== undefined);
  }

  sum(paper) {
    const parts = questions.filter((q) => q !== TOTAL).map((q) => this.score(paper, q) ?? 0);
    return Number(parts.reduce((a, b) => a + b, 0).toFixed(6));
  }
}
