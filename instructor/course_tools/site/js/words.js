export const language = document.documentElement.lang.startsWith("zh") ? "zh" : "en";

export const tr = (en, zh) => (language === "zh" ? zh : en);
