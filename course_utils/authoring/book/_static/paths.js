/* global requirejs */
// The widget manager asks a CDN for anywidget unless it is told where the local copy is.
const here = new URL(".", document.currentScript.src).href;
requirejs.config({ paths: { anywidget: `${here}anywidget`, "@jupyter-widgets": here.slice(0, -1) } });

// It also hands every label to MathJax 2. The page has MathJax 3, and the labels have no LaTeX.
addEventListener("DOMContentLoaded", () => {
  if (window.MathJax) window.MathJax.Hub = { Queue() {} };
});
