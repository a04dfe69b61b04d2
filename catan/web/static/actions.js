// The moves that have no place on the island: rolling, trading, cards and ending the turn.

import { dialog } from "/shell/dialogs.js";
import { button, byId, capital, fill, html } from "/shell/dom.js";
import { card, CARD_NAMES, CARDS, RESOURCES } from "./island.js";

const ofKind = (shell, kind) => shell.position.moves.map(({ move }) => move).filter((move) => move.kind === kind);
const only = (counts) => counts.findIndex(Boolean);

export function prompt({ scene, actor, moves }) {
  const kinds = new Set(moves.map(({ move }) => move.kind));
  const builds = ["road", "settlement", "city"].filter((kind) => kinds.has(kind));
  return {
    setup_settlement: "Place a settlement",
    setup_road: "Place a road beside it",
    roll: kinds.size > 1 ? "Roll, or play a card first" : "Roll the dice",
    main: builds.length ? `Click to build: ${builds.join(", ")}` : kinds.size > 1 ? "Make a move, or end the turn" : "Nothing to build",
    discard: `Discard ${scene.seats[actor].discards_owed} more`,
    robber: "Move the robber",
    free_road: "Place a free road",
    dice: "What was rolled?",
    draw: "Which card was drawn?",
    steal: "Which card was stolen?",
  }[scene.phase];
}

/** Make the move of this kind, first asking for its details if it has any. */
export function act(shell, kind) {
  const moves = ofKind(shell, kind);
  if (!moves.length) return;
  const ask = { trade: tradeDialog, monopoly: monopolyDialog, year_of_plenty: plentyDialog }[kind];
  if (ask) ask(shell, moves);
  else shell.play(moves[0]);
}

export const keys = (shell) => [
  { key: " ", does: "Roll the dice", act: () => act(shell, "roll") },
  { key: "e", does: "End the turn", act: () => act(shell, "end_turn") },
  { key: "t", does: "Trade with the bank", act: () => act(shell, "trade") },
  { key: "b", does: "Buy a development card", act: () => act(shell, "buy_card") },
  { key: "k", does: "Play a knight", act: () => act(shell, "knight") },
];

export function drawActions(shell) {
  const { scene, moves } = shell.position;
  const action = (kind, label, attributes) =>
    button(label, () => act(shell, kind), { "data-kind": kind, disabled: !ofKind(shell, kind).length, ...attributes });
  // Three names would wrap the bar, and the board would jump.
  const playable = CARDS.filter((kind) => ofKind(shell, kind).length);
  const cards = playable.map((kind) => {
    const label = CARD_NAMES[CARDS.indexOf(kind)];
    return playable.length < 3 ? action(kind, label) : card(kind, null, { label, "data-kind": kind, "data-key": kind, onclick: () => act(shell, kind) });
  });
  const pick = (name, label) => moves.map(({ move, words }) =>
    card(name(move), null, { label: label?.(move) ?? capital(words), "data-key": words, onclick: () => shell.play(move) }));
  const phases = {
    roll: () => [cards, action("roll", "Roll the dice", { class: "primary", title: "Space", "data-key": "go" })],
    main: () => [
      cards,
      action("trade", "Trade", { title: "With the bank (T)" }),
      action("buy_card", "Buy card", { title: "A development card, for 1 wool, 1 grain and 1 ore (B)" }),
      action("end_turn", "End turn", { class: "primary", title: "E", "data-key": "go" }),
    ],
    discard: () => pick((move) => RESOURCES[only(move.give)]),
    steal: () => pick((move) => RESOURCES[move.value]),
    draw: () => moves.map(({ move }) => button(CARD_NAMES[move.value] ?? "Not seen", () => shell.play(move))),
    dice: () => moves.map(({ move }) => button(`${move.value}`, () => shell.play(move), { class: "total" })),
  };
  fill(byId("actions"), moves.length > 0 && phases[scene.phase]?.());
}

/** A row of the five resources, of which one is chosen. */
function resourceRow(legend, name, { allowed, count = () => null, chosen }) {
  return html("fieldset", { class: "resources" }, html("legend", {}, legend), html("div", {}, RESOURCES.map((resource, i) =>
    html("label", {},
      html("input", { type: "radio", name, value: i, required: true, disabled: !allowed(i), checked: i === chosen, "aria-label": `${legend} ${resource}` }),
      card(resource, count(i)), capital(resource)))));
}

/** A dialog whose `find` turns the choices into a legal move, or into the reason why not. */
function choose(shell, title, rows, verb, find) {
  const { node } = shell.position;
  const element = dialog(title, rows, { submit: [verb, (choices) => {
    const move = find(choices);
    if (typeof move === "string") return fill(element.querySelector(".problem"), move);
    shell.send("play", { node, moves: [move] });
    element.close();
  }] });
}

function tradeDialog(shell, trades) {
  const { scene, actor } = shell.position;
  const gives = new Set(trades.map((move) => only(move.give)));
  choose(shell, "Trade with the bank", [
    resourceRow("Give", "give", { allowed: (i) => gives.has(i), count: (i) => scene.seats[actor].rates[i], chosen: only(trades[0].give) }),
    resourceRow("Get", "take", { allowed: (i) => trades.some((move) => move.take[i]), count: () => 1 }),
  ], "Trade", ({ give, take }) => trades.find((move) => move.give[give] && move.take[take]) ?? "Choose two different resources.");
}

function monopolyDialog(shell, moves) {
  const { scene, actor } = shell.position;
  const row = resourceRow("Take all the other player's", "value", { allowed: () => true, count: (i) => scene.seats[1 - actor].hand[i] });
  choose(shell, "Monopoly", row, "Play", ({ value }) => moves.find((move) => move.value === value));
}

function plentyDialog(shell, moves) {
  const allowed = (i) => moves.some((move) => move.take[i]);
  const matches = (first, second) => (move) => move.take.every((count, i) => count === (i === first) + (i === second));
  choose(shell, "Year of plenty", [resourceRow("Take", "first", { allowed }), resourceRow("And", "second", { allowed })], "Play",
    ({ first, second }) => moves.find(matches(first, second)) ?? "The bank does not have both.");
}
