// A stand-in for the page in which VS Code shows a notebook's outputs. Its behaviour follows
// webviewPreloads.ts and extensions/notebook-renderers/src/index.ts in microsoft/vscode, and
// src/webviews/webview-side/ipywidgets/renderer/index.ts in microsoft/vscode-jupyter:
//
// - All outputs share one document, as .cell_container > .output_container > .output.
// - An output is positioned absolutely, under the heights that were measured for those above it.
// - A widget whose model the kernel does not have falls back to the output's next MIME type.
// - A live widget is drawn later than the outputs round it.
const VIEW = "application/vnd.jupyter.widget-view+json";

function add(parent, className = "", tag = "div") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

// `states` maps each model's id to its state. The explorer's canvas runs its real code.
async function drawWidget(id, states, parent) {
  const model = (id) => ({
    get: (key) => states[id][key],
    has: (key) => key in states[id],
    on() {},
    widget_manager: { get_model: model },
  });
  const state = states[id.replace("IPY_MODEL_", "")];
  const el = add(parent, ["jupyter-widgets", ...(state._dom_classes ?? [])].join(" "));
  if (state._model_name === "HTMLModel") el.innerHTML = state.value;
  for (const child of state.children ?? []) await drawWidget(child, states, el);
  if (state._esm) {
    add(document.head, "", "style").textContent = state._css;
    const url = URL.createObjectURL(new Blob([state._esm], { type: "text/javascript" }));
    await (await import(url)).default.render({ model: model(id.replace("IPY_MODEL_", "")), el });
  }
}

function drawOutput(data, states, element) {
  if (states[data[VIEW]?.model_id]) {
    element.classList.add("cell-output-ipywidget-background");
    const place = add(element, "cell-output-ipywidget-background");
    setTimeout(() => drawWidget(data[VIEW].model_id, states, place), 100);
  } else if (data["text/html"]) {
    add(element).innerHTML = data["text/html"];
  } else if (data["image/png"]) {
    add(add(element, "display"), "", "img").src = `data:image/png;base64,${data["image/png"]}`;
  } else {
    add(element, "output-plaintext").textContent = data["text/plain"];
  }
}

window.showCell = (outputs, states) => {
  const cell = add(document.body, "cell_container");
  const stack = new ResizeObserver(() => {
    let top = 0;
    for (const container of cell.children) {
      const height = container.firstChild.offsetHeight;
      Object.assign(container.style, { top: `${top}px`, height: `${height}px` });
      top += height;
    }
  });
  for (const { data } of outputs) {
    const container = add(cell, "output_container");
    const element = add(container, "output");
    container.style.cssText = "position: absolute; overflow: hidden; width: 100%";
    element.style.cssText = "position: absolute; top: 0; width: 100%";
    drawOutput(data, states, element);
    stack.observe(element);
  }
};
