// The moves that have no place on the island: rolling, trading, cards and ending the turn.

import { dialog } from "/shell/dialogs.js";
import { button, byId, capital, fill, html, notify } from "/shell/dom.js";
import { card, CARD_NAMES, CARDS, RESOURCES } from "./island.js";

const ofKind = (shell, kind) => shell.position.moves.map(({ move }) => move).filter((move) => move.kind === kind);
const only = (counts) => counts.findIndex(Boolean);

const NAMES = { road: "road", settlement: "settlement", city: "city", buy_card: "card", trade: "trade" };
const SPARED = 2; // the most points that a player may show and be safe from the friendly robber

/** Why there is no move of this kind now, as a sentence, if the position says. */
export function refusal({ scene }, kind) {
  const reason = scene.refusals[kind];
  return reason && `No ${NAMES[kind] ?? kind.replaceAll("_", " ")} now: ${reason}.`;
}

function robberPrompt({ scene, names }) {
  const spared = names.filter((_, seat) => scene.rules.friendly_robber && scene.seats[seat].visible_points <= SPARED);
  const who = spared.length > 1 ? "both players" : spared[0]?.replace(/^You$/, "you");
  return who ? `Move the robber. It is friendly, so it spares ${who}, at ${SPARED} points or fewer` : "Move the robber";
}

export function prompt(position) {
  const { scene, actor, moves } = position;
  const kinds = new Set(moves.map(({ move }) => move.kind));
  const builds = ["road", "settlement", "city"].filter((kind) => kinds.has(kind));
  return {
    setup_settlement: "Place a settlement",
    setup_road: "Place a road beside it",
    roll: kinds.size > 1 ? "Roll, or play a card first" : "Roll the dice",
    main: builds.length ? `Click to build: ${builds.join(", ")}` : kinds.size > 1 ? "Make a move, or end the turn" : "Nothing to build",
    discard: `Discard ${scene.seats[actor].discards_owed} more`,
    robber: robberPrompt(position),
    free_road: "Place a free road",
    dice: "What was rolled? Type it or click",
    draw: "Which card was drawn?",
    steal: "Which card was stolen?",
  }[scene.phase];
}

/** Make the move of this kind, first asking for its details if it has any. */
export function act(shell, kind) {
  const moves = ofKind(shell, kind);
  const reason = refusal(shell.position, kind);
  if (!moves.length) return reason && notify(reason);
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

/** At "What was rolled?" the digits are the roll. A 1 waits for the digit after it. */
export function rollTyper(shell) {
  let teenAt = null;
  return (key) => {
    const { scene, moves, node } = shell.position;
    if (scene.phase !== "dice" || !moves.length || !/^\d$/.test(key)) return false;
    const value = Number(key) + (teenAt === node ? 10 : 0);
    teenAt = value === 1 ? node : null;
    if (value >= 2 && value <= 12) shell.play({ kind: "dice", value });
    else if (value !== 1) notify(`Two dice cannot make ${value}.`);
    return true;
  };
}

export function drawActions(shell) {
  const { scene, moves } = shell.position;
  // A disabled button takes no click, so what is around it gives the reason.
  const action = (kind, label, { title, ...attributes } = {}) => {
    const disabled = !ofKind(shell, kind).length;
    return html("span", { title: refusal(shell.position, kind) ?? title, onclick: disabled && (() => act(shell, kind)) },
      button(label, () => act(shell, kind), { "data-kind": kind, disabled, ...attributes }));
  };
  // Three names would wrap the bar, and the board would jump.
  const playable = CARDS.filter((kind) => ofKind(shell, kind).length);
  const cards = playable.map((kind) => {
    const label = CARD_NAMES[CARDS.indexOf(kind)];
    return playable.length < 3 ? action(kind, label) : card(kind, null, { label, "data-kind": kind, "data-key": kind, onclick: () => act(shell, kind) });
  });
  // All five stay where they are, so that none slides under the pointer.
  const pick = (resourceOf, repeats) => RESOURCES.map((name, i) => {
    const { move, words } = moves.find((entry) => resourceOf(entry.move) === i) ?? {};
    return card(name, null, { label: capital(words ?? `no ${name}`), disabled: !move, "data-key": name, "data-repeats": repeats, onclick: () => shell.play(move) });
  });
  // Roll and End turn each have a place of their own.
  const turn = () => [
    cards,
    action("roll", "Roll", { class: "primary", title: "Space", "aria-label": "Roll the dice", "data-key": "roll" }),
    action("trade", "Trade", { title: "With the bank (T)" }),
    action("buy_card", "Buy card", { title: "A development card, for 1 wool, 1 grain and 1 ore (B)" }),
    action("end_turn", "End turn", { class: "primary", title: "E" }),
  ];
  const phases = {
    roll: turn,
    main: turn,
    discard: () => pick((move) => only(move.give), true),
    steal: () => pick((move) => move.value, false),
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
