// The page's language, and `tr`, which chooses between an English and a Chinese text.
export const language = document.documentElement.lang.startsWith("zh") ? "zh" : "en";

export const tr = (en, zh) => (language === "zh" ? zh : en);
