// Fits what cannot wrap to the page's width: a formula shrinks, and a table's rows become cards.
import { all } from "./dom.js";

const widthOf = (element) => element.getBoundingClientRect().width;

function fitFormula(formula) {
  formula.style.fontSize = "";
  const room = widthOf(formula.closest("p, li, td, th, div") ?? formula.parentElement);
  const widest = Math.max(...all(".katex-base", formula).map(widthOf));
  if (room && widest > room) formula.style.fontSize = `${Math.floor((99 * room) / widest)}%`;
}

function fitTable(table) {
  table.classList.remove("stacked");
  if (widthOf(table) <= widthOf(table.parentElement) + 1) return;
  const headings = all("thead th", table).map((cell) => cell.innerHTML);
  for (const cell of all("tbody td:not(:has(.heading))", table)) {
    cell.innerHTML = `<b class="heading">${headings[cell.cellIndex] ?? ""}</b><div>${cell.innerHTML}</div>`;
  }
  table.classList.add("stacked");
}

export function fitWidth(root = document) {
  all("table", root).forEach(fitTable);
  all(".formula", root).forEach(fitFormula);
}
