// Mark what a search found. Only text is wrapped: no element is replaced, so all stay alive.
import { make } from "./dom.js";
import { matches, patterns } from "./matching.js";

const LEFT_ALONE = "script, style, textarea, button, noscript, math, .explorer, .reply, .heading";

// The text nodes from each heading to the next.
function sections(article) {
  const [walker, found] = [document.createTreeWalker(article, NodeFilter.SHOW_ALL), [[]]];
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.matches?.("h1, h2, h3")) found.push([]);
    const isText = node.nodeType === Node.TEXT_NODE;
    if (isText && !node.parentElement.closest(LEFT_ALONE)) found.at(-1).push(node);
  }
  return found;
}

// From the end backwards, so that the positions still to come stay true.
function wrap(nodes, spans) {
  let end = nodes.reduce((sum, node) => sum + node.length, 0);
  for (const node of [...nodes].reverse()) {
    const start = end - node.length;
    for (const [from, to] of spans.filter(([a, b]) => a < end && b > start).reverse()) {
      const range = new Range();
      range.setStart(node, Math.max(from - start, 0));
      range.setEnd(node, Math.min(to - start, node.length));
      if (String(range).trim()) range.surroundContents(make("mark", { className: "highlighted" }));
    }
    end = start;
  }
}

export function highlight(article, query) {
  const wanted = patterns(query);
  for (const nodes of wanted ? sections(article) : []) {
    wrap(nodes, matches(nodes.map((node) => node.data).join(""), wanted).spans);
  }
}
