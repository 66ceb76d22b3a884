// Reads a JSON list of [TeX, whether it is a display], and prints a JSON list of KaTeX's HTML.
import { json } from "node:stream/consumers";
import katex from "katex";

function typeset([tex, displayMode]) {
  try {
    return katex.renderToString(tex, { displayMode, strict: false });
  } catch (error) {
    console.error(`${tex}: ${error.rawMessage}`);
    process.exit(1);
  }
}

console.log(JSON.stringify((await json(process.stdin)).map(typeset)));
