// A plain text box that suits Python. Tab is left to move the focus.
const INDENT = "    ";

export function fitToText(box) {
  box.rows = Math.min(box.value.split("\n").length, 40);
  // Make room for wrapped lines, and for a scroll bar where that takes any.
  box.style.height = "";
  if (box.scrollHeight > box.clientHeight && box.rows < 40) {
    box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
  }
}

// This way of typing keeps the browser's undo.
export function type(box, text) {
  box.focus();
  if (!document.execCommand("insertText", false, text)) {
    box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
    box.dispatchEvent(new Event("input"));
  }
}

export function makeEditor(box, run) {
  fitToText(box);
  box.addEventListener("input", () => fitToText(box));
  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const { selectionStart: start, selectionEnd: end } = box;
    const line = box.value.slice(0, start).split("\n").pop();
    if (event.key === "Enter") {
      event.preventDefault();
      if (event.shiftKey || event.ctrlKey || event.metaKey) return run();
      type(box, "\n" + line.match(/^ */)[0] + (/:\s*$/.test(line) ? INDENT : ""));
    } else if (event.key === "Backspace" && start === end && /^( {4})+$/.test(line)) {
      box.selectionStart = start - INDENT.length;
    }
  });
}
