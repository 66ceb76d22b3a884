// The one component behind every explorer: it listens to the controls and repaints.
import { paint, plotArea } from "./paint.js";
import { currentScene } from "./scenes.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function add(parent, tag, className) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

function resize(parent, count, make) {
  while (parent.children.length > count) parent.lastChild.remove();
  while (parent.children.length < count) make();
  return [...parent.children];
}

// A selection widget keeps its index in the browser, and its value only in Python.
const traitOf = (control) => (control.has("_options_labels") ? "index" : "value");
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

async function render({ model, el }) {
  const controls = {};
  for (const [name, reference] of Object.entries(model.get("controls"))) {
    controls[name] = await model.widget_manager.get_model(reference.replace("IPY_MODEL_", ""));
  }
  const root = add(el, "div", "nt-explorer");
  const [panels, status, readout] = ["panels", "status", "readout"].map((part) =>
    add(root, "div", `nt-${part}`),
  );
  readout.setAttribute("aria-live", "polite");
  status.setAttribute("role", "status");
  const say = model.get("say");
  const offline = Object.values(controls).every((control) => control.comm_live === false);
  if (offline) for (const name of model.get("needs_python")) controls[name].set("disabled", true);
  let [scene, cursor, clicked, frame] = [null, null, false, 0];

  function draw() {
    const data = model.get("data");
    const values = Object.fromEntries(
      Object.entries(controls).map(([name, c]) => [name, c.get(traitOf(c))]),
    );
    const stale =
      clicked || Object.entries(data.computed_for).some(([name, value]) => values[name] !== value);
    // Some front ends render a view before it is in the page, and it has no colour until then.
    const dark = parseInt(getComputedStyle(root).color.replace(/\D+/, "")) > 128;
    scene = currentScene(data, values);
    resize(panels, scene.panels.length, addCanvas).forEach((canvas, i) => {
      const panel = scene.panels[i];
      const pointer =
        cursor && panel.clicks
          ? [{ type: "rings", xy: [inData(cursor)], size: 11, width: 2, dash: true }]
          : [];
      paint(canvas, { ...panel, marks: [...panel.marks, ...pointer] }, dark);
      canvas.classList.toggle("nt-handle", Boolean(panel.clicks || panel.turns));
      canvas.tabIndex = panel.clicks ? 0 : -1;
      canvas.setAttribute("role", panel.clicks ? "application" : "img");
      canvas.setAttribute(
        "aria-label",
        panel.clicks ? say.keys : `${panel.title}: ${scene.text[0]}`,
      );
    });
    resize(readout, scene.text.length, () => add(readout, "div", "")).forEach((line, i) => {
      line.textContent = scene.text[i];
    });
    root.setAttribute("aria-busy", stale);
    const locked = offline && model.get("needs_python").length;
    status.textContent = locked ? say.offline : stale ? say.busy : cursor ? say.keys : "";
  }

  function later() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  }

  function inData(shares) {
    const { xlim, ylim } = scene.panels[0];
    return [xlim, ylim].map(([low, high], i) => low + shares[i] * (high - low));
  }

  function click(shares) {
    if (offline || shares.some((share) => share < 0 || share > 1)) return;
    clicked = true;
    model.send({ click: inData(shares) });
    draw();
  }

  function nudge(name, change) {
    const slider = controls[name];
    const value = slider.get("value") + Math.round(change);
    slider.set("value", clamp(value, slider.get("min"), slider.get("max")));
    if (!offline) slider.save_changes();
  }

  function addCanvas() {
    const i = panels.children.length;
    const canvas = add(panels, "canvas", "");
    canvas.onclick = ({ offsetX, offsetY }) => {
      const { left, top, width, height } = plotArea(canvas);
      if (scene.panels[i].clicks) click([(offsetX - left) / width, 1 - (offsetY - top) / height]);
    };
    canvas.onpointermove = ({ buttons, movementX, movementY }) => {
      if (!buttons || !scene.panels[i].turns) return;
      nudge("turn", movementX);
      nudge("tilt", movementY);
    };
    canvas.dataset.lmSuppressShortcuts = true; // or JupyterLab takes the arrow keys
    canvas.onkeydown = (event) => {
      const move = ARROWS[event.key];
      if (!scene.panels[i].clicks || !(move || ["Enter", " "].includes(event.key))) return;
      event.preventDefault();
      event.stopPropagation();
      cursor = (cursor ?? [0.5, 0.5]).map((share, k) =>
        clamp(share + 0.04 * (move?.[k] ?? 0), 0, 1),
      );
      if (move) draw();
      else click(cursor);
    };
    canvas.onblur = () => {
      cursor = null;
      later();
    };
  }

  function answered() {
    clicked = false;
    draw();
  }

  for (const control of Object.values(controls)) control.on(`change:${traitOf(control)}`, later);
  model.on("change:data", answered);
  // A change of theme shows on <body>, and reaches a cell only once the cell is in sight.
  const observers = [ResizeObserver, IntersectionObserver, MutationObserver].map(
    (Kind) => new Kind(later),
  );
  observers[0].observe(root);
  observers[1].observe(root);
  observers[2].observe(document.body, { attributeFilter: ["data-jp-theme-name", "data-theme"] });
  root.ontransitionend = later; // style.css turns a change of colour into this event
  draw();
  return () => {
    for (const control of Object.values(controls)) control.off(`change:${traitOf(control)}`, later);
    model.off("change:data", answered);
    for (const observer of observers) observer.disconnect();
    cancelAnimationFrame(frame);
  };
}

export default { render };
