// The frame round a lesson: theme, menu, search and links to sections. It runs before the page shows.
import { all } from "./dom.js";
import { fit } from "./fit.js";
import { highlight } from "./highlight.js";
import { search } from "./search.js";
import { keep, recall } from "./store.js";

const root = document.documentElement;
const system = matchMedia("(prefers-color-scheme: dark)");

function applyTheme() {
  root.dataset.theme = recall("theme") ?? (system.matches ? "dark" : "light");
}

// A choice that agrees with the system is not kept, so the page follows the system again.
function switchTheme() {
  const dark = root.dataset.theme !== "dark";
  root.dataset.theme = dark ? "dark" : "light";
  keep("theme", dark === system.matches ? null : root.dataset.theme);
}

// The linked heading or, if it would be out of sight from there, the first word found below it.
function destination() {
  const heading = document.getElementById(location.hash.slice(1));
  const follows = (mark) =>
    heading.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING;
  const mark = all("mark.highlighted").find((mark) => !heading || follows(mark));
  if (!mark) return heading;
  const shown = mark.closest("details:not([open])") ?? mark; // an answer stays folded
  const drop = shown.getBoundingClientRect().top - (heading ?? root).getBoundingClientRect().top;
  return drop < 0.8 * innerHeight ? heading : shown;
}

// Fonts and fitting move the text a little after the browser has jumped to a section.
function arrive() {
  let wanted = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, () => (wanted = false));
  function settle() {
    fit();
    if (wanted) destination()?.scrollIntoView({ behavior: "instant" });
  }
  settle();
  document.fonts.ready.then(settle);
  new ResizeObserver(() => requestAnimationFrame(() => fit())).observe(
    document.querySelector(".bar"),
  );
  document.addEventListener("toggle", ({ target }) => fit(target), { capture: true });
}

applyTheme();
system.onchange = applyTheme;
addEventListener("DOMContentLoaded", () => {
  const [menu, index] = ["contents", "search-index"].map((id) => document.getElementById(id));
  const other = document.querySelector(".language-switch");
  document.querySelector(".theme").onclick = switchTheme;
  menu.addEventListener("click", ({ target }) => target.closest("a") && menu.hidePopover?.());
  other.addEventListener("click", () => (other.hash = location.hash));
  if (index) search(index);
  highlight(
    document.querySelector("article"),
    new URLSearchParams(location.search).get("highlight") ?? "",
  );
  arrive();
});
