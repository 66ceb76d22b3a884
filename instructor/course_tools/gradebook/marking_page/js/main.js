// The marking page's controller: which answer is on show, and what each key and button does.

import {
  displayName,
  showGuide,
  showNotebook,
  showOtherMarks,
  showSubmission,
} from "./answer_view.js";
import { storage } from "./local_storage.js";
import { safeFileName, withoutCopyNumber } from "./marker_names.js";
import { checksum, fromCsv, normaliseComment, normaliseScore, toCsv } from "./marks_csv.js";
import { MarksStore } from "./marks_store.js";
import {
  $,
  answerIds,
  element,
  message,
  questions,
  submissionOf,
  submissions,
  TOTAL,
} from "./page_data.js";
import { isInRange, Progress } from "./progress.js";
import {
  addAllReusable,
  addReusable,
  linesOf,
  removeReusable,
  reusableComments,
  rewordReusable,
  toggleLine,
} from "./reusable_comments.js";

const MAX_PARTS = 6;
const STATUS_SYMBOLS = { open: "●", flagged: "⚑", invalid: "!", disagree: "≠", outdated: "↻" };

let marker; // the MarksStore of the person marking, once they have given a name
let progress = new Progress();
let question = questions[0];
let submission;
let roster = new Map(); // the submissions on show, in order, each with its button

const showStatus = (text) => ($("status").textContent = text);
const isLeft = (one, asked = question) => progress.of(one, asked).isLeft;

const hasWork = (one) => !one.missing && !one.excused;
const byAlias = (a, b) => a.alias.localeCompare(b.alias);

// For each submission, how many that need marking come before it in the order of their aliases.
const workBefore = new Map();
let workCount = 0;
for (const one of [...submissions].sort(byAlias)) {
  workBefore.set(one, workCount);
  if (hasWork(one)) workCount++;
}

/**
 * Return the submissions in one part of the class: "2/3" is the second of three. The parts are
 * equal runs in the order of aliases, so a late submission moves at most one other across each
 * boundary.
 */
function submissionsInPart(value) {
  const [part, parts] = value.split("/").map(Number);
  const partOf = (one) =>
    Math.min(parts, 1 + Math.floor((workBefore.get(one) * parts) / (workCount || 1)));
  return submissions.filter((one) => partOf(one) === part);
}

function matchesSearch(one, wanted) {
  const ids = $("hide").checked ? [] : one.members.map((member) => member.id);
  const answer = one.written[question.name]?.text ?? one.code[question.name] ?? "";
  const comments = progress.of(one, question).rows.map((row) => row.comment);
  return [displayName(one), ...ids, answer, ...comments].some((text) =>
    text.toLowerCase().includes(wanted),
  );
}

/** Return the submissions to list, given the part of the class and the search. */
function listedSubmissions() {
  const wanted = $("find").value.trim().toLowerCase();
  const markable = (one) => question === TOTAL || !one.missing || isLeft(one);
  const found = submissionsInPart($("part").value).filter(
    (one) => markable(one) && matchesSearch(one, wanted),
  );
  if ($("hide").checked) found.sort(byAlias);
  if (question === TOTAL) found.sort((a, b) => b.review - a.review);
  return found;
}

/** Return the marker's own row for the answer on show, if there is one. */
function ownRow() {
  return submission.members.map(({ id }) => marker?.row(id, question.name)).find(checksum);
}

/** Return the score that counts if the marker enters nothing, for display. */
function scoreSoFar(one) {
  const given = progress.score(one, question);
  if (given !== undefined || question !== TOTAL) return given ?? "";
  if (one.review || one.missing) return "";
  const { sum, isComplete } = progress.subtotal(one);
  return isComplete ? sum : `${sum}+?`;
}

// Drawing

function drawRosterLine(one) {
  const { status, rows } = progress.of(one, question);
  const button = roster.get(one);
  button.className = rows.some((row) => row.comment) ? `${status} commented` : status;
  button.lastChild.textContent = STATUS_SYMBOLS[status] ?? scoreSoFar(one);
}

function drawRoster() {
  const line = (one) =>
    element(
      "button",
      { tabIndex: -1, onclick: () => goTo(question, one) },
      element("span", {}, displayName(one)),
      element("b", {}),
    );
  roster = new Map(listedSubmissions().map((one) => [one, line(one)]));
  for (const one of roster.keys()) drawRosterLine(one);
  $("roster").replaceChildren(...roster.values());
}

/** Update how many answers are left in each tab, the progress bar and the unsaved count. */
function drawCounts() {
  const part = submissionsInPart($("part").value);
  for (const [asked, tab] of tabs) {
    const left = part.filter((one) => isLeft(one, asked)).length;
    const noneLeft = asked.kind === "automatic" ? "" : " ✓";
    tab.lastChild.textContent = left ? ` ${message("left", left)}` : noneLeft;
    tab.ariaCurrent = asked === question ? "true" : null;
  }
  const statuses = part.map((one) => progress.of(one, question).status);
  $("progress").max = statuses.filter((status) => status !== "optional").length || 1;
  $("progress").value = statuses.filter((status) => status === "done").length;
  const unsaved = marker?.unsavedRows.length;
  $("unsaved").textContent = unsaved ? message("unsaved", unsaved) : "";
  $("no-storage").hidden = storage.isPersistent;
}

function reusableLine(reusable) {
  const { text, letter } = reusable;
  const key = letter ? [element("kbd", {}, letter), " "] : [];
  const ariaPressed = String(linesOf($("comment").value).includes(text));
  const tool = (sign, title, onclick) =>
    element("button", { className: "tool", title, ariaLabel: title, onclick }, sign);
  return element(
    "div",
    {},
    element("button", { ariaPressed, onclick: () => toggleReusable(text) }, ...key, text),
    tool("✎", message("reword"), () => askForWording(reusable)),
    tool("×", message("forget"), () => dropReusable(text)),
  );
}

function drawReusableComments() {
  const kept = marker && submission ? reusableComments(marker, question.name) : [];
  $("reusable").replaceChildren(...kept.map(reusableLine));
}

/** Fill the comment box, ending with a new line so that more text is a separate comment. */
function setComment(text) {
  $("comment").value = text ? `${text}\n` : "";
}

function hasInvalidScore() {
  return $("score").value.trim() !== "" && !isInRange($("score").value, question);
}

/** Update everything that depends on what is in the score and comment boxes. */
function drawEntry() {
  $("score").ariaInvalid = String(hasInvalidScore());
  $("score").placeholder = scoreSoFar(submission);
  $("score-error").textContent = hasInvalidScore() ? message("range", question.maximum) : "";
  showOtherMarks(submission, question, progress, ownRow());
  drawRosterLine(submission);
}

function drawSubmission() {
  $("submission").hidden = !submission;
  $("nobody").hidden = Boolean(submission);
  $("roster").querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (submission) {
    showSubmission(submission, question, progress);
    const { score = "", comment = "" } = ownRow() ?? {};
    // A box is left alone if it means the same, since "7," may be the start of 7,5.
    if (normaliseScore($("score").value) !== score) $("score").value = score;
    if (normaliseComment($("comment").value) !== comment) setComment(comment);
    $("score-label").textContent = question === TOTAL ? message("total") : message("score");
    $("maximum").textContent = question.maximum;
    $("fields").disabled = !marker;
    drawEntry();
    roster.get(submission).ariaCurrent = "true";
    roster.get(submission).scrollIntoView({ block: "nearest" });
  }
  drawReusableComments();
  drawCounts();
}

function drawAll() {
  drawRoster();
  const shown = [...roster.keys()];
  if (!roster.has(submission)) submission = shown.find((one) => isLeft(one)) ?? shown[0];
  showGuide(question);
  drawSubmission();
}

// Moving and entering

function focusScore() {
  if (!marker) return $("marker").focus();
  $("score").focus({ preventScroll: true });
  $("score").select();
}

/** Show a submission's answer to a question. With no submission, show the first one left. */
function goTo(asked, one) {
  if (marker && submission) addReusable(marker, question.name, ownRow()?.comment ?? "");
  const isDrawn = asked === question && roster.has(one);
  [question, submission] = [asked, one];
  if (isDrawn) drawSubmission();
  else drawAll();
  showStatus(marker ? "" : message("nameFirst"));
  document.querySelector("main").scrollTop = 0;
  focusScore();
}

/** Record what is in the score and comment boxes. */
function enter() {
  const score = normaliseScore($("score").value);
  marker.enter(submission, question.name, score, normaliseComment($("comment").value));
  progress.invalidate(submission);
  drawEntry();
  drawReusableComments();
  drawCounts();
}

function toggleReusable(text) {
  setComment(toggleLine($("comment").value, text));
  enter();
  $("score").focus();
}

function dropReusable(text) {
  removeReusable(marker, question.name, text);
  drawReusableComments();
  focusScore();
}

function askForWording(reusable) {
  const wording = normaliseComment(prompt(message("reword"), reusable.text) ?? "");
  if (wording) rewordReusable(marker, question.name, reusable, wording);
  progress = new Progress(marker);
  drawAll();
  focusScore();
}

/** Move up or down the list of students, unless the score must be corrected first. */
function step(by) {
  const shown = [...roster.keys()];
  if (!hasInvalidScore()) goTo(question, shown[shown.indexOf(submission) + by] ?? submission);
}

function firstQuestionLeft() {
  const part = submissionsInPart($("part").value);
  return questions.find((asked) => part.some((one) => isLeft(one, asked)));
}

/** Move to the next answer that is left, and at the end to the next question with any left. */
function next() {
  if (hasInvalidScore()) return focusScore();
  if (isLeft(submission) && ownRow()) enter(); // keeps a mark that was given to an earlier version
  const shown = [...roster.keys()];
  const at = shown.indexOf(submission);
  const following = [...shown.slice(at + 1), ...shown.slice(0, at)].find((one) => isLeft(one));
  if (following) return goTo(question, following);
  if (question.kind === "automatic") return step(1);
  goTo(question, submission);
  if (isLeft(submission)) return showStatus(message("lastOne"));
  if ($("find").value.trim()) return showStatus(message("noneFound"));
  const [done, coming] = [question, firstQuestionLeft()];
  if (coming) {
    goTo(coming);
    return showStatus(message("nextQuestion", tabName(done), tabName(coming)));
  }
  showStatus(message("allDone"));
  $("save").focus();
}

function onScoreKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const arrow = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const reusable = reusableComments(marker, question.name).find(
    (p) => p.letter === event.key.toLowerCase(),
  );
  if (arrow) step(arrow);
  else if (reusable) toggleReusable(reusable.text);
  else return;
  event.preventDefault();
}

function onEnter(event) {
  const isUsingInputMethod = event.isComposing || event.keyCode === 229; // 229 is for Safari
  if (event.key !== "Enter" || event.shiftKey || isUsingInputMethod) return;
  event.preventDefault();
  if (!event.repeat) next();
}

// Markers and their files

/** Start marking under this name, carrying on from that marker's file and stored work. */
function switchMarker(name) {
  storage.refresh();
  const wanted = name ? new MarksStore(name) : undefined;
  const refused = wanted?.file?.unreadable;
  const chosenPart = marker ? "" : $("part").value.replace("1/1", ""); // before giving a name
  marker = refused ? undefined : wanted;
  submission = undefined;
  if (marker) {
    addAllReusable(marker);
    storage.set(["last marker"], marker.name);
    if (chosenPart) marker.part = chosenPart;
    $("part").value = marker.part;
    $("part").value ||= "1/1";
  }
  $("marker").value = marker?.name ?? "";
  progress = new Progress(marker);
  $("markers").replaceChildren(...progress.stores.map((one) => new Option(one.name)));
  goTo(firstQuestionLeft() ?? question);
  if (refused) showStatus(message("nameTaken", wanted.name));
  else if (marker) showStatus(progress.stores.flatMap(reminders).join(" "));
}

/** Return warnings about a marker's work that has not reached the marks folder properly. */
function reminders(store) {
  const { name, unsavedRows, undeliveredRows } = store;
  const lines = [];
  if (store !== marker && unsavedRows.length) {
    lines.push(message("othersUnsaved", name, unsavedRows.length));
  }
  if (store.file && name !== withoutCopyNumber(name)) {
    lines.push(message("repeatedDownload", name, withoutCopyNumber(name)));
  }
  if (undeliveredRows.length) lines.push(message("undelivered", name, undeliveredRows.length));
  return lines;
}

function refreshFromOtherTabs() {
  if (!storage.refresh()) return;
  progress = new Progress(marker);
  drawAll();
}

/** Show the first of the marker's scores that is invalid, and return whether there is one. */
function showInvalidRow() {
  for (const row of marker.rows) {
    const [one, asked] = [submissionOf.get(row.id), questions.find((q) => q.name === row.question)];
    if (!one || !asked || !row.score || isInRange(row.score, asked)) continue;
    $("find").value = "";
    if (!submissionsInPart($("part").value).includes(one)) $("part").value = "1/1";
    goTo(asked, one);
    return submission === one;
  }
  return false;
}

/** Download the marker's file. */
function save() {
  if (!marker) return focusScore();
  refreshFromOtherTabs();
  if (!marker.rows.length) return showStatus(message("nothingToSave"));
  if (showInvalidRow()) return showStatus(message("mendFirst"));
  const rows = marker.exportRows();
  const href = URL.createObjectURL(new Blob([toCsv(rows, marker.part)], { type: "text/csv" }));
  element("a", { href, download: `${marker.name}.csv` }).click();
  drawCounts();
  showStatus(message("saved", `${marker.name}.csv`, rows.filter(checksum).length));
}

/** Load a saved file, and switch to its marker, so that no two files come to hold its rows. */
async function load(file) {
  const refuse = (reason) => showStatus(message("notLoaded", file.name, message(reason)));
  const rows = fromCsv(await file.text());
  // A spreadsheet rewrites the id 007 as 7, which leaves known work under an unknown id.
  const hasAlteredId = (row) => !submissionOf.has(row.id) && row.submission in answerIds;
  if (!rows || rows.some(hasAlteredId)) return refuse("otherFormat");
  const isForThisClass = (row) =>
    submissionOf.has(row.id) && (!row.submission || row.submission in answerIds);
  if (!rows.some(isForThisClass)) return refuse("otherClass");
  switchMarker(withoutCopyNumber(safeFileName(file.name)));
  if (!marker) return;
  // A row with no time was edited by hand, so only the marker can say whether it is the newer one.
  const differing = rows.filter((row) => !row.time && marker.conflictsWith(row));
  const takeAll = !differing.length || confirm(message("differ", differing.length, file.name));
  for (const row of rows) {
    if (takeAll || !differing.includes(row)) marker.importRow(row);
  }
  const part = rows.find((row) => row.part)?.part;
  if (part && part !== "1/1") marker.part = part;
  switchMarker(marker.name);
  showStatus(message("loaded", file.name, rows.filter(checksum).length, marker.name));
}

// Setting up

const tabName = (asked) => (asked === TOTAL ? asked.title : asked.name);

function tabFor(asked) {
  const onclick = () =>
    goTo(asked, asked.kind === "automatic" || $("find").value ? submission : undefined);
  return element(
    "button",
    { title: asked.title ?? "", onclick },
    tabName(asked),
    element("span", {}),
  );
}

const tabs = new Map(questions.map((asked) => [asked, tabFor(asked)]));
$("questions").append(...tabs.values());
if (questions.at(-1) !== TOTAL) tabs.get(TOTAL).after(element("span", {}, message("override")));

$("part").append(new Option(message("wholeClass"), "1/1"));
for (let parts = 2; parts <= Math.min(MAX_PARTS, workCount); parts++) {
  for (let part = 1; part <= parts; part++) {
    const value = `${part}/${parts}`;
    const size = submissionsInPart(value).filter(hasWork).length;
    $("part").append(new Option(message("part", part, parts, size), value));
  }
}

$("marker").onchange = () => switchMarker(safeFileName($("marker").value));
$("marker").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  $("marker").blur(); // this fires onchange
  focusScore();
};
$("part").onchange = () => {
  if (marker) marker.part = $("part").value;
  goTo(question);
};
$("hide").onchange = () => {
  storage.set(["hide"], $("hide").checked);
  $("find").value = "";
  goTo(question);
};
$("typed").onchange = () => goTo(question, submission);
$("find").oninput = drawAll;
$("find").onkeydown = (event) => {
  if (event.key === "Enter" && !event.isComposing) focusScore();
};
$("work-box").ontoggle = () => submission && showNotebook(submission);
$("fields").oninput = enter;
$("score").onkeydown = onScoreKey;
$("fields").onkeydown = onEnter;
$("next").onclick = next;
$("save").onclick = save;
$("load").onclick = () => $("file-input").click();
$("file-input").onchange = async () => {
  if ($("file-input").files.length) await load($("file-input").files[0]);
  $("file-input").value = "";
};
addEventListener("keydown", (event) => {
  if (event.key?.toLowerCase() !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  save();
});
addEventListener("storage", refreshFromOtherTabs);
addEventListener("focus", refreshFromOtherTabs);
addEventListener("beforeunload", (event) => {
  if (progress.stores.some((store) => store.unsavedRows.length)) event.preventDefault();
});

$("hide").checked = storage.get("hide") ?? false;
switchMarker(storage.get("last marker"));
