/* global WORKER */
// The page's one Python: started on first use, given one job at a time, and replaced if it hangs.
import { STATIC } from "./dom.js";
import { language, tr } from "./words.js";

const SILENCE = 90; // seconds without news, after which a start is given up

// A job that had begun did not finish. Any other error means that Python did not load.
export class Stopped extends Error {}
export class Overdue extends Stopped {}

let worker = null;
let queue = Promise.resolve();
let share = null; // of the download, while Python is not yet ready
const watchers = new Set();

export function progress() {
  if (share === null) return "";
  const percent = Math.floor(100 * share);
  if (share < 1) return tr(`Loading Python… ${percent}%`, `正在加载 Python……${percent}%`);
  return tr("Starting Python…", "正在启动 Python……");
}

function advance(to) {
  share = to;
  for (const watcher of watchers) watcher();
}

function attempt(job, given, seconds) {
  let [timer, running] = [0, false];
  const finished = new Promise((resolve, reject) => {
    function allow(time) {
      clearTimeout(timer);
      timer = setTimeout(() => reject(new (running ? Overdue : Error)(`${time} s`)), 1000 * time);
    }
    if (!worker) advance(0);
    worker ??= new Worker(new URL(WORKER, STATIC), { type: "module" });
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message ?? "worker.js"));
    };
    worker.onmessage = ({ data }) => {
      if ("result" in data) return resolve(JSON.parse(data.result));
      if ("failed" in data) return reject(new (running ? Stopped : Error)(data.failed));
      running = "running" in data;
      advance(running ? null : data.share);
      allow(running ? seconds : SILENCE);
    };
    allow(SILENCE);
    worker.postMessage([job, language, JSON.stringify(given)]);
  });
  return finished.finally(() => clearTimeout(timer));
}

// A job of in_page/serve.py. It has `seconds` once it begins; `watcher` hears of the loading.
export function run(job, given, seconds, watcher) {
  watchers.add(watcher);
  const done = queue.then(() => attempt(job, given, seconds));
  queue = done.catch(() => {
    worker?.terminate();
    [worker, share] = [null, null];
  });
  return done.finally(() => watchers.delete(watcher));
}

function explanation(error) {
  const cause = error.message;
  if (error instanceof Stopped) {
    return tr(`Python stopped (${cause}). Try again.`, `Python 中止了（${cause}）。请再试一次。`);
  }
  if (location.protocol === "file:") {
    return tr(
      "Python could not be loaded, because this page was opened as a file. " +
        "Run python3 -m http.server in the site’s folder, and open the address that it prints.",
      "Python 加载失败，因为本页是直接作为文件打开的。" +
        "请在网站所在的文件夹中运行 python3 -m http.server，再打开它给出的地址。",
    );
  }
  return tr(
    `Python could not be loaded (${cause}). Check your connection, and try again.`,
    `Python 加载失败（${cause}）。请检查网络连接，再试一次。`,
  );
}

// Fill in and show the failure.html within an exercise or an explorer; with no error, hide it.
export function report(within, error) {
  const note = within.querySelector(".failure");
  note.hidden = !error;
  if (error) note.firstChild.textContent = explanation(error);
}
