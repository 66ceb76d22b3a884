// A text box that is bearable for Python. Tab still leaves it, as a keyboard's user needs.

// As if typed, so that it can be undone.
export function type(box, text) {
  box.focus();
  document.execCommand("insertText", false, text);
}

function newLine(box, event) {
  const line = box.value.slice(0, box.selectionStart).split("\n").pop();
  const indent = line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
  if (!indent) return;
  event.preventDefault();
  type(box, `\n${indent}`);
}

export function fitToText(box) {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
}

export function edit(box) {
  box.addEventListener("input", () => fitToText(box));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (!(event.shiftKey || event.ctrlKey || event.metaKey)) return newLine(box, event);
    event.preventDefault();
    box.form.requestSubmit();
  });
  addEventListener("resize", () => fitToText(box));
}
