// How far the marking of each answer has got, taking all markers together.
//
// The status of an answer is the one that manual_marks.py decided. Once an answer is edited in this
// browser, it has a provisional status until `course grade` reads the saved file. An answer with no
// score is "open" if it needs one, "flagged" if its tests' score may be low and nobody has commented
// on it, and otherwise "optional".

import { checksum, parseScore } from "./marks_csv.js";
import { MarksStore } from "./marks_store.js";
import { answerIds, questions, TOTAL } from "./page_data.js";

const WORST_FIRST = ["invalid", "disagree", "outdated", "open", "flagged", "done", "optional"];

export const isInRange = (score, question) =>
  parseScore(score) >= 0 && parseScore(score) <= question.maximum;

/** Return whether a row was entered for an answer that has changed since. */
function isOutdated({ submission, question }, { version }) {
  if (!submission || submission === version) return false;
  const answerId = answerIds[submission]?.[question];
  return !answerId || answerId !== answerIds[version]?.[question];
}

/** Return the rows whose scores count: the instructor's, if that has one, or else all. */
export function deciding(rows) {
  const overruling = rows.filter((row) => row.overrules && row.score && !row.outdated);
  return overruling.length ? overruling : rows;
}

/** Return the provisional status and score of an edited answer, or nothing if it has no score. */
function provisionalDecision(rows, question) {
  const current = rows.filter((row) => !row.outdated);
  const scores = [...new Set(current.map((row) => row.score).filter(Boolean))];
  if (scores.some((score) => !isInRange(score, question))) return { status: "invalid" };
  if (scores.length > 1) return { status: "disagree" };
  if (scores.length) return { status: "done", score: parseScore(scores[0]) };
  const outdated = rows.filter((row) => row.outdated && (row.score || !current.length));
  if (outdated.length) return { status: "outdated" };
}

export class Progress {
  cache = new Map(); // by submission, then by question

  /** `marker` is the store of the person who is marking, once they have given a name. */
  constructor(marker) {
    this.marker = marker;
    const others = MarksStore.all().filter((store) => store.key !== marker?.key);
    this.stores = marker ? [marker, ...others] : others;
  }

  /** Forget what was worked out for a submission, after a mark on it has changed. */
  invalidate(submission) {
    this.cache.delete(submission);
  }

  /** Return an answer's { status, score, isLeft, rows }. A team has its members' worst status. */
  of(submission, question) {
    if (!this.cache.has(submission)) this.cache.set(submission, new Map());
    const byQuestion = this.cache.get(submission);
    if (!byQuestion.has(question)) {
      const each = submission.members.map((member) => this.ofMember(submission, member, question));
      const status = WORST_FIRST.find((worst) => each.some((one) => one.status === worst));
      const { score } = each.find((one) => one.status === status);
      const isLeft = status !== "done" && status !== "optional";
      byQuestion.set(question, { status, score, isLeft, rows: each.flatMap((one) => one.rows) });
    }
    return byQuestion.get(question);
  }

  ofMember(submission, member, question) {
    const rows = this.stores.flatMap((store) => {
      const row = store.row(member.id, question.name);
      if (!checksum(row)) return [];
      const outdated = isOutdated(row, submission);
      const { name: markerName, overrules } = store;
      return { ...row, outdated, markerName, overrules, isOwn: store === this.marker };
    });
    const isEdited = this.stores.some((store) => store.isEdited(member.id, question.name));
    const decision = isEdited
      ? provisionalDecision(deciding(rows), question)
      : member.decisions[question.name];
    if (decision) return { ...decision, rows };
    const hasTotal = question !== TOTAL && this.of(submission, TOTAL).status === "done";
    if (hasTotal) return { status: "optional", rows };
    if (member.required.includes(question.name)) return { status: "open", rows };
    const isFlagged = member.flagged.includes(question.name) && !rows.length;
    return { status: isFlagged ? "flagged" : "optional", rows };
  }

  /** Return the score that counts so far: a person's, or else that of the tests, if any. */
  score(submission, question) {
    return this.of(submission, question).score ?? submission.tests[question.name]?.score;
  }

  /** Return the sum of a submission's scores so far, and whether every question has one. */
  subtotal(submission) {
    const scores = questions.filter((q) => q !== TOTAL).map((q) => this.score(submission, q));
    const sum = scores.reduce((total, score) => total + (score ?? 0), 0);
    return { sum: Number(sum.toFixed(6)), isComplete: !scores.includes(undefined) };
  }
}
