// The search page. It lists the pages that match the query, each with its matching sections.
import { readJson, createElement } from "./dom.js";
import { matches, patterns, segmentChinese } from "./text_match.js";
import { tr } from "./language.js";

const CONTEXT = tr(70, 35); // characters on each side of a match

function excerpt(text, [from, to]) {
  const [start, end] = [Math.max(0, from - CONTEXT), to + CONTEXT];
  const line = createElement("p");
  const found = createElement("mark", { textContent: text.slice(from, to) });
  line.append(start ? "…" : "", text.slice(start, from), found, text.slice(to, end));
  line.append(end < text.length ? "…" : "");
  return line;
}

function hitsIn({ sections }, wanted) {
  const hits = sections.map(([anchor, heading, body]) => {
    const text = `${heading} ${body}`;
    const { spans, whole } = matches(text, wanted);
    const inHeading = whole && spans[0][0] < heading.length;
    return { anchor, heading, text, spans, score: whole ? spans.length + 5 * inHeading : 0.01 };
  });
  return hits.filter(({ spans }) => spans.length);
}

function result({ page, title, hits }, query) {
  const link = (textContent, anchor) =>
    createElement("a", {
      textContent,
      href: `${page}?highlight=${encodeURIComponent(query)}#${anchor}`,
    });
  const [item, heading] = [createElement("li"), createElement("h2")];
  heading.append(link(title, hits[0].anchor));
  item.append(heading);
  for (const hit of hits) {
    if (hit.heading !== title) item.append(link(hit.heading, hit.anchor));
    item.append(excerpt(hit.text, hit.spans[0]));
  }
  return item;
}

function summary(count, query) {
  if (!count) return tr("Nothing was found. Try fewer words.", "没有找到。请试试更短的词。");
  return tr(
    `Found “${query}” on ${count} page${count > 1 ? "s" : ""}.`,
    `在 ${count} 个页面中找到“${query}”。`,
  );
}

const score = ({ hits }) => hits.reduce((sum, hit) => sum + hit.score, 0);

function pagesWith(query, index) {
  const wanted = patterns(query);
  const pages = wanted ? index.map((page) => ({ ...page, hits: hitsIn(page, wanted) })) : [];
  return pages.filter(score).sort((a, b) => score(b) - score(a));
}

export function startSearch(script) {
  const [index, box] = [readJson(script), document.querySelector("input[name=q]")];
  const [status, list] = document.getElementById("search-results").children;
  const text = index.flatMap(({ sections }) => sections.flat()).join(" ");
  function show() {
    let query = box.value;
    let found = pagesWith(query, index);
    if (!found.length) {
      query = segmentChinese(query, text);
      found = pagesWith(query, index);
    }
    list.replaceChildren(...found.map((page) => result(page, query)));
    status.textContent = patterns(box.value) ? summary(found.length, query) : "";
  }
  box.value = new URLSearchParams(location.search).get("q") ?? "";
  box.oninput = () => {
    history.replaceState(null, "", `?q=${encodeURIComponent(box.value)}`);
    show();
  };
  show();
  if (!box.value) box.focus();
}
