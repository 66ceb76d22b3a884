// Starts a deck: fits each slide, and then starts reveal.js. interactive.js runs the explorers.
import Reveal from "reveal.js";
import Notes from "reveal.js/plugin/notes";
import Zoom from "reveal.js/plugin/zoom";
import { all } from "../../site/js/dom.js";
import { fit } from "./fit.js";

const ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End"];
const CONTROL_KEYS = { INPUT: ARROWS, SELECT: [...ARROWS, " ", "Enter"], BUTTON: [" ", "Enter"] };

// A focused control keeps the keys that move it. Others, such as Page Down, go to the deck.
function routeKey(event) {
  const { key, target } = event;
  if (CONTROL_KEYS[target.tagName]?.includes(key)) event.stopPropagation();
  else if (!["Tab", "Shift"].includes(key)) target.blur();
}

// Make the explorers repaint at the new scale, which they do whenever the theme is set.
function repaint() {
  document.documentElement.dataset.theme = "light";
}

// The speaker's window opens its copy of the deck on a slide's first step. If the copy reported
// that, the audience's window would go back to that step.
const QuietStart = {
  id: "quiet-start",
  init(deck) {
    const { postMessageEvents } = deck.getConfig();
    deck.configure({ postMessageEvents: false });
    deck.on("ready", () => deck.configure({ postMessageEvents }));
  },
};

async function start() {
  // The speaker's window has none of our styles, so it gets each formula as MathML alone.
  for (const drawn of all(".notes .katex-html")) drawn.remove();
  for (const piece of all(".notes math")) piece.removeAttribute("display"); // or each takes a line
  for (const image of all("img")) image.loading = "eager"; // the network may fail mid-lecture
  for (const area of all(".explorer-area")) area.addEventListener("keydown", routeKey);
  document.body.getBoundingClientRect(); // a layout, so that the fonts in use begin to load
  await document.fonts.ready;
  all(".frame").forEach(fit);
  window.Reveal = Reveal;
  Reveal.on("resize", repaint);
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    minScale: 0.1,
    center: false,
    hash: true,
    slideNumber: "c/t",
    controlsTutorial: false,
    transition: "none",
    scrollActivationWidth: null,
    pdfSeparateFragments: false,
    pdfMaxPagesPerSlide: 1,
    plugins: [Notes, Zoom, QuietStart],
  });
}

start();
