// Show one piece of work, and the guide beside it. Only typeset.py's output goes in as HTML.

import { signature } from "./book.js";
import { $, element, questions, say } from "./data.js";
import { TOTAL } from "./standing.js";

const quiet = (text) => element("p", { className: "quiet" }, text);
const listed = (lines) => lines.map((line) => element("li", {}, line));
const named = ({ id, name }) => (name && name !== id ? `${name} (${id})` : id);

export function label(paper) {
  if ($("hide").checked) return `#${paper.alias.slice(0, 6)}`;
  return paper.members.map((member) => member.name || member.id).join(", ");
}

/** Canvas's file names run a name together, as jansenpia. These are the words that make it up. */
function halves(name, text) {
  const words = text.match(/\p{L}+/gu) ?? [];
  const neighbours = words.slice(1).map((word, at) => [words[at], word]);
  return neighbours
    .filter(([a, b]) => [a + b, b + a].some((both) => both.toLowerCase() === name))
    .flat();
}

function textsIn(root) {
  const [walker, nodes] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

/** Students sign their answers, and markers greet them. Short ids would match any number. */
function maskNames(root, paper) {
  if (!$("hide").checked) return;
  const nodes = textsIn(root);
  const text = nodes.map((node) => node.data).join(" ");
  const partsOf = ({ id, name }) => [id, name, ...name.split(/[\s,]+/), ...halves(name, text)];
  const telling = paper.members.flatMap(partsOf).filter((part) => /^\D{2}|.{4}/u.test(part));
  if (!telling.length) return;
  const escaped = telling.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(`(?<![A-Za-z\\d])(${escaped.join("|")})(?![A-Za-z\\d])`, "g");
  for (const node of nodes) node.data = node.data.replace(pattern, "▒▒▒");
}

function writtenAnswer(answer) {
  if (!answer?.text) return [quiet(say("noAnswer"))];
  if ($("typed").checked) return [element("pre", {}, answer.text)];
  return [element("div", { innerHTML: answer.html })];
}

function codeAnswer(paper, name) {
  const [code, tests] = [paper.code[name], paper.tests[name]];
  const shown = code ? element("pre", {}, code) : quiet(say("noAnswer"));
  if (!tests) return [shown];
  const why = element("ul", { className: "lines" }, ...listed(tests.why));
  return [shown, quiet(say("tests", tests.score, ...tests.hidden)), why];
}

const notesOn = (paper) => [paper.file, ...paper.reasons].filter(Boolean);

function overview(paper, standings) {
  if (paper.missing) return [quiet(say("missing"))];
  if (paper.review && $("hide").checked) return [quiet(say("review"))];
  if (paper.review) return [element("ul", { className: "lines" }, ...listed(notesOn(paper)))];
  const line = (title, score, most) =>
    element("tr", {}, element("td", {}, title), element("td", {}, `${score ?? "–"} / ${most}`));
  const parts = questions.filter((question) => question !== TOTAL);
  const lines = parts.map((q) => line(q.title ?? q.name, standings.score(paper, q), q.most));
  return [element("table", {}, ...lines, line(say("sum"), standings.sum(paper), TOTAL.most))];
}

function about(paper, question) {
  const facts = ["late", "review", "excused"]
    .filter((fact) => paper[fact])
    .map((fact) => say(fact));
  if (paper.members.length > 1) facts.push(say("team", paper.members.length));
  const units = paper.written[question.name]?.text.match(/\p{sc=Han}|[^\s\p{sc=Han}]+/gu);
  if (units) facts.push(say("length", units.filter((unit) => /[\p{L}\p{N}]/u.test(unit)).length));
  return facts.join(" · ");
}

export function showWork(paper) {
  $("work").replaceChildren();
  if (!$("work-box").open) return;
  for (const [at, index] of paper.figures.entries()) {
    const src = `data:image/png;base64,${$(`figure-${index}`).textContent}`;
    $("work").append(element("img", { src, alt: say("figure", at + 1) }));
  }
  if (paper.leftOut) $("work").append(quiet(say("leftOut", paper.leftOut)));
  for (const { name, title } of questions) {
    const text = paper.code[name];
    if (text) $("work").append(element("h3", {}, title ?? name), element("pre", {}, text));
  }
  maskNames($("work"), paper);
}

export function showPaper(paper, question, standings) {
  $("who").textContent = $("hide").checked ? label(paper) : paper.members.map(named).join(", ");
  $("about").textContent = about(paper, question);
  const isWritten = question.kind === "written";
  $("typed-label").hidden = !isWritten;
  $("answer").classList.toggle("prose", isWritten);
  if (isWritten) $("answer").replaceChildren(...writtenAnswer(paper.written[question.name]));
  else if (question === TOTAL) $("answer").replaceChildren(...overview(paper, standings));
  else $("answer").replaceChildren(...codeAnswer(paper, question.name));
  maskNames($("answer"), paper);
  $("notes").replaceChildren(...listed(notesOn(paper)));
  $("notes-box").open = !$("hide").checked && paper.reasons.length > 0 && question !== TOTAL;
  $("work-title").textContent = say("work", paper.figures.length + paper.leftOut);
  showWork(paper);
}

function heldLine(by, row) {
  const cells = [row.score, row.comment, row.stale && `(${say("earlier")})`].filter(Boolean);
  return `${by}: ${cells.join(" · ")}`;
}

/** Every mark on this answer but the one in the boxes, and what stands in the way of a total. */
export function showHeld(paper, question, standings, inBoxes) {
  const { state, rows } = standings.of(paper, question);
  const others = rows.filter((row) => !row.own || signature(row) !== signature(inBoxes));
  const lines = others.map((row) => {
    const by = row.own ? say("you") : row.by;
    const wholeTeam = paper.members.every(({ id }) =>
      others.some(
        (other) => other.id === id && heldLine(other.by, other) === heldLine(row.by, row),
      ),
    );
    return heldLine(wholeTeam ? by : `${by} → ${$("hide").checked ? "▒▒▒" : row.id}`, row);
  });
  const onFile = standings.mine?.onFile(paper.members[0].id, question.name);
  if (onFile && signature(onFile) !== signature(inBoxes)) {
    lines.push(heldLine(say("onFile", standings.mine.name), onFile));
  }
  const byTotal = paper.review || standings.of(paper, TOTAL).state === "done";
  if (question !== TOTAL && byTotal) lines.push(say("byTotal"));
  $("held").replaceChildren(...listed([...new Set(lines)]));
  if (["stale", "disagree", "doubt"].includes(state)) {
    $("held").append(element("li", { className: "warning" }, say(state)));
  }
  maskNames($("held"), paper);
}

export function showGuide(question) {
  $("statement-box").hidden = !question.statement;
  $("statement").innerHTML = question.statement ?? "";
  if (question.guide) $("guide").innerHTML = question.guide;
  else if (question.kind === "written") $("guide").replaceChildren(quiet(say("noGuide")));
  else if (question === TOTAL) $("guide").replaceChildren(say("totalGuide"));
  else $("guide").replaceChildren(say("overrideGuide"));
  if (question.solution) $("guide").append(element("pre", {}, question.solution));
}
