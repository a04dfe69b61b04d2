// The keyboard, and files that are picked, dropped or pasted.

import { byId, find, notify, targetOf } from "./dom.js";

/** @type {Record<string, string>} */
const WAYS = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  ArrowUp: "previous_turn",
  ArrowDown: "next_turn",
  Home: "first",
  End: "last",
  "[": "previous_mistake",
  "]": "next_mistake",
  g: "game",
};
/** @type {Record<string, string>} */
const BUTTONS = { n: "new", m: "games", o: "open", s: "save", a: "hints", "?": "help" };

/** @param {Event} event */
const isTyping = (event) => document.querySelector("dialog[open]") || targetOf(event).matches?.("select, textarea");

/** The first click of a double click may put something else under the pointer. */
export function ignoreSecondClicks() {
  let wasInMain = false;
  addEventListener(
    "click",
    (event) => {
      const inMain = Boolean(targetOf(event).closest("main"));
      if (event.detail <= 1) wasInMain = inMain;
      else if ((inMain || wasInMain) && !targetOf(event).closest("main :is([data-repeats], label)")) {
        event.preventDefault();
        event.stopPropagation();
      }
    },
    { capture: true },
  );
}

/** @param {Board.Shell} shell @param {import("./analysis.js").Analysis} analysis */
export function listenForKeys(shell, analysis) {
  // Space belongs to a control only if the keyboard went there, not if it was merely clicked last.
  let tabbed = false;
  addEventListener("pointerdown", () => (tabbed = false));
  addEventListener("keydown", (event) => {
    tabbed ||= event.key === "Tab";
    if (!shell.position || isTyping(event)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (find(document, "main").inert && key !== "s") return;
    if (key === "Escape") return targetOf(event).blur();
    const own = shell.game.keys?.find((entry) => entry.key === key);
    if (key === " " && tabbed && targetOf(event).matches("button, input")) return;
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
    else if (/^[1-9]$/.test(key)) analysis.playCandidate(Number(key) - 1);
    else if (own?.act) own.act();
    else return;
    event.preventDefault();
  });
}

/** @param {Board.Shell} shell */
export function listenForFiles(shell) {
  /** @param {File | undefined} file */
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
  const picker = /** @type {HTMLInputElement} */ (byId("file"));
  byId("open").onclick = () => picker.click();
  picker.onchange = () => open(picker.files?.[0]).then(() => (picker.value = ""));
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    byId("drop").hidden = false;
  });
  byId("drop").ondragleave = () => (byId("drop").hidden = true);
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    byId("drop").hidden = true;
    open(event.dataTransfer.files[0]);
  });
  addEventListener(
    "paste",
    (event) => isTyping(event) || shell.game.paste?.(event.clipboardData?.getData("text") ?? ""),
  );
}
