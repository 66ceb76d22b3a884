// What the page was made with.

export const $ = (id) => document.getElementById(id);
export const { scope, questions, papers, files } = JSON.parse($("data").textContent);
const words = JSON.parse($("words").textContent);

export const say = (key, ...values) => words[key].replace(/\{(\d)\}/g, (_, at) => values[at]);

export const paperOf = new Map(papers.flatMap((paper) => paper.members.map((m) => [m.id, paper])));

/** Strings among the children become text, never markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
