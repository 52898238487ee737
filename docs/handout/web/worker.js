// Runs Python away from the page, so that the page can end it. browser.py does the jobs.
import { loadPyodide } from "./pyodide/pyodide.mjs";

async function start() {
  const [python, library] = await Promise.all([loadPyodide(), fetch("python.zip")]);
  python.unpackArchive(await library.arrayBuffer(), "zip");
  python.setStdin({ error: true });
  return python.pyimport("browser");
}

const ready = start();

onmessage = async ({ data: { id, job } }) => {
  try {
    const browser = await ready;
    const progress = (note) => postMessage({ id, note });
    progress("");
    postMessage({ id, result: JSON.parse(browser.do(JSON.stringify(job), progress)) });
  } catch (error) {
    postMessage({ failure: String(error.message ?? error) });
  }
};
