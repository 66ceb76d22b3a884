// Makes a text area into a small Python editor: it indents, grows, and submits on Shift+Enter.
// Tab still moves the focus, which someone who uses only the keyboard needs.

// Insert text as if it were typed, so that it can be undone.
export function insertText(box, text) {
  box.focus();
  document.execCommand("insertText", false, text);
}

function indentNewLine(box, event) {
  const line = box.value.slice(0, box.selectionStart).split("\n").pop();
  const indent = line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
  if (!indent) return;
  event.preventDefault();
  insertText(box, `\n${indent}`);
}

export function fitToText(box) {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
}

export function makeEditor(box) {
  box.addEventListener("input", () => fitToText(box));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (!(event.shiftKey || event.ctrlKey || event.metaKey)) return indentNewLine(box, event);
    event.preventDefault();
    box.form.requestSubmit();
  });
  addEventListener("resize", () => fitToText(box));
}
