// The marker's place in the class, and what each key and button does.

import { Book, signature } from "./book.js";
import { csv, plainComment, plainScore } from "./csv.js";
import { $, element, paperOf, papers, questions, say } from "./data.js";
import { fileName, rowsIn, withoutCopyNumber } from "./files.js";
import { label, showGuide, showHeld, showPaper, showWork } from "./paper.js";
import { forget, linesOf, phrases, remember, rememberAll, reword, toggled } from "./phrases.js";
import { inRange, Standings, TOTAL } from "./standing.js";
import { store } from "./store.js";

const MOST_PARTS = 6;
const SIGNS = { open: "●", faulty: "!", disagree: "≠", stale: "↻", doubt: "?" };

let book; // undefined until the marker gives a name
let standings = new Standings();
let question = questions[0];
let paper;
let roster = new Map(); // the papers on show, in order, each with its button

const tell = (text) => ($("said").textContent = text);
const isLeft = (one, asked = question) => standings.of(one, asked).left;

const isWork = (one) => !one.missing && !one.excused;
const byAlias = (a, b) => a.alias.localeCompare(b.alias);

// How many pieces of work come before each paper, by alias.
const places = new Map();
let workInAll = 0;
for (const one of [...papers].sort(byAlias)) {
  places.set(one, workInAll);
  if (isWork(one)) workInAll++;
}

/** Even runs of that order. A late submission moves at most one paper across each border. */
function inPart(value) {
  const [part, parts] = value.split("/").map(Number);
  const partOf = (one) =>
    Math.min(parts, 1 + Math.floor((places.get(one) * parts) / (workInAll || 1)));
  return papers.filter((one) => partOf(one) === part);
}

function isFound(one, wanted) {
  const ids = $("hide").checked ? [] : one.members.map((member) => member.id);
  const answer = one.written[question.name]?.text ?? one.code[question.name] ?? "";
  const comments = standings.of(one, question).rows.map((row) => row.comment);
  return [label(one), ...ids, answer, ...comments].some((text) =>
    text.toLowerCase().includes(wanted),
  );
}

function onShow() {
  const wanted = $("find").value.trim().toLowerCase();
  const markable = (one) => question === TOTAL || !one.missing || isLeft(one);
  const found = inPart($("part").value).filter((one) => markable(one) && isFound(one, wanted));
  if ($("hide").checked) found.sort(byAlias);
  if (question === TOTAL) found.sort((a, b) => b.review - a.review);
  return found;
}

function ownRow() {
  return paper.members.map(({ id }) => book?.row(id, question.name)).find(signature);
}

/** What counts if the marker enters nothing. */
function scoreSoFar(one) {
  const given = standings.score(one, question);
  if (given !== undefined || question !== TOTAL) return given ?? "";
  if (one.review || one.missing) return "";
  return standings.isComplete(one) ? standings.sum(one) : `${standings.sum(one)}+?`;
}

// Drawing

function drawLine(one) {
  const { state } = standings.of(one, question);
  const button = roster.get(one);
  button.className = state;
  button.lastChild.textContent = SIGNS[state] ?? scoreSoFar(one);
}

function drawRoster() {
  const line = (one) =>
    element(
      "button",
      { tabIndex: -1, onclick: () => go(question, one) },
      element("span", {}, label(one)),
      element("b", {}),
    );
  roster = new Map(onShow().map((one) => [one, line(one)]));
  for (const one of roster.keys()) drawLine(one);
  $("roster").replaceChildren(...roster.values());
}

function drawCounts() {
  const part = inPart($("part").value);
  for (const [asked, tab] of tabs) {
    const left = part.filter((one) => isLeft(one, asked)).length;
    const idle = asked.kind === "automatic" ? "" : " ✓";
    tab.lastChild.textContent = left ? ` ${say("left", left)}` : idle;
    tab.ariaCurrent = asked === question ? "true" : null;
  }
  const states = part.map((one) => standings.of(one, question).state);
  $("progress").max = states.filter((state) => state !== "optional").length || 1;
  $("progress").value = states.filter((state) => state === "done").length;
  const unsaved = book?.unsaved;
  $("unsaved").textContent = unsaved ? say("unsaved", unsaved) : "";
  $("no-storage").hidden = store.works;
}

function phraseLine(phrase) {
  const { text, letter } = phrase;
  const key = letter ? [element("kbd", {}, letter), " "] : [];
  const ariaPressed = String(linesOf($("comment").value).includes(text));
  const tool = (sign, title, onclick) =>
    element("button", { className: "tool", title, ariaLabel: title, onclick }, sign);
  return element(
    "div",
    {},
    element("button", { ariaPressed, onclick: () => toggle(text) }, ...key, text),
    tool("✎", say("reword"), () => askForWording(phrase)),
    tool("×", say("forget"), () => drop(text)),
  );
}

function drawPhrases() {
  const kept = book && paper ? phrases(book, question.name) : [];
  $("phrases").replaceChildren(...kept.map(phraseLine));
}

/** What the marker types next starts a line, and so is a comment of its own. */
function setComment(text) {
  $("comment").value = text ? `${text}\n` : "";
}

function isFaulty() {
  return $("score").value.trim() !== "" && !inRange($("score").value, question);
}

function drawEntry() {
  $("score").ariaInvalid = String(isFaulty());
  $("score").placeholder = scoreSoFar(paper);
  $("fault").textContent = isFaulty() ? say("range", question.most) : "";
  showHeld(paper, question, standings, ownRow());
  drawLine(paper);
}

function drawPaper() {
  $("paper").hidden = !paper;
  $("nobody").hidden = Boolean(paper);
  $("roster").querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (paper) {
    showPaper(paper, question, standings);
    const { score = "", comment = "" } = ownRow() ?? {};
    if (plainScore($("score").value) !== score) $("score").value = score; // "7," is on its way to 7,5
    if (plainComment($("comment").value) !== comment) setComment(comment);
    $("score-label").textContent = question === TOTAL ? say("total") : say("score");
    $("most").textContent = question.most;
    $("fields").disabled = !book;
    drawEntry();
    roster.get(paper).ariaCurrent = "true";
    roster.get(paper).scrollIntoView({ block: "nearest" });
  }
  drawPhrases();
  drawCounts();
}

function drawAll() {
  drawRoster();
  const shown = [...roster.keys()];
  if (!roster.has(paper)) paper = shown.find((one) => isLeft(one)) ?? shown[0];
  showGuide(question);
  drawPaper();
}

// Moving and entering

function focusScore() {
  if (!book) return $("marker").focus();
  $("score").focus({ preventScroll: true });
  $("score").select();
}

/** With no paper given, to the first that is left. */
function go(asked, one) {
  if (book && paper) remember(book, question.name, ownRow()?.comment ?? "");
  const isDrawn = asked === question && roster.has(one);
  [question, paper] = [asked, one];
  if (isDrawn) drawPaper();
  else drawAll();
  tell(book ? "" : say("nameFirst"));
  document.querySelector("main").scrollTop = 0;
  focusScore();
}

function enter() {
  book.enter(paper, question.name, plainScore($("score").value), plainComment($("comment").value));
  standings.forget(paper);
  drawEntry();
  drawPhrases();
  drawCounts();
}

function toggle(text) {
  setComment(toggled($("comment").value, text));
  enter();
  $("score").focus();
}

function drop(text) {
  forget(book, question.name, text);
  drawPhrases();
  focusScore();
}

function askForWording(phrase) {
  const wording = plainComment(prompt(say("reword"), phrase.text) ?? "");
  if (wording) reword(book, question.name, phrase, wording);
  standings = new Standings(book);
  drawAll();
  focusScore();
}

function step(by) {
  const shown = [...roster.keys()];
  if (!isFaulty()) go(question, shown[shown.indexOf(paper) + by] ?? paper);
}

function firstWithWork() {
  const part = inPart($("part").value);
  return questions.find((asked) => part.some((one) => isLeft(one, asked)));
}

function next() {
  if (isFaulty()) return focusScore();
  if (isLeft(paper) && ownRow()) enter(); // keeps a mark that was given to an earlier version
  const shown = [...roster.keys()];
  const at = shown.indexOf(paper);
  const following = [...shown.slice(at + 1), ...shown.slice(0, at)].find((one) => isLeft(one));
  if (following) return go(question, following);
  if (question.kind === "automatic") return step(1);
  go(question, paper);
  if (isLeft(paper)) return tell(say("lastOne"));
  if ($("find").value.trim()) return tell(say("noneFound"));
  const [done, coming] = [question, firstWithWork()];
  if (coming) {
    go(coming);
    return tell(say("nextQuestion", tabName(done), tabName(coming)));
  }
  tell(say("allDone"));
  $("save").focus();
}

function onScoreKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const arrow = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const phrase = phrases(book, question.name).find((p) => p.letter === event.key.toLowerCase());
  if (arrow) step(arrow);
  else if (phrase) toggle(phrase.text);
  else return;
  event.preventDefault();
}

function onEnter(event) {
  const choosesCharacters = event.isComposing || event.keyCode === 229; // Safari says only the latter
  if (event.key !== "Enter" || event.shiftKey || choosesCharacters) return;
  event.preventDefault();
  if (!event.repeat) next();
}

// Markers and their files

function become(name) {
  const wanted = name ? new Book(name) : undefined;
  const refused = wanted?.file?.unreadable;
  store.refresh();
  book = refused ? undefined : wanted;
  paper = undefined;
  if (book) {
    book.catchUp();
    rememberAll(book, book.rows);
    store.set(["last marker"], book.name);
    $("part").value = store.get("part", book.key);
    $("part").value ||= "1/1";
  }
  $("marker").value = book?.name ?? "";
  standings = new Standings(book);
  $("markers").replaceChildren(...standings.books.map((one) => new Option(one.name)));
  go(firstWithWork() ?? question);
  if (refused) tell(say("nameTaken", wanted.name));
  else if (book) tell(standings.books.flatMap(reminders).join(" "));
}

function reminders(one) {
  const lines = [];
  if (one !== book && one.unsaved) lines.push(say("othersUnsaved", one.name, one.unsaved));
  if (one.file && one.name !== withoutCopyNumber(one.name)) {
    lines.push(say("numbered", one.name, withoutCopyNumber(one.name)));
  }
  if (one.notFiled) lines.push(say("notFiled", one.name, one.notFiled));
  return lines;
}

function takeInOtherTabs() {
  if (!store.refresh()) return;
  standings = new Standings(book);
  drawAll();
}

function showFaultyRow() {
  for (const row of book.rows) {
    const [one, asked] = [paperOf.get(row.id), questions.find((q) => q.name === row.question)];
    if (!one || !asked || !row.score || inRange(row.score, asked)) continue;
    $("find").value = "";
    if (!inPart($("part").value).includes(one)) $("part").value = "1/1";
    go(asked, one);
    return paper === one;
  }
  return false;
}

function save() {
  if (!book) return focusScore();
  takeInOtherTabs();
  if (!book.rows.length) return tell(say("nothingToSave"));
  if (showFaultyRow()) return tell(say("mendFirst"));
  const rows = book.handOver();
  const href = URL.createObjectURL(new Blob([csv(rows)], { type: "text/csv" }));
  element("a", { href, download: `${book.name}.csv` }).click();
  drawCounts();
  tell(say("saved", `${book.name}.csv`, rows.length));
}

/** Excel in China saves GBK, and elsewhere Windows-1252, whose accents are seldom valid GBK. */
function decoded(bytes) {
  const encodings = bytes[0] === 0xff ? ["utf-16le"] : ["utf-8", "gb18030"];
  for (const encoding of encodings) {
    try {
      const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
      if (encoding !== "gb18030" || /\p{sc=Han}{2}/u.test(text)) return text;
    } catch {
      continue;
    }
  }
  return new TextDecoder("windows-1252").decode(bytes);
}

function rowsToLoad(bytes) {
  const rows = [...rowsIn(decoded(bytes)).values()];
  const isOurs = ({ id, submission }) =>
    paperOf.has(id) && (!submission || submission === paperOf.get(id).version);
  if (!rows.some(isOurs)) throw new Error(say("otherClass"));
  return rows;
}

/** A file's rows stay its marker's, or two files would come to hold them. */
async function load(file) {
  let rows;
  try {
    rows = rowsToLoad(new Uint8Array(await file.arrayBuffer()));
  } catch (error) {
    return tell(say("notLoaded", file.name, error.message));
  }
  become(withoutCopyNumber(fileName(file.name)));
  if (!book) return;
  const differing = rows.filter((row) => book.differs(row));
  const takeAll = !differing.length || confirm(say("differ", differing.length, file.name));
  for (const row of rows) {
    if (takeAll || !differing.includes(row)) book.adopt(row);
  }
  become(book.name);
  tell(say("loaded", file.name, rows.length, book.name));
}

// Setting up

const tabName = (asked) => (asked === TOTAL ? asked.title : asked.name);

function tabFor(asked) {
  const onclick = () =>
    go(asked, asked.kind === "automatic" || $("find").value ? paper : undefined);
  return element(
    "button",
    { title: asked.title ?? "", onclick },
    tabName(asked),
    element("span", {}),
  );
}

const tabs = new Map(questions.map((asked) => [asked, tabFor(asked)]));
$("questions").append(...tabs.values());
if (questions.at(-1) !== TOTAL) tabs.get(TOTAL).after(element("span", {}, say("override")));

$("part").append(new Option(say("wholeClass"), "1/1"));
for (let parts = 2; parts <= Math.min(MOST_PARTS, workInAll); parts++) {
  for (let part = 1; part <= parts; part++) {
    const value = `${part}/${parts}`;
    $("part").append(
      new Option(say("part", part, parts, inPart(value).filter(isWork).length), value),
    );
  }
}

$("marker").onchange = () => become(fileName($("marker").value));
$("marker").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  $("marker").blur(); // which makes a new name count
  focusScore();
};
$("part").onchange = () => {
  if (book) store.set(["part", book.key], $("part").value);
  go(question);
};
$("hide").onchange = () => {
  store.set(["hide"], $("hide").checked);
  $("find").value = "";
  go(question);
};
$("typed").onchange = () => go(question, paper);
$("find").oninput = drawAll;
$("find").onkeydown = (event) => {
  if (event.key === "Enter" && !event.isComposing) focusScore();
};
$("work-box").ontoggle = () => paper && showWork(paper);
$("fields").oninput = enter;
$("score").onkeydown = onScoreKey;
$("fields").onkeydown = onEnter;
$("next").onclick = next;
$("save").onclick = save;
$("load").onclick = () => $("chosen").click();
$("chosen").onchange = async () => {
  if ($("chosen").files.length) await load($("chosen").files[0]);
  $("chosen").value = "";
};
addEventListener("keydown", (event) => {
  if (event.key?.toLowerCase() !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  save();
});
addEventListener("storage", takeInOtherTabs);
addEventListener("focus", takeInOtherTabs);
addEventListener("beforeunload", (event) => {
  if (standings.books.some((one) => one.unsaved)) event.preventDefault();
});

$("hide").checked = store.get("hide") ?? false;
become(store.get("last marker"));
