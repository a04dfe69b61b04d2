// What the development cards do.

import { dialog } from "/shell/dialogs.js";
import { html } from "/shell/dom.js";
import { card, CARD_NAMES, CARDS } from "./island.js";

/** @type {Record<string, string>} */
export const EFFECTS = {
  knight: "Move the robber, and steal a card. Three knights or more can win the largest army.",
  point: "It is worth one point, and stays hidden until it wins the game.",
  monopoly: "Name a resource. All other players give you every card that they have of it.",
  road_building: "Place two roads without paying.",
  year_of_plenty: "Take any two resource cards from the bank.",
};
const RULE = "You may play one card in a turn, also before the roll, but not in the turn in which you bought it.";

/** @param {(typeof CARDS)[number]} name */
const row = (name) =>
  html(
    "div",
    { class: "explained" },
    card(name, null),
    html("p", {}, html("b", {}, CARD_NAMES[CARDS.indexOf(name)]), EFFECTS[name]),
  );

export const cardsDialog = () => dialog("Development cards", [CARDS.map(row), html("p", {}, RULE)]);

/**
 * One card of a hand, with a way to `play` it or else the reason why not.
 * @param {(typeof CARDS)[number]} name @param {(() => unknown) | string} play
 */
export function cardDialog(name, play) {
  if (typeof play === "string") return dialog("Development card", [row(name), play && html("p", {}, play)]);
  /** @type {HTMLDialogElement} */
  const element = dialog("Development card", row(name), {
    submit: [
      "Play",
      () => {
        element.close();
        play();
      },
    ],
  });
  return element;
}
