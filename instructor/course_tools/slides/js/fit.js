// Makes a slide's content fit, with its figure and its type as large as they can be.
import { all } from "../../site/js/dom.js";

const SIZES = [1, 0.94, 0.88, 0.82, 0.76, 0.7, 0.6, 0.5];
const LAYOUTS = ["stacked", "beside", "beside wide"];
const MIN_PRINTED_SIZE = 18; // pixels: printed text wraps rather than shrink below this
const LARGE_SIZE = 1.15; // the type size of a slide with few words
const MAX_FIGURE_SCALE = 2.2; // its file has twice the pixels that the notebook shows

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const heightOf = (element) => element.offsetHeight;
const overflows = (box) =>
  box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;

// Code, tables and formulas do not wrap, so each shrinks by itself to the width that it has.
function shrinkWideElements(body) {
  for (const element of all("pre, table, .formula", body)) {
    element.style.removeProperty("--shrink");
    element.classList.remove("wrapped");
    const share = element.parentElement.clientWidth / element.offsetWidth;
    if (share >= 1) continue;
    const least = MIN_PRINTED_SIZE / parseFloat(getComputedStyle(element).fontSize);
    if (element.matches(".printed") && share < least) element.classList.add("wrapped");
    else element.style.setProperty("--shrink", 0.99 * share);
  }
}

function setSize(body, size) {
  body.style.setProperty("--size", size);
  shrinkWideElements(body);
}

// Return the scale at which the figures, one above the other, fill the space that the text leaves.
function figureScale(figureArea) {
  const rows = all("figure", figureArea).map((figure) => all("img", figure));
  const length = (side) => (image) => Number(image.getAttribute(side));
  const width = Math.max(...rows.map((row) => sum(row.map(length("width")))));
  const height = sum(rows.map(([first]) => length("height")(first)));
  const { clientWidth, clientHeight } = figureArea;
  return Math.min(MAX_FIGURE_SCALE, clientWidth / width, clientHeight / height);
}

// Try the text above and below the figure, and beside it, at each type size, and keep the best.
// Smaller type is chosen only if it makes the figure much larger.
function layOutFigure(body, figureArea) {
  function attempt(layout, size) {
    body.dataset.layout = layout;
    setSize(body, size);
    const scale = figureScale(figureArea);
    figureArea.style.setProperty("--scale", scale);
    const shrunk = all("pre", body).map((pre) => pre.style.getPropertyValue("--shrink") || 1);
    const legibility = Math.min(body.querySelector(".wrapped") ? 0.7 : 1, ...shrunk);
    return overflows(body) ? -size : scale * size ** 2 * legibility;
  }
  let [best, highest] = [null, -Infinity];
  for (const size of SIZES) {
    if (highest > 0 && size < 0.9) break; // any smaller only if nothing else fits
    for (const layout of LAYOUTS) {
      const score = attempt(layout, size);
      if (score > highest) [best, highest] = [[layout, size], score];
    }
  }
  attempt(...best);
  const height = sum(all("figure", figureArea).map(heightOf));
  figureArea.style.setProperty("--figure-height", `${height + 24}px`);
}

// Use the first of the type sizes at which the content fits.
function fitText(box, sizes) {
  for (const size of sizes) {
    setSize(box, size);
    if (!overflows(box)) return;
  }
}

export function fit(frame) {
  const body = frame.querySelector(".body");
  const figureArea = frame.querySelector(".figure-area");
  const steps = frame.querySelector(".steps");
  if (figureArea) return layOutFigure(body, figureArea);
  if (steps) return fitText(steps, SIZES);
  const used = sum([...body.children].map(heightOf));
  fitText(body, used < 0.5 * body.clientHeight ? [LARGE_SIZE, ...SIZES] : SIZES);
}
