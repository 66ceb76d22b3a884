// A quiz needs no script but this, which keeps the options that the reader has chosen.
import { all } from "./dom.js";
import { keep, recall } from "./store.js";

export function rememberQuiz(quiz) {
  const [key, options] = [`quiz ${quiz.dataset.quiz}`, all("details", quiz)];
  const chosen = recall(key) ?? [];
  options.forEach((option, i) => {
    option.open = Boolean(chosen[i]);
    option.ontoggle = () =>
      keep(
        key,
        options.map(({ open }) => open),
      );
  });
}
