// Links: making one, and opening the one in the page's address.

import { choice, dialog, toggle } from "/shell/dialogs.js";
import { button, fill, find, html, messageOf, notify } from "/shell/dom.js";

/** A position's text, or a link to a game. */
const OPENS = /catan\d+(\/|%2f)|(#|%23)game(=|%3d)/i;
const DAILY = /#daily(?:=([\w-]*))?/;

/** Whether it worked. Without HTTPS there is no clipboard. @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** @param {Catan.Shell} shell @param {string} fragment */
export function copyButton(shell, fragment) {
  const link = shell.transport.linkBase + fragment;
  /** @type {HTMLElement} */
  const element = button("Copy link", async () =>
    (await copy(link)) ? fill(element, "Copied") : notify(`The browser would not copy it: ${link}`, "error"),
  );
  return element;
}

/** @param {Catan.Shell} shell */
export async function linkDialog(shell) {
  /** @type {Catan.Links} */
  let links;
  try {
    links = await shell.ask("links", null);
  } catch (error) {
    return notify(messageOf(error), "error");
  }
  const { seat, own, names, is_over, history } = shell.position;
  const field = html("textarea", { rows: 4, readonly: true, "aria-label": "The link" });
  const note = html("p");
  const kinds = [
    ["position", "This position"],
    ["game", "The whole game"],
  ];
  const element = dialog(
    "Copy link",
    [
      choice(
        "Link to",
        "kind",
        /** @type {[string, string][]} */ (kinds),
        is_over && history.length ? "game" : "position",
      ),
      toggle("Include the players' names", "named", false),
      field,
      note,
      shell.transport.isLocal &&
        html("p", {}, "This address works only on your computer. Others paste the link onto a board of their own."),
    ],
    { submit: ["Copy link", take] },
  );
  function draw() {
    const isGame = element.querySelector("[name=kind]:checked")?.getAttribute("value") === '"game"';
    const named = element.querySelector("[name=named]:checked");
    field.value = shell.transport.linkBase + links[isGame ? "game" : "position"][named ? "named" : "plain"];
    const eyes = seat === null || (isGame && is_over) ? null : seat === own ? "you" : names[seat];
    const cards = eyes ? `only the cards that ${eyes} can see` : "every card that this board can show you";
    fill(note, `Everything is in the link itself, and nothing is uploaded. It holds ${cards}.`);
    find(element, "footer .primary").textContent = "Copy link";
  }
  async function take() {
    field.select();
    if (await copy(field.value)) find(element, "footer .primary").textContent = "Copied";
    else notify("The browser would not copy it. Copy the selected text yourself.", "error");
  }
  element.addEventListener("change", draw);
  draw();
}

/** Opens what is pasted or in the address. A link stays in the address while its game is shown and not stored. */
export class LinkOpener {
  #hasStarted = false;
  /** @type {{before: number, game?: number} | null} */
  #opened = null;

  /** @param {Catan.Shell} shell @param {(day?: string) => void} daily */
  constructor(shell, daily) {
    this.shell = shell;
    this.daily = daily;
    addEventListener("hashchange", () => this.#hasStarted && this.#follow());
  }

  /** Whether `text` holds something to open. @param {string} text @param {string} name */
  open(text, name) {
    const puzzle = DAILY.exec(text);
    if (puzzle) this.daily(puzzle[1] || undefined);
    else if (OPENS.test(text.normalize("NFKC"))) this.shell.open(new TextEncoder().encode(text), name);
    else return false;
    return true;
  }

  /** @param {Catan.Position} position */
  draw({ game, key }) {
    if (!this.#hasStarted) {
      this.#hasStarted = true;
      this.#follow();
    }
    if (!this.#opened || game === this.#opened.before) return;
    this.#opened.game ??= game;
    if (game === this.#opened.game && key === null) return;
    this.#opened = null;
    history.replaceState(null, "", location.pathname + location.search);
  }

  #follow() {
    if (location.hash.length < 2) return;
    this.#opened = { before: this.shell.position.game };
    if (!this.open(location.hash, "the link")) notify("This link holds no game, position or puzzle.", "error");
  }
}
