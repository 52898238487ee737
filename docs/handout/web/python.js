// The page's side of the worker. Stopping ends the worker, and the next job starts another.
const waiting = new Map();
let worker = null;
let jobs = 0;

export function start() {
  if (worker) return;
  worker = new Worker("worker.js", { type: "module" });
  worker.onerror = () => stop("Python could not start. Reload the page to try again.");
  worker.onmessage = ({ data }) => {
    if (data.failure) return stop(`Python broke down, and will start afresh.\n${data.failure}`);
    const job = waiting.get(data.id);
    if (data.result) {
      waiting.delete(data.id);
      job.resolve(data.result);
    } else {
      job.note = data.note; // what to add, should it be stopped now
      job.onRunning();
    }
  };
}

// Resolves to { ok, outputs }, where each output is a kind and some text.
export function run(job, onRunning) {
  start();
  return new Promise((resolve) => {
    waiting.set(++jobs, { resolve, onRunning, note: "" });
    worker.postMessage({ id: jobs, job });
  });
}

export function stop(why = "Stopped.") {
  worker?.terminate();
  worker = null;
  for (const { resolve, note } of waiting.values()) {
    resolve({ ok: false, outputs: [["error", `${why} ${note}`.trim()]] });
  }
  waiting.clear();
}
