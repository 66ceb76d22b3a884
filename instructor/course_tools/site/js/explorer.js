// An explorer in the page: JupyterLab's view, over native controls, with Python in the worker.
import view from "explore/view.js";
import { linkPlayer, linkPresets, VALUED } from "./controls.js";
import { all, dataIn } from "./dom.js";
import { Model } from "./model.js";
import { progress, report, run } from "./python.js";

const SETTLE = 150; // milliseconds that a slider must rest before Python is asked
const SECONDS = 120;
let count = 0;

const needsPython = ({ live, presets }) => !live && !presets;

// A browser scrolls only as far as the control, and what the control changes lies below it.
function showWhole(root) {
  if (root.offsetHeight <= innerHeight) root.scrollIntoView({ block: "nearest" });
}

export class Explorer {
  key = count++;
  controls = {}; // those that have a value
  events = []; // all that Python has answered
  waiting = []; // and what it has not been asked yet
  asking = false;
  timer = 0;

  constructor(root) {
    const { call, controls, data, say } = dataIn(root.querySelector("script"));
    Object.assign(this, { root, call, data, known: controls, channel: new Model({ data }) });
    this.channel.send = (message) => message.click && this.note({ message });
    for (const element of all("[data-control]", root)) this.addControl(element);
    for (const [name, control] of Object.entries(controls)) this.link(name, control);
    this.noted = this.values();
    this.render(say);
    root.addEventListener("keyup", ({ key }) => key === "Tab" && showWhole(root));
  }

  addControl(element) {
    const name = element.dataset.control;
    const { kind } = this.known[name];
    if (kind === "button") element.firstChild.onclick = () => this.note({ name });
    if (!VALUED[kind]) return;
    const control = new VALUED[kind](element, this.known[name], () => {
      if (needsPython(this.known[name])) this.askSoon();
    });
    control.describe(this.known[name]);
    this.controls[name] = control;
  }

  link(name, { presets, sets, plays, interval }) {
    const { controls, root } = this;
    if (presets)
      linkPresets(
        controls[name],
        presets,
        sets.map((slider) => controls[slider]),
      );
    const button = root.querySelector(`[data-control="${name}"] button`);
    if (plays) linkPlayer(button, controls[plays], interval);
  }

  render({ busy, ...words }) {
    const status = { get: () => progress() || busy };
    const model = new Model({
      say: Object.defineProperties(words, { busy: status, overdue: status }),
      controls: Object.fromEntries(Object.keys(this.controls).map((name) => [name, name])),
      channel: "",
      needs_python: [],
      uploads: {},
    });
    model.widget_manager = { get_model: (name) => this.controls[name]?.model ?? this.channel };
    const el = this.root.querySelector(".view");
    el.replaceChildren();
    view.render({ model, el });
  }

  values() {
    return Object.fromEntries(Object.entries(this.controls).map(([name, c]) => [name, c.value]));
  }

  noteValues() {
    for (const [name, value] of Object.entries(this.values())) {
      const changed = value !== this.noted[name] && !this.known[name].presets;
      if (changed) this.waiting.push({ name, value });
    }
    this.noted = this.values();
  }

  // A click or a press counts with the controls as they stood at the time.
  note(event) {
    this.noteValues();
    this.waiting.push(event);
    this.ask();
  }

  askSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.ask(), SETTLE);
  }

  async ask() {
    if (this.asking) return;
    this.asking = true;
    report(this.root, null);
    this.channel.trigger("asked");
    try {
      while (this.isAhead()) await this.exchange();
    } catch (error) {
      this.goBack();
      report(this.root, error);
    }
    this.asking = false;
    this.channel.set("data", { ...this.data }); // a new object, so that the view stops waiting
  }

  // Of Python. A live slider's value goes with the next question, but is no reason to ask one.
  isAhead() {
    const moved = ([name, { value }]) =>
      needsPython(this.known[name]) && value !== this.noted[name];
    return this.waiting.length > 0 || Object.entries(this.controls).some(moved);
  }

  async exchange() {
    this.noteValues();
    const [events, sent] = [[...this.events, ...this.waiting.splice(0)], this.values()];
    const given = { key: this.key, call: this.call, events };
    const redraw = () => this.channel.trigger("comm_live_update");
    const { controls, data } = await run("explore", given, SECONDS, redraw);
    Object.assign(this, { events, data, known: controls });
    for (const [name, control] of Object.entries(this.controls)) {
      const { presets, value } = controls[name];
      if (presets) continue;
      const untouched = control.value === sent[name];
      control.describe(controls[name]);
      if (untouched) control.value = this.noted[name] = value;
    }
  }

  // With no answer, the controls that need one return to what the picture shows.
  goBack() {
    this.waiting = [];
    for (const [name, control] of Object.entries(this.controls)) {
      this.noted[name] = this.known[name].value;
      if (needsPython(this.known[name])) control.value = this.noted[name];
    }
  }
}
