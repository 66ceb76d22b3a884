// Finds a query in text, with regular expressions. There is no index of words, because Chinese
// has no spaces between them.

const LATIN = /[a-z0-9]/i;
const EQUIVALENT = ["-−–", "'’‘", '"“”', ",，", ":：", ";；", "(（", ")）", "?？", "!！"];
const GAP = "[\\s_\\u200b]*";

const FULL_WIDTH = /[０-９Ａ-Ｚａ-ｚ]/g;
const toHalfWidth = (text) => text.replace(FULL_WIDTH, (letter) => letter.normalize("NFKC"));
const escaped = (letters) => letters.replace(/[\\^\][-]/g, "\\$&");
const characterClass = (letter) =>
  `[${escaped(EQUIVALENT.find((set) => set.includes(letter)) ?? letter)}]`;

// Return a phrase's regular expression. It ignores spaces and underscores except inside a Latin
// word, so VC 维 finds VC维, and E_in finds the formula.
function toRegex(phrase) {
  const letters = [...toHalfWidth(phrase)];
  const inWord = (i) => LATIN.test(letters[i]) && LATIN.test(letters[i + 1] ?? "");
  const parts = letters.map((c, i) =>
    /[\s_]/.test(c) ? "" : characterClass(c) + (inWord(i) ? "" : GAP),
  );
  return parts.join("").slice(0, -GAP.length);
}

// Return a pattern for the whole query and one for each of its words, or null if it is blank.
export function patterns(query) {
  const bare = query.trim().replace(/^["“](.+)["”]$/, "$1");
  const words = bare === query.trim() ? bare.split(/\s+/) : [bare];
  const [phrase, ...each] = [bare, ...words].map(toRegex);
  const compiled = (text) => new RegExp(text, "giu");
  return phrase ? { phrase: compiled(phrase), words: each.filter(Boolean).map(compiled) } : null;
}

// Return each [from, to] of the phrase in the text or, failing that, of its words if all are there.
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

const QUESTION_WORDS = /为什么|什么是|是什么|如何|怎样|怎么|[？?]/g;

// Return the query with its Chinese split into the longest runs that occur in the text. Question
// words are dropped, and so are single characters, which would be found everywhere.
export function segmentChinese(query, text) {
  function segment(run) {
    const found = [""];
    for (const letter of run) {
      if (text.includes(found.at(-1) + letter)) found.push(found.pop() + letter);
      else found.push(letter);
    }
    return ` ${found.filter((part) => part.length > 1).join(" ")} `;
  }
  const cut = query.replace(QUESTION_WORDS, " ").replace(/\p{sc=Han}+/gu, segment);
  return cut.replace(/\s+/g, " ").trim();
}
