// The ways in to links, the daily puzzle and the fair board.

import { dialog } from "/shell/dialogs.js";
import { button, byId, html, stylesheet } from "/shell/dom.js";
import { fairDialog } from "./fair.js";
import { copyButton, LinkOpener, linkDialog } from "./links.js";

/** By the person's own calendar. */
function today() {
  const now = new Date();
  return new Date(now.getTime() - 60000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
}

/** @param {Catan.Shell} shell @param {Catan.Island} island @param {import("./practice.js").Practice} practice */
export async function mountSharing(shell, island, practice) {
  await stylesheet("/game/sharing.css");
  const daily = (day = today()) =>
    practice.single(`Puzzle of ${day}`, () => shell.ask("daily", day), copyButton(shell, `#daily=${day}`));
  /** @param {Board.Attributes} attributes */
  const buttons = (attributes = {}) => [
    button("Copy link", () => linkDialog(shell), { title: "Share this position or the whole game", ...attributes }),
    button("Daily puzzle", () => daily(), { title: "Today's opening, the same for everyone", ...attributes }),
    button("Fair board", () => fairDialog(shell, island), { title: "Find one for your table", ...attributes }),
  ];
  byId("menu").append(...buttons({ class: "spare" }));
  byId("help").before(
    button("More", () => dialog("More", html("div", { class: "titles" }, buttons())), { id: "more" }),
  );
  return new LinkOpener(shell, daily);
}
