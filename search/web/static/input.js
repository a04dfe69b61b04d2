// The keyboard, and files that are picked, dropped or pasted.

import { byId, notify } from "./dom.js";

const WAYS = {
  ArrowLeft: "back", ArrowRight: "forward", ArrowUp: "previous_turn", ArrowDown: "next_turn",
  Home: "first", End: "last", "[": "previous_mistake", "]": "next_mistake", g: "game",
};
const BUTTONS = { n: "new", m: "games", o: "open", s: "save", a: "hints", "?": "help" };

const isTyping = (event) => document.querySelector("dialog[open]") || event.target.matches?.("select, textarea");

/** The first click of a double click may put something else under the pointer. */
export function ignoreSecondClicks() {
  let wasInMain = false;
  addEventListener("click", (event) => {
    const inMain = Boolean(event.target.closest("main"));
    if (event.detail <= 1) wasInMain = inMain;
    else if ((inMain || wasInMain) && !event.target.closest("main :is([data-repeats], label)")) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, { capture: true });
}

export function listenForKeys(shell, analysis) {
  // Space belongs to a control only if the keyboard went there, not if it was merely clicked last.
  let tabbed = false;
  addEventListener("pointerdown", () => (tabbed = false));
  addEventListener("keydown", (event) => {
    tabbed ||= event.key === "Tab";
    if (!shell.position || isTyping(event)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (document.querySelector("main").inert && key !== "s") return;
    if (key === "Escape") return document.activeElement.blur();
    const own = shell.game.keys?.find((entry) => entry.key === key);
    if (key === " " && tabbed && event.target.matches("button, input")) return;
    // Many keyboards type [ and ] with AltGr or Option.
    const modified = (event.ctrlKey || event.metaKey || event.altKey) && !(event.altKey && "[]".includes(key));
    if (modified) {
      if (event.altKey || (key !== "z" && key !== "y")) return;
      shell.step(key === "y" || event.shiftKey ? "forward" : "back");
    } else if (key in WAYS) shell.step(WAYS[key]);
    else if (event.repeat) return;
    else if (shell.game.typed?.(key)) event.preventDefault();
    else if (key in BUTTONS && !byId(BUTTONS[key]).hidden) byId(BUTTONS[key]).click();
    else if (key === "l") analysis.toggleThinking();
    else if (/^[1-9]$/.test(key)) analysis.playCandidate(key - 1);
    else if (own) own.act();
    else return;
    event.preventDefault();
  });
}

export function listenForFiles(shell) {
  async function open(file) {
    if (!file) return;
    const limit = shell.about.largest_file;
    if (file.size >= limit) return notify(`Could not open ${file.name}: it is larger than ${limit >> 20} MB`, "error");
    try {
      shell.open(await file.arrayBuffer(), file.name);
    } catch {
      notify(`Could not read ${file.name}. Is it a folder?`, "error");
    }
  }
  const picker = byId("file");
  byId("open").onclick = () => picker.click();
  picker.onchange = () => open(picker.files[0]).then(() => (picker.value = ""));
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("drop").hidden = false;
  });
  byId("drop").ondragleave = () => (byId("drop").hidden = true);
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    byId("drop").hidden = true;
    open(event.dataTransfer.files[0]);
  });
  addEventListener("paste", (event) => isTyping(event) || shell.game.paste?.(event.clipboardData.getData("text")));
}
