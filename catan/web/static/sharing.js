// The ways in to links, the daily puzzle and the fair board.

import { dialog } from "/shell/dialogs.js";
import { button, byId, html, stylesheet } from "/shell/dom.js";
import { fairDialog } from "./fair.js";
import { LinkOpener, linkDialog } from "./links.js";

/** @param {Catan.Shell} shell @param {Catan.Island} island */
export async function mountSharing(shell, island) {
  await stylesheet("/game/sharing.css");
  /** @param {Board.Attributes} attributes */
  const buttons = (attributes = {}) => [
    button("Copy link", () => linkDialog(shell), { title: "Share this position or the whole game", ...attributes }),
    button("Fair board", () => fairDialog(shell, island), { title: "Find one for your table", ...attributes }),
  ];
  byId("menu").append(...buttons({ class: "spare" }));
  byId("help").before(
    button("More", () => dialog("More", html("div", { class: "titles" }, buttons())), { id: "more" }),
  );
  return new LinkOpener(shell, () => {});
}
