// The one component behind every explorer: it listens to the controls and repaints.
import { dragged, grabbed } from "./drag.js";
import { Kernel, quietDrags, roundBeforeSetting, traitOf, valueOf } from "./connection.js";
import { paint, plotArea } from "./paint.js";
import { currentScene } from "./current_scene.js";
import { uploadButton } from "./upload.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const THEME_ATTRIBUTES = ["data-jp-theme-name", "data-theme", "theme"];

function add(parent, tag, className) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

function resize(parent, count, make) {
  while (parent.children.length > count) parent.lastChild.remove();
  while (parent.children.length < count) make();
  return [...parent.children];
}

// A screen reader repeats a live region whenever its text is set.
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const isSlider = (control) => control.has("continuous_update");
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

// Where the pointer is, in shares of the panel.
function sharesOf({ offsetX, offsetY }, canvas, panel) {
  const { left, top, width, height } = plotArea(canvas, panel);
  return [(offsetX - left) / width, 1 - (offsetY - top) / height];
}

class View {
  scene = null;
  cursor = null; // the keyboard's ring, in shares of the panel
  held = -1; // the point that is being dragged
  heights = new Map(); // of dragged points, until Python has drawn them
  complaint = ""; // about a file that never reached Python
  locked = false;
  frame = 0;

  constructor(model, el, controls, channel) {
    Object.assign(this, { controls, channel });
    this.say = model.get("say");
    this.needPython = model.get("needs_python").map((name) => controls[name]);
    this.kernel = new Kernel(channel, () => this.later());
    this.root = add(el, "div", "nt-explorer");
    if (model.get("uploads").limit) this.addUpload(model.get("uploads"));
    this.notice = add(this.root, "div", "nt-notice");
    const body = add(this.root, "div", "nt-body");
    for (const part of ["panels", "readout", "status"]) this[part] = add(body, "div", `nt-${part}`);
    this.hint = add(this.root, "div", "nt-hint");
    this.notice.setAttribute("role", "alert");
    this.status.setAttribute("role", "status");
    this.readout.setAttribute("aria-live", "polite");
  }

  addUpload(uploads) {
    const parts = uploadButton(uploads, this.say, this.kernel, (complaint) => {
      this.complaint = complaint;
      this.later();
    });
    this.root.append(...parts);
    this.upload = parts[0];
  }

  later() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw());
  }

  answered() {
    this.complaint = "";
    if (this.held < 0) this.heights.clear();
    this.kernel.answered();
    this.draw();
  }

  // With no Python, the controls that need it go back to what the picture shows, and stay there.
  lock(data) {
    this.locked = true;
    for (const [name, value] of Object.entries(data.computed_for)) {
      this.controls[name].set(traitOf(this.controls[name]), value);
    }
    for (const control of this.needPython) control.set("disabled", true);
    if (this.upload) this.upload.disabled = true;
  }

  draw() {
    const { say, kernel } = this;
    const data = this.channel.get("data");
    const values = {};
    for (const [name, control] of Object.entries(this.controls)) values[name] = valueOf(control);
    const behind = Object.entries(data.computed_for).some(([name, v]) => values[name] !== v);
    const waiting = kernel.waits(behind);
    if (kernel.offline && !this.locked) this.lock(data);
    this.scene = currentScene(data, values);
    this.drawScene();
    this.root.setAttribute("aria-busy", waiting);
    this.root.classList.toggle("nt-faded", waiting || Boolean(data.failed));
    this.root.classList.toggle("nt-offline", this.locked);
    write(this.status, this.statusText(waiting));
    write(this.notice, waiting ? "" : this.complaint || (data.problem ?? ""));
    write(this.hint, this.cursor ? say.keys : "");
  }

  statusText(waiting) {
    if (this.locked) return this.needPython.length ? this.say.offline : "";
    if (!waiting) return "";
    return this.kernel.overdue ? this.say.overdue : this.say.busy;
  }

  drawScene() {
    const { panels, text } = this.scene;
    // Some front ends render a view before it is in the page, and it has no colour until then.
    const dark = parseInt(getComputedStyle(this.root).color.replace(/\D+/, "")) > 128;
    this.root.classList.toggle("nt-single", panels.length === 1);
    resize(this.panels, panels.length, () => this.addCanvas()).forEach((canvas, i) => {
      const panel = panels[i];
      const moved = panel.drags && this.heights.size;
      const { basis } = this.channel.get("data");
      const marks = moved ? dragged(panel, this.heights, basis) : [...panel.marks];
      if (this.cursor && panel.clicks) {
        const xy = [this.inData(this.cursor)];
        marks.push({ type: "rings", xy, size: 11, width: 2, dash: true });
      }
      paint(canvas, { ...panel, marks }, dark);
      canvas.classList.toggle("nt-handle", Boolean(panel.clicks || panel.turns));
      canvas.tabIndex = panel.clicks ? 0 : -1;
      canvas.setAttribute("role", panel.clicks ? "application" : "img");
      const label = panel.clicks ? this.say.keys : `${panel.title}: ${text[0]}`;
      canvas.setAttribute("aria-label", label);
    });
    const lines = resize(this.readout, text.length, () => add(this.readout, "div", ""));
    lines.forEach((line, i) => write(line, text[i]));
  }

  inData(shares) {
    const { xlim, ylim } = this.scene.panels[0];
    return [xlim, ylim].map(([low, high], i) => low + shares[i] * (high - low));
  }

  click(shares) {
    if (this.kernel.offline || shares.some((share) => share < 0 || share > 1)) return;
    this.kernel.ask({ click: this.inData(shares) });
    this.draw();
  }

  nudge(name, change) {
    const slider = this.controls[name];
    const value = valueOf(slider) + Math.round(change);
    slider.set("value", clamp(value, slider.get("min"), slider.get("max")));
    if (!this.kernel.offline) slider.save_changes();
  }

  press(event) {
    const move = ARROWS[event.key];
    if (!move && !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    const from = this.cursor ?? [0.5, 0.5];
    this.cursor = from.map((share, k) => clamp(share + 0.04 * (move?.[k] ?? 0), 0, 1));
    if (move) this.draw();
    else this.click(this.cursor);
  }

  allowDrags(canvas, panel) {
    const on = (type, listener) => canvas.addEventListener(type, listener, { passive: false });
    on("pointerdown", (event) => {
      if (!panel().drags) return;
      const side = plotArea(canvas, panel()).width;
      this.held = grabbed(panel(), sharesOf(event, canvas, panel()), side);
      if (this.held >= 0) canvas.setPointerCapture(event.pointerId);
    });
    on("touchmove", (event) => {
      if (this.held >= 0) event.preventDefault(); // elsewhere, a finger still scrolls the page
    });
    on("pointermove", (event) => {
      if (this.held < 0) return;
      const up = clamp(sharesOf(event, canvas, panel())[1], 0.02, 0.98);
      this.heights.set(this.held, this.inData([0, up])[1]);
      this.later();
    });
    on("lostpointercapture", () => {
      const n = this.held;
      this.held = -1;
      if (!this.heights.has(n) || this.kernel.offline) return;
      this.kernel.ask({ click: [panel().drags.xy[n][0], this.heights.get(n)] });
    });
  }

  // Not by `movementX`, which some phones leave out for a finger.
  allowTurns(canvas, panel) {
    const place = ({ clientX, clientY }) => [clientX, clientY].map(Math.round);
    let last = null;
    canvas.onpointerdown = (event) => (last = place(event));
    canvas.onpointermove = (event) => {
      const [from, to] = [last, (last = place(event))];
      if (!event.buttons || !from || !panel().turns) return;
      this.nudge("turn", to[0] - from[0]);
      this.nudge("tilt", to[1] - from[1]);
    };
  }

  addCanvas() {
    const i = this.panels.children.length;
    const panel = () => this.scene.panels[i];
    const canvas = add(this.panels, "canvas", "");
    canvas.onclick = (event) => {
      if (panel().clicks && !panel().drags) this.click(sharesOf(event, canvas, panel()));
    };
    this.allowDrags(canvas, panel);
    this.allowTurns(canvas, panel);
    canvas.dataset.lmSuppressShortcuts = true; // or JupyterLab takes the arrow keys
    canvas.onkeydown = (event) => {
      if (panel().clicks) this.press(event);
    };
    canvas.onblur = () => {
      this.cursor = null;
      this.later();
    };
  }
}

// A change of theme shows on <html> or <body>, and reaches a cell only once the cell is in sight.
function watchPage(root, changed) {
  const [size, sight, theme] = [ResizeObserver, IntersectionObserver, MutationObserver].map(
    (Kind) => new Kind(changed),
  );
  size.observe(root);
  sight.observe(root);
  for (const element of [document.documentElement, document.body]) {
    theme.observe(element, { attributeFilter: THEME_ATTRIBUTES });
  }
  root.ontransitionend = changed; // style.css turns a change of colour into this event
  return [size, sight, theme];
}

async function render({ model, el }) {
  const find = (reference) => model.widget_manager.get_model(reference.replace("IPY_MODEL_", ""));
  const channel = await find(model.get("channel"));
  const controls = {};
  for (const [name, id] of Object.entries(model.get("controls"))) controls[name] = await find(id);
  const view = new View(model, el, controls, channel);
  const later = () => view.later();
  const listeners = [
    ...Object.values(controls).map((control) => [control, `change:${traitOf(control)}`, later]),
    [channel, "comm_live_update", later],
    [channel, "asked", () => view.kernel.ask({})], // the site's buttons, which no value shows
    [channel, "change:data", () => view.answered()],
  ];
  for (const [source, event, listener] of listeners) source.on(event, listener);
  const observers = watchPage(view.root, later);
  const removal = new AbortController();
  Object.values(controls).filter(isSlider).forEach(roundBeforeSetting);
  quietDrags(view.needPython.filter(isSlider), removal.signal);
  view.draw();
  return () => {
    for (const [source, event, listener] of listeners) source.off(event, listener);
    for (const observer of observers) observer.disconnect();
    removal.abort();
    view.kernel.stopWaiting();
    cancelAnimationFrame(view.frame);
  };
}

export default { render };
