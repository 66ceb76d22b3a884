// Finding a query in text. Chinese has no spaces between words, so the text is not cut up:
// whatever is on the page can be found.

const LATIN = /[a-z0-9]/i;
const ALIKE = ["-−–", "'’‘", '"“”', ",，", ":：", ";；", "(（", ")）", "?？", "!！"];
const GAP = "[\\s_\\u200b]*";

const FULL_WIDTH = /[０-９Ａ-Ｚａ-ｚ]/g;
const narrowed = (text) => text.replace(FULL_WIDTH, (letter) => letter.normalize("NFKC"));
const escaped = (letters) => letters.replace(/[\\^\][-]/g, "\\$&");
const alike = (letter) => `[${escaped(ALIKE.find((set) => set.includes(letter)) ?? letter)}]`;

// Spaces count only within a Latin word, so VC 维 finds VC维, and E_in finds the formula.
function source(phrase) {
  const letters = [...narrowed(phrase)];
  const inWord = (i) => LATIN.test(letters[i]) && LATIN.test(letters[i + 1] ?? "");
  const parts = letters.map((c, i) => (/[\s_]/.test(c) ? "" : alike(c) + (inWord(i) ? "" : GAP)));
  return parts.join("").slice(0, -GAP.length);
}

// The pattern of the whole query, and one for each of its words. None if it is blank.
export function patterns(query) {
  const bare = query.trim().replace(/^["“](.+)["”]$/, "$1");
  const words = bare === query.trim() ? bare.split(/\s+/) : [bare];
  const [phrase, ...each] = [bare, ...words].map(source);
  const compiled = (text) => new RegExp(text, "giu");
  return phrase ? { phrase: compiled(phrase), words: each.filter(Boolean).map(compiled) } : null;
}

// Where the phrase is in the text or, failing that, each word if all are there: as [from, to].
export function matches(text, { phrase, words }) {
  const spans = (pattern) =>
    [...text.matchAll(pattern)].map((m) => [m.index, m.index + m[0].length]);
  const whole = spans(phrase);
  if (whole.length) return { spans: whole, whole: true };
  const each = words.map(spans);
  if (!each.every((found) => found.length)) return { spans: [], whole: false };
  const sorted = each.flat().sort(([a], [b]) => a - b);
  return { spans: sorted.filter(([from], i) => !i || from >= sorted[i - 1][1]), whole: false };
}

const ASKING = /为什么|什么是|是什么|如何|怎样|怎么|[？?]/g;

// A query with its Chinese cut into the longest stretches that the text has. Words that only make
// it a question are dropped, as is a stretch of one character, which would be found everywhere.
export function spacedOut(query, text) {
  function stretches(run) {
    const found = [""];
    for (const letter of run) {
      if (text.includes(found.at(-1) + letter)) found.push(found.pop() + letter);
      else found.push(letter);
    }
    return ` ${found.filter((stretch) => stretch.length > 1).join(" ")} `;
  }
  const cut = query.replace(ASKING, " ").replace(/\p{sc=Han}+/gu, stretches);
  return cut.replace(/\s+/g, " ").trim();
}
