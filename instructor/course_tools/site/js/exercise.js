// An exercise's form: Python judges the code, and the browser keeps it and the verdict.
import { all, dataIn } from "./dom.js";
import { edit, fitToText, type } from "./editor.js";
import { Overdue, progress, report, run } from "./python.js";
import { keep, recall } from "./store.js";
import { language, tr } from "./words.js";

const SECONDS = 10;

const saved = (name) => recall(`exercise ${name}`) ?? {};

export function showProgress() {
  for (const badge of all("[data-progress]")) {
    const names = badge.dataset.progress.split(" ");
    const solved = names.filter((name) => saved(name).solved).length;
    badge.textContent = solved ? `${solved}/${names.length}` : "";
    badge.title = tr("Exercises solved", "已答对的练习");
    badge.classList.toggle("complete", solved === names.length);
  }
}

// The lesson's code, with what the reader has typed in place of the starters.
function cells() {
  const script = document.getElementById("lesson-code");
  const code = script ? dataIn(script) : [];
  for (const form of script ? all("[data-exercise]") : []) {
    code[form.dataset.above] = form.querySelector("textarea").value;
  }
  return code;
}

const overdue = () => ({
  correct: false,
  text: tr(
    `✗ Not yet. Your code was stopped after ${SECONDS} seconds. Is there an endless loop in it?`,
    `✗ 还不对。你的代码运行超过 ${SECONDS} 秒，已被中止。其中是不是有死循环？`,
  ),
});

export class Exercise {
  busy = false;

  constructor(form) {
    const part = (selector) => form.querySelector(selector);
    Object.assign(this, { form, part, name: form.dataset.exercise, box: part("textarea") });
    const { box } = this;
    form.onsubmit = (event) => {
      event.preventDefault();
      if (!this.busy) this.check();
    };
    box.addEventListener("input", () => this.edited());
    part(".again").onclick = () => {
      box.select();
      type(box, box.defaultValue);
    };
    edit(box);
    this.restore();
    addEventListener("storage", () => this.busy || this.restore()); // another tab has typed
  }

  save(changes) {
    if (keep(`exercise ${this.name}`, { ...saved(this.name), ...changes })) return;
    this.part(".state").textContent = tr(
      "This browser will not keep your answer.",
      "这个浏览器不会保存你的答案。",
    );
  }

  restore() {
    const { code = this.box.defaultValue, reply = {} } = saved(this.name);
    if (this.box.value !== code) this.box.value = code;
    // A reply in the other language is of use only if it says that the answer is right.
    const right = reply.correct ? { ...reply, text: tr("✓ Right.", "✓ 正确。") } : {};
    this.show(reply.language === language ? reply : right);
    fitToText(this.box);
  }

  edited() {
    this.save({ code: this.box.value });
    this.show(this.reply);
  }

  show(reply) {
    const { text = "", printed = "", correct, code } = (this.reply = reply);
    Object.assign(this.part(".printed"), { textContent: printed, hidden: !printed });
    const line = this.part(".reply");
    if (line.textContent !== text) line.textContent = text;
    line.dataset.correct = correct;
    line.classList.toggle("stale", code !== this.box.value);
    this.part(".again").hidden = this.box.value === this.box.defaultValue;
  }

  tell(busy) {
    this.form.setAttribute("aria-busy", (this.busy = busy));
    this.part(".state").textContent = busy ? progress() || tr("Running…", "正在运行……") : "";
  }

  async judge(code) {
    const { variable, above } = this.form.dataset;
    const given = { name: this.name, code, variable, above: cells().slice(0, Number(above)) };
    try {
      return await run("check", given, SECONDS, () => this.tell(true));
    } catch (error) {
      if (error instanceof Overdue) return overdue();
      report(this.form, error);
      return {};
    }
  }

  async check() {
    const code = this.box.value;
    report(this.form, null);
    this.show({});
    this.tell(true);
    const reply = { ...(await this.judge(code)), code, language };
    this.tell(false);
    this.show(reply);
    const solved = Boolean(reply.correct || saved(this.name).solved);
    this.save({ code: this.box.value, reply, solved });
    showProgress();
  }
}
