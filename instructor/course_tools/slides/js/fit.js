// Makes a slide fit: its figure as large as can be, and its type no smaller than it must be.
const SIZES = [1, 0.94, 0.88, 0.82, 0.76, 0.7, 0.6, 0.5];
const LAYOUTS = ["round", "beside", "beside wide"];
const LEGIBLE = 18; // pixels: printed text wraps rather than shrink below this
const ROOMY = 1.15; // for a slide of few words
const SHARPEST = 2.2; // times a figure's size in the notebook; its file has two pixels for each

const all = (selector, root) => [...root.querySelectorAll(selector)];
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const heightOf = (element) => element.offsetHeight;
const spills = (box) =>
  box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;

// Code, tables and formulas do not wrap, so each shrinks by itself to the width that it has.
function narrow(body) {
  for (const element of all("pre, table, .formula", body)) {
    element.style.removeProperty("--narrow");
    element.classList.remove("wrapped");
    const share = element.parentElement.clientWidth / element.offsetWidth;
    if (share >= 1) continue;
    const least = LEGIBLE / parseFloat(getComputedStyle(element).fontSize);
    if (element.matches(".printed") && share < least) element.classList.add("wrapped");
    else element.style.setProperty("--narrow", 0.99 * share);
  }
}

function setSize(body, size) {
  body.style.setProperty("--size", size);
  narrow(body);
}

// The enlargement at which the figures, one above the other, fill the room that the words leave.
function enlargement(picture) {
  const rows = all("figure", picture).map((figure) => all("img", figure));
  const length = (side) => (image) => Number(image.getAttribute(side));
  const width = Math.max(...rows.map((row) => sum(row.map(length("width")))));
  const height = sum(rows.map(([first]) => length("height")(first)));
  return Math.min(SHARPEST, picture.clientWidth / width, picture.clientHeight / height);
}

// The words go beside the figure or round it. Smaller type has to buy a much larger figure.
function arrange(body, picture) {
  function attempt(layout, size) {
    body.dataset.layout = layout;
    setSize(body, size);
    const scale = enlargement(picture);
    picture.style.setProperty("--scale", scale);
    const squeezed = all("pre", body).map((pre) => pre.style.getPropertyValue("--narrow") || 1);
    const whole = Math.min(body.querySelector(".wrapped") ? 0.7 : 1, ...squeezed);
    return spills(body) ? -size : scale * size ** 2 * whole;
  }
  let [best, highest] = [null, -Infinity];
  for (const size of SIZES) {
    if (highest > 0 && size < 0.9) break; // any smaller only if nothing else fits
    for (const layout of LAYOUTS) {
      const merit = attempt(layout, size);
      if (merit > highest) [best, highest] = [[layout, size], merit];
    }
  }
  attempt(...best);
  picture.style.setProperty("--drawn", `${sum(all("figure", picture).map(heightOf)) + 24}px`);
}

function shrink(box, sizes) {
  for (const size of sizes) {
    setSize(box, size);
    if (!spills(box)) return;
  }
}

export function fit(sheet) {
  const [body, picture, steps] = [".body", ".picture", ".steps"].map((s) => sheet.querySelector(s));
  if (picture) return arrange(body, picture);
  if (steps) return shrink(steps, SIZES);
  const used = sum([...body.children].map(heightOf));
  shrink(body, used < 0.5 * body.clientHeight ? [ROOMY, ...SIZES] : SIZES);
}
