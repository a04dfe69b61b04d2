// Telling the person how safe their games are, and taking them out and in.

import { button, fill, html, notify } from "/shell/dom.js";

const AT_RISK = "The browser has not promised to keep your games, and may delete them when it needs the space.";
const TOLD = "nexus-told-of-storage";
let wasAsked = false;

/** Once there is a game to lose. A refusal is told once, and after that only under My games. */
export async function askToPersist() {
  if (wasAsked) return;
  wasAsked = true;
  if ((await navigator.storage?.persist?.()) || localStorage.getItem(TOLD)) return;
  if (document.querySelector("dialog[open]")) return; // it would look like a fault of that form
  localStorage.setItem(TOLD, "yes");
  notify(`${AT_RISK} My games can export them.`);
}

/** The part of My games that only the site has. @param {(letter: Site.Letter) => void} post @param {number} limit */
export function keepingPanel(post, limit) {
  const safety = html("small", {}, "Your games are kept in this browser, and nowhere else.");
  Promise.resolve(navigator.storage?.persisted?.()).then(
    (isSafe) => isSafe || fill(safety, `${AT_RISK} Export them now and then, or add this site to your home screen.`),
  );
  const picker = html("input", { type: "file", multiple: true, hidden: true, "aria-label": "Games to import" });
  picker.onchange = async () => {
    for (const file of [...(picker.files ?? [])]) {
      if (file.size >= limit) notify(`Could not import ${file.name}: it is larger than ${limit >> 20} MB`, "error");
      else post({ import: file.name, data: new Uint8Array(await file.arrayBuffer()) });
    }
    picker.value = "";
  };
  return html(
    "div",
    { class: "keeping" },
    safety,
    button("Export all", () => post({ export: true })),
    button("Import", () => picker.click()),
    picker,
    html("a", { href: "licences.txt", target: "_blank" }, "Licences"),
  );
}
