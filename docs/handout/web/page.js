// Brings a page to life: its examples, its exercises, the form for data, and the download.
import { makeEditor, type } from "./editor.js";
import * as python from "./python.js";

const find = (selector, within = document) => within.querySelector(selector);
const warning = find("#warning");
const form = find("#fit");
const cells = [...document.querySelectorAll("div.cell")].map((element) => ({
  element,
  box: find("textarea", element),
  original: find("textarea", element).defaultValue,
  ...element.dataset,
}));
const exercises = cells.filter((cell) => cell.exercise);
const examples = cells.filter((cell) => !cell.exercise);
const imports = find("#imports")?.textContent.trim() ?? "";

// Keeping work

function recall(key) {
  try {
    return localStorage.getItem(`${location.pathname} ${key}`);
  } catch {
    return null;
  }
}

function keep(key, value) {
  try {
    localStorage.setItem(`${location.pathname} ${key}`, value);
  } catch {
    warning.textContent = "This browser cannot keep your work. Download it before you leave.";
    warning.hidden = false;
  }
}

function link(name, text, mediaType) {
  const href = URL.createObjectURL(new Blob([text], { type: mediaType }));
  return Object.assign(document.createElement("a"), { href, download: name });
}

// A lesson's work is a file that check.py can mark, with any changed examples as comments.
function download() {
  const comment = (text) => text.replace(/^/gm, "# ");
  const changed = examples.filter((cell) => cell.box.value !== cell.original);
  const parts = [imports, ...exercises.map((cell) => cell.box.value)];
  parts.push(...changed.map((cell) => comment(`A changed example:\n${cell.box.value}`)));
  if (form) {
    const results = [...form.querySelectorAll(".output pre")].map((pre) => pre.textContent);
    parts.unshift(find("#formula").value, find("#csv").value, ...results);
  }
  const name = form ? "fit.txt" : (find("#exercises")?.dataset.file ?? "examples.py");
  link(name, parts.filter(Boolean).join("\n\n\n") + "\n", "text/plain").click();
}

// Running

// Python's text is only ever set as text, and its pictures are images, which run nothing.
function render([kind, text]) {
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  if (kind === "heading") return [element("h2", { textContent: text })];
  if (kind !== "picture") return [element("pre", { textContent: text, className: kind, tabIndex: 0 })];
  const title = new DOMParser().parseFromString(text, "image/svg+xml").querySelector("title");
  const src = `data:image/svg+xml,${encodeURIComponent(text)}`;
  const save = link("picture.svg", text, "application/octet-stream");
  save.textContent = "Save this picture";
  return [element("img", { src, alt: title?.textContent ?? "A picture" }), save];
}

async function perform(element, job) {
  const [run, stop, status] = [".run", ".stop", ".status"].map((name) => find(name, element));
  if (!stop.hidden) return false;
  stop.hidden = false;
  stop.onclick = () => python.stop();
  status.textContent = "Waiting for Python…";
  const { ok, outputs } = await python.run(job, () => (status.textContent = "Running…"));
  if (document.activeElement === stop) run.focus();
  stop.hidden = true;
  status.textContent = outputs.length ? "" : "Done.";
  find(".output", element).replaceChildren(...outputs.flatMap(render));
  return ok;
}

function fitJob() {
  const [text, formula] = [find("#csv").value, find("#formula").value];
  return { text, formula, drop: find("#drop").checked };
}

async function runCell(cell) {
  const { element, exercise, module, setup } = cell;
  const source = cell.box.value;
  if (exercise) {
    const others = exercises.filter((other) => other !== cell).map((other) => other.box.value);
    return perform(element, { do: "check", name: exercise, others: [imports, ...others], source });
  }
  if (module) return perform(element, { do: "chapter", module, setup, source });
  if (form) return perform(element, { do: "further", source, ...fitJob() });
  // Python first catches up on the examples above, each as it last ran to its end.
  const above = examples.slice(0, examples.indexOf(cell));
  const earlier = above.map((other) => recall(`ran ${other.key}`) ?? other.original);
  if (await perform(element, { do: "example", earlier, source })) keep(`ran ${cell.key}`, source);
}

// Setting up

function setUpCell(cell) {
  const { element, box, original } = cell;
  const reset = find(".reset", element);
  const twins = cells.filter((other) => other.original === original);
  cell.key = cell.exercise ?? `${twins.indexOf(cell)} ${original}`;
  box.value = recall(cell.key) ?? original;
  reset.hidden = box.value === original;
  if (!reset.hidden) find(".output", element).replaceChildren();
  makeEditor(box, () => runCell(cell));
  box.addEventListener("input", () => {
    keep(cell.key, box.value);
    reset.hidden = box.value === original;
  });
  find(".run", element).onclick = () => runCell(cell);
  reset.onclick = () => {
    if (cell.exercise && !confirm("Erase your answer, and start this exercise again?")) return;
    box.select();
    type(box, original);
    if (cell.exercise) find(".output", element).replaceChildren();
    else runCell(cell);
  };
}

function setUpForm() {
  for (const field of form.querySelectorAll("textarea, input")) {
    const property = field.type === "checkbox" ? "checked" : "value";
    field[property] = JSON.parse(recall(field.id)) ?? field[property];
    field.addEventListener("input", () => keep(field.id, JSON.stringify(field[property])));
  }
  form.onsubmit = (event) => {
    event.preventDefault();
    perform(form, { do: "fit", ...fitJob() });
  };
}

warning.hidden = true;
cells.forEach(setUpCell);
if (form) setUpForm();
find("#download").hidden = !cells.length;
find("#download").onclick = download;
document.addEventListener("focusin", ({ target }) => target.closest(".cell") && python.start());
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && find(".stop:not([hidden])")) python.stop();
});
