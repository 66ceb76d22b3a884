// Show one submission's answer, the other marks on it, and the marking guide.
//
// Only the output of safe_html.py is inserted as HTML. Everything else is inserted as text.

import { checksum } from "./marks_csv.js";
import { $, element, message, questions, TOTAL } from "./page_data.js";
import { deciding } from "./progress.js";

const mutedText = (text) => element("p", { className: "quiet" }, text);
const listItems = (lines) => lines.map((line) => element("li", {}, line));
const nameWithId = ({ id, name }) => (name && name !== id ? `${name} (${id})` : id);

/** Return what a submission is called on the page: its students' names, or its alias. */
export function displayName(submission) {
  if ($("hide").checked) return `#${submission.alias.slice(0, 6)}`;
  return submission.members.map((member) => member.name || member.id).join(", ");
}

/** Find the words in `text` that make up a name from Canvas, such as "jansenpia". */
function wordsOfJoinedName(name, text) {
  const words = text.match(/\p{L}+/gu) ?? [];
  const neighbours = words.slice(1).map((word, index) => [words[index], word]);
  return neighbours
    .filter(([a, b]) => [a + b, b + a].some((both) => both.toLowerCase() === name))
    .flat();
}

function textNodes(root) {
  const [walker, nodes] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

/**
 * Blank out the students' names and ids under `root`, if names are hidden. Students sign their
 * answers, and markers greet them. A short id is left, since it would match any number.
 */
function maskNames(root, submission) {
  if (!$("hide").checked) return;
  const nodes = textNodes(root);
  const text = nodes.map((node) => node.data).join(" ");
  const partsOf = ({ id, name }) => [
    id,
    name,
    ...name.split(/[\s,]+/),
    ...wordsOfJoinedName(name, text),
  ];
  const identifying = submission.members
    .flatMap(partsOf)
    .filter((part) => /^\D{2}|.{4}/u.test(part));
  if (!identifying.length) return;
  const escaped = identifying.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(`(?<![A-Za-z\\d])(${escaped.join("|")})(?![A-Za-z\\d])`, "g");
  for (const node of nodes) node.data = node.data.replace(pattern, "▒▒▒");
}

function writtenAnswer(answer) {
  if (!answer?.text) return [mutedText(message("noAnswer"))];
  if ($("typed").checked) return [element("pre", {}, answer.text)];
  return [element("div", { innerHTML: answer.html })];
}

function codeAnswer(submission, name) {
  const [code, tests] = [submission.code[name], submission.tests[name]];
  const shown = code ? element("pre", {}, code) : mutedText(message("noAnswer"));
  if (!tests) return [shown];
  const messages = element("ul", { className: "lines" }, ...listItems(tests.messages));
  const warnings = tests.warnings.map((text) => element("p", { className: "warning" }, text));
  return [...warnings, shown, mutedText(message("tests", tests.score, ...tests.hidden)), messages];
}

const notesOn = (submission) => [submission.file, ...submission.reasons].filter(Boolean);

/** Return the elements of the Totals tab: each question's score, or why there is none. */
function totalsOverview(submission, progress) {
  if (submission.missing) return [mutedText(message("missing"))];
  if (submission.review && $("hide").checked) return [mutedText(message("review"))];
  if (submission.review)
    return [element("ul", { className: "lines" }, ...listItems(notesOn(submission)))];
  const line = (title, score, maximum) =>
    element("tr", {}, element("td", {}, title), element("td", {}, `${score ?? "–"} / ${maximum}`));
  const parts = questions.filter((question) => question !== TOTAL);
  const lines = parts.map((q) => line(q.title ?? q.name, progress.score(submission, q), q.maximum));
  lines.push(line(message("sum"), progress.subtotal(submission).sum, TOTAL.maximum));
  return [element("table", {}, ...lines)];
}

/** Return the facts shown beside a name, such as "late · words: 120". */
function describe(submission, question) {
  const facts = ["late", "review", "excused"]
    .filter((fact) => submission[fact])
    .map((fact) => message(fact));
  if (submission.members.length > 1) facts.push(message("team", submission.members.length));
  const words = submission.written[question.name]?.text.match(/\p{sc=Han}|[^\s\p{sc=Han}]+/gu);
  if (words)
    facts.push(message("length", words.filter((word) => /[\p{L}\p{N}]/u.test(word)).length));
  return facts.join(" · ");
}

let cells; // those of every notebook, which are parsed only once somebody opens one

function output(saved) {
  if (saved === null) return mutedText(message("omitted"));
  if (typeof saved === "string") return element("pre", { className: "output" }, saved);
  const src = `data:image/png;base64,${$(`figure-${saved}`).textContent}`;
  return element("img", { src, alt: message("figure") });
}

function notebookCell([index, ...outputs], position) {
  const { text, html } = cells[index] ?? {};
  let source = mutedText(message("omitted"));
  if (html && !$("typed").checked) source = element("div", { className: "prose", innerHTML: html });
  else if (text !== undefined) source = element("pre", {}, text);
  const number = element("span", { className: "quiet" }, message("cell", position + 1));
  return element("section", {}, number, source, ...outputs.map(output));
}

/** Fill the box with the whole notebook, but only while it is open, since notebooks are large. */
export function showNotebook(submission) {
  $("work-box").hidden = !submission.notebook.length;
  $("work").replaceChildren();
  if (!$("work-box").open) return;
  cells ??= JSON.parse($("cells").textContent);
  $("work").append(...submission.notebook.map(notebookCell));
  maskNames($("work"), submission);
}

/** Show a submission's answer to a question, with its notes. */
export function showSubmission(submission, question, progress) {
  $("who").textContent = $("hide").checked
    ? displayName(submission)
    : submission.members.map(nameWithId).join(", ");
  $("about").textContent = describe(submission, question);
  const isWritten = question.kind === "written";
  $("typed-label").hidden = !isWritten;
  $("answer").classList.toggle("prose", isWritten);
  if (isWritten) $("answer").replaceChildren(...writtenAnswer(submission.written[question.name]));
  else if (question === TOTAL) $("answer").replaceChildren(...totalsOverview(submission, progress));
  else $("answer").replaceChildren(...codeAnswer(submission, question.name));
  maskNames($("answer"), submission);
  $("notes").replaceChildren(...listItems(notesOn(submission)));
  $("notes-box").open = !$("hide").checked && submission.reasons.length > 0 && question !== TOTAL;
  showNotebook(submission);
}

function markLine(by, row) {
  const cells = [row.score, row.comment, row.outdated && `(${message("earlier")})`].filter(Boolean);
  return `${by}: ${cells.join(" · ")}`;
}

/** List every mark on this answer except the one in the boxes, and any problem with them. */
export function showOtherMarks(submission, question, progress, inBoxes) {
  const { status, rows } = progress.of(submission, question);
  const others = rows.filter((row) => !row.isOwn || checksum(row) !== checksum(inBoxes));
  const lines = others.map((row) => {
    const by = row.isOwn ? message("you") : row.markerName;
    const wholeTeam = submission.members.every(({ id }) =>
      others.some(
        (other) =>
          other.id === id && markLine(other.markerName, other) === markLine(row.markerName, row),
      ),
    );
    return markLine(wholeTeam ? by : `${by} → ${$("hide").checked ? "▒▒▒" : row.id}`, row);
  });
  const onFile = progress.marker?.fileRow(submission.members[0].id, question.name);
  if (checksum(onFile) && checksum(onFile) !== checksum(inBoxes)) {
    lines.push(markLine(message("onFile", progress.marker.name), onFile));
  }
  if (deciding(rows).length < rows.length) lines.push(message("overruled"));
  if (status === "flagged") lines.push(message("flagged"));
  const byTotal = submission.review || progress.of(submission, TOTAL).status === "done";
  if (question !== TOTAL && byTotal) lines.push(message("byTotal"));
  $("other-marks").replaceChildren(...listItems([...new Set(lines)]));
  const isInvalidInFile = status === "invalid" && !$("score-error").textContent;
  if (status === "outdated" || status === "disagree" || isInvalidInFile) {
    $("other-marks").append(element("li", { className: "warning" }, message(status)));
  }
  maskNames($("other-marks"), submission);
}

/** Show a question's statement and its marking guide or solution. */
export function showGuide(question) {
  $("statement-box").hidden = !question.statement;
  $("statement").innerHTML = question.statement ?? "";
  if (question.guide) $("guide").innerHTML = question.guide;
  else if (question.kind === "written") $("guide").replaceChildren(mutedText(message("noGuide")));
  else if (question === TOTAL) $("guide").replaceChildren(message("totalGuide"));
  else $("guide").replaceChildren(message("overrideGuide"));
  if (question.solution) $("guide").append(element("pre", {}, question.solution));
}
