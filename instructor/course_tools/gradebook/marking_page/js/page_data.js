// The data that page_data.py put in the page, and small helpers that every module uses.

export const $ = (id) => document.getElementById(id);

export const { storageScope, questions, submissions, answerIds, markers, instructor } = JSON.parse(
  $("data").textContent,
);

/** The "question" whose score is a student's whole mark. */
export const TOTAL = questions.find((question) => question.kind === "total");

/** Each student's submission, by id. The members of a team share one. */
export const submissionOf = new Map(
  submissions.flatMap((submission) => submission.members.map(({ id }) => [id, submission])),
);

const messages = JSON.parse($("messages").textContent);

/** Return a message of marking.html in the page's language: message("left", 3) is "3 left". */
export const message = (key, ...values) =>
  messages[key].replace(/\{(\d)\}/g, (_, index) => values[index]);

/** Create an element. Strings among the children become text, never markup. */
export function element(tag, properties, ...children) {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}
