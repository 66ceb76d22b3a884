/* global PYTHON_FILES */
// The web worker that runs Python. It receives [job, language, arguments], and sends python.js
// { progress } while it loads, then { running }, and then { result } or { failed }.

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
    postMessage({ progress: received / TOTAL });
  }
  const blob = new Blob(pieces);
  if (blob.size !== size) throw new Error(`${blob.size} B ≠ ${size} B`); // a login page, say
  return blob;
}

// Open the cache of Python's files, and delete those of earlier builds. Plain HTTP and some private
// windows have no Cache API, and rely on the HTTP cache.
async function openCache() {
  const cache = await self.caches?.open(`course:${address(".")}`).catch(() => null);
  const wanted = FILES.map(([, { url }]) => address(url));
  for (const old of (await cache?.keys()) ?? []) if (!wanted.includes(old.url)) cache.delete(old);
  return cache;
}

async function cachedOrDownloaded(cache, { url, size }) {
  const cached = await cache?.match(url);
  if (cached) {
    received += size;
    return cached.blob();
  }
  const blob = await download(url, size);
  await cache?.put(url, new Response(blob)).catch(() => {}); // the disk may be full
  return blob;
}

async function start() {
  const cache = await openCache();
  const obtained = FILES.map(async ([name, file]) => [name, await cachedOrDownloaded(cache, file)]);
  const blobs = Object.fromEntries(await Promise.all(obtained));
  postMessage({ progress: 1 });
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
  return pyodide.pyimport("course_tools.site.in_page.jobs");
}

let started;

onmessage = async ({ data: [job, language, args] }) => {
  try {
    const jobs = await (started ??= start());
    jobs.prepare(job);
    postMessage({ running: true });
    postMessage({ result: jobs.run(job, language, args) });
  } catch (error) {
    postMessage({ failed: String(error.message).trim().split("\n").pop() });
  }
};
