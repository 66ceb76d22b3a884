// A button that sends a file to Python in chunks. ipywidgets' FileUpload would not do: in Colab its
// Python and JavaScript versions differ, and Jupyter's server disconnects on a message over 10 MB.

const CHUNK_SIZE = 500_000; // bytes

// Returns the button and its hidden file input. `say` holds the texts in the reader's language.
export function uploadButton({ accept, limit }, say, kernel, showError) {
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
    input.value = ""; // so that choosing the same file again is a change
    if (!bytes) return showError(size > limit ? say["too large"] : say.unreadable);
    let at = 0;
    do {
      kernel.ask({ file: name, size, at }, size ? [bytes.slice(at, at + CHUNK_SIZE)] : []);
      at += CHUNK_SIZE;
    } while (at < size);
  };
  return [button, input];
}
