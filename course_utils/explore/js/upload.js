// A button that sends a file to Python. ipywidgets' own cannot serve: in Colab its two halves are
// of different versions, and Jupyter's server hangs up on a message of over 10 MB.

const PIECE = 500_000; // bytes

export function uploadButton({ accept, limit }, say, kernel, complain) {
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  const button = Object.assign(document.createElement("button"), {
    className: "jupyter-button nt-upload",
    textContent: say.upload,
    onclick: () => input.click(),
  });
  input.style.display = "none";
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    const { name, size } = file;
    const bytes = size <= limit ? await file.arrayBuffer().catch(() => null) : null;
    input.value = ""; // so that the same file, mended, can be chosen again
    if (!bytes) return complain(size > limit ? say["too large"] : say.unreadable);
    let at = 0;
    do {
      kernel.ask({ file: name, size, at }, size ? [bytes.slice(at, at + PIECE)] : []);
      at += PIECE;
    } while (at < size);
  };
  return [button, input];
}
