// Stores which options of a quiz the reader has opened. The quiz itself works with no script.
import { all } from "./dom.js";
import { store, load } from "./storage.js";

export function rememberQuiz(quiz) {
  const [key, options] = [`quiz ${quiz.dataset.quiz}`, all("details", quiz)];
  const chosen = load(key) ?? [];
  options.forEach((option, i) => {
    option.open = Boolean(chosen[i]);
    option.ontoggle = () =>
      store(
        key,
        options.map(({ open }) => open),
      );
  });
}
