// Whenever the board is not at the end of the real game: where it is, and the way back.

import { closeDialogs, dialog } from "./dialogs.js";
import { button, byId, capital, fill, html } from "./dom.js";

/** @param {string} label */
const turnWords = (label) => (/^\d/.test(label) ? `turn ${label}` : `the ${label.toLowerCase()}`);

/** @param {Board.Shell} shell */
export function drawDetour(shell) {
  const { correction, detour, is_picked } = shell.position;
  const banner = byId("detour");
  banner.className = correction || is_picked ? "undo" : (detour?.kind ?? "");
  fill(banner, correction ? correcting(shell, correction) : (detour || is_picked) && elsewhere(shell));
}

/** @param {Board.Shell} shell */
function elsewhere(shell) {
  const { detour, is_picked, is_played, live, can_change, astray, history, node } = shell.position;
  const isVariation = detour?.kind === "variation";
  const picked = is_picked && history.find((step) => step.node === node);
  const [where, meaning] = picked
    ? [`${capital(turnWords(picked.turn))}: ${picked.words}.`, "You can correct this move."]
    : detour
      ? wordsFor(detour)
      : [];
  const back = live ? "Back to live" : astray || is_played ? "Back to the game" : "To the end";
  return [
    html("p", { role: "status" }, html("b", {}, where), " ", meaning),
    isVariation && can_change && button("Make this the game", () => promoteDialog(shell, detour)),
    button(back, () => shell.step("game"), { class: (astray || is_played) && "primary" }),
  ];
}

/** @param {Board.Detour} detour */
function wordsFor({ kind, turn, first_turn, last_turn }) {
  const here = capital(turnWords(turn));
  const from = turn === first_turn ? "" : ` from ${turnWords(first_turn)}`;
  if (kind === "variation") return [`${here}, in a variation${from}.`, `The real game is at ${turnWords(last_turn)}.`];
  if (kind === "undo") return [`Undone to ${turnWords(turn)}.`, "A move here replaces what you undid."];
  const total = /^\d/.test(turn) ? ` of ${last_turn}` : "";
  return [`Looking back at ${turnWords(turn)}${total}.`, "A move here starts a variation."];
}

/** @param {Board.Shell} shell @param {Board.Detour} detour */
function promoteDialog(shell, { first_turn, last_turn }) {
  const span = first_turn === last_turn ? "in" : `from ${turnWords(first_turn)} to`;
  const promote = () => {
    shell.send({ type: "promote" });
    closeDialogs();
  };
  dialog(
    "Replace the real game?",
    html(
      "p",
      {},
      `This variation replaces what was played ${span} ${turnWords(last_turn)}, which is kept as a variation.`,
    ),
    { submit: ["Replace", promote] },
  );
}

/** @param {Board.Shell} shell @param {string} label @param {string} way @param {Board.Attributes} [attributes] */
function order(shell, label, way, attributes) {
  const act = () => {
    shell.send({ type: "correct", way });
    byId("stage").scrollIntoView({ block: "nearest" });
  };
  return button(label, act, attributes);
}

/** @param {Board.Shell} shell @param {Board.Correction} correction */
function correcting(shell, { left, next, problem }) {
  const task = problem
    ? `“${capital(next)}” does not fit now (${problem}). Enter what is missing, or skip that move.`
    : `Enter what really happened. ${left} later ${left === 1 ? "move is" : "moves are"} kept.`;
  return [
    html("p", { role: "status" }, task),
    order(shell, "Cancel", "cancel"),
    problem && order(shell, "Skip it", "skip"),
    order(shell, "Done", "resume", { class: "primary" }),
  ];
}

/**
 * In a game that is entered by hand, these stand under the move that they would put right.
 * @param {Board.Shell} shell
 */
export const slipButtons = (shell) =>
  html(
    "div",
    { class: "slip" },
    order(shell, "Change it", "change"),
    order(shell, "Remove it", "remove"),
    order(shell, "Add a move after it", "add"),
  );
