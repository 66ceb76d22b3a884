// A deck: reveal.js, over slides that have been made to fit. book.js runs their explorers.
import Reveal from "reveal.js";
import Notes from "reveal.js/plugin/notes";
import Zoom from "reveal.js/plugin/zoom";
import { fit } from "./fit.js";

const all = (selector) => [...document.querySelectorAll(selector)];
const ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End"];
const OWN_KEYS = { INPUT: ARROWS, SELECT: [...ARROWS, " ", "Enter"], BUTTON: [" ", "Enter"] };

// A control keeps the keys that work it. Any other, such as a clicker's Page Down, is the deck's.
function shareKeys(event) {
  const { key, target } = event;
  if (OWN_KEYS[target.tagName]?.includes(key)) event.stopPropagation();
  else if (!["Tab", "Shift"].includes(key)) target.blur();
}

// Explorers repaint when the theme is set, and so take on the sharpness of a new scale.
function repaint() {
  document.documentElement.dataset.theme = "light";
}

// The speaker's window opens its copy of the deck on a slide's first step. If the copy reported
// that, the room would be taken back there.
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
  for (const group of all(".stage .controls")) group.className = "knobs"; // reveal.js's name for its arrows
  for (const image of all("img")) image.loading = "eager"; // a hall's network may not last
  for (const stage of all(".stage")) stage.addEventListener("keydown", shareKeys);
  document.body.getBoundingClientRect(); // a layout, so that the fonts in use begin to load
  await document.fonts.ready;
  all(".sheet").forEach(fit);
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
