/* global PYTHON_FILES */
// Python, off the page's thread. It is told [job, language, arguments]; python.js reads its news.

const FILES = Object.entries(PYTHON_FILES);
const TOTAL = FILES.reduce((sum, [, { size }]) => sum + size, 0);
const address = (url) => new URL(url, location).href;
let received = 0;

async function download(url, size) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const [reader, pieces] = [response.body.getReader(), []];
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    pieces.push(read.value);
    received += read.value.length;
    postMessage({ share: received / TOTAL });
  }
  const blob = new Blob(pieces);
  if (blob.size !== size) throw new Error(`${blob.size} B ≠ ${size} B`); // a login page, say
  return blob;
}

// There is none over plain HTTP or in some private windows, and then the HTTP cache must do.
async function openCache() {
  const cache = await self.caches?.open(`course:${address(".")}`).catch(() => null);
  const wanted = FILES.map(([, { url }]) => address(url));
  for (const old of (await cache?.keys()) ?? []) if (!wanted.includes(old.url)) cache.delete(old);
  return cache;
}

async function obtain(cache, { url, size }) {
  const kept = await cache?.match(url);
  if (kept) {
    received += size;
    return kept.blob();
  }
  const blob = await download(url, size);
  await cache?.put(url, new Response(blob)).catch(() => {}); // the disk may be full
  return blob;
}

async function start() {
  const cache = await openCache();
  const obtained = FILES.map(async ([name, file]) => [name, await obtain(cache, file)]);
  const blobs = Object.fromEntries(await Promise.all(obtained));
  postMessage({ share: 1 });
  const local = (name, type) => URL.createObjectURL(new Blob([blobs[name]], { type }));
  const { loadPyodide } = await import(local("pyodide.mjs", "text/javascript"));
  const asm = await import(local("pyodide.asm.mjs", "text/javascript"));
  // Pyodide fetches its other files by name. Give it the copies, and nothing from anywhere else.
  self.fetch = async (url) => {
    const blob = blobs[String(url).split("/").pop()];
    return new Response(blob, { headers: { "Content-Type": "application/wasm" } });
  };
  const pyodide = await loadPyodide({
    indexURL: address("pyodide/"),
    createPyodideModule: asm.default,
  });
  const extractDir = pyodide.pyimport("site").getsitepackages().toJs()[0];
  for (const name of ["libraries.zip", "course.zip"]) {
    pyodide.unpackArchive(await blobs[name].arrayBuffer(), "zip", { extractDir });
  }
  return pyodide.pyimport("course_tools.site.in_page.serve");
}

let started;

onmessage = async ({ data: [job, language, given] }) => {
  try {
    const serve = await (started ??= start());
    serve.prepare(job);
    postMessage({ running: true });
    postMessage({ result: serve.answer(job, language, given) });
  } catch (error) {
    postMessage({ failed: String(error.message).trim().split("\n").pop() });
  }
};
