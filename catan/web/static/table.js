// Following three or four players at a real table, in as few clicks as may be.

import { choice, dialog, PLACES } from "/shell/dialogs.js";
import { button, byId, capital, dot, fill, html } from "/shell/dom.js";
import { cardCounter } from "./island.js";
import { COLOURS, handSize, isTable } from "./seats.js";

const BEFORE_DICE = { main: ["end_turn", "roll"], roll: ["roll"], dice: [] };

/** The moves that enter the next roll, or nothing. A new roll ends the turn before it. */
export function rollMoves(position, value) {
  const { phase } = position.scene;
  if (!position.moves.length || !(phase === "dice" || (isTable(position) && phase in BEFORE_DICE))) return null;
  return [...BEFORE_DICE[phase].map((kind) => ({ kind })), { kind: "dice", value }];
}

export function drawTotals(shell) {
  const { position } = shell;
  const { scene, names } = position;
  byId("totals").hidden = !isTable(position);
  const isNext = !["roll", "dice"].includes(scene.phase);
  const seat = scene.phase.startsWith("setup") ? 0 : (scene.turn + isNext) % names.length;
  const totals = Array.from({ length: 11 }, (_, i) => {
    const moves = rollMoves(position, i + 2);
    return button(`${i + 2}`, () => shell.play(...moves), { disabled: !moves });
  });
  fill(byId("totals"), isTable(position) && [html("p", {}, dot(seat), `${isNext ? "Next, " : ""}${names[seat]} rolled`), totals]);
}

/** For a slip that cannot be found any more: say what a player holds now. */
export function handDialog(shell, seat) {
  const { scene, names, node } = shell.position;
  const hand = [...scene.seats[seat].hand];
  const row = html("div");
  const draw = () => fill(row, cardCounter(`${names[seat]} holds`, hand, { changed: draw }));
  async function submit() {
    try {
      const position = await shell.ask("with_hand", { seat, hand });
      shell.send("play", { node, moves: [{ kind: "resync", position }] });
      element.close();
    } catch (error) {
      fill(element.querySelector(".problem"), `${capital(error.message)}.`);
    }
  }
  const note = `The board counts ${handSize(scene.seats[seat])} cards here. The bank makes up any difference.`;
  const element = dialog("Set the cards", [html("p", {}, note), row], { submit: ["Set", submit] });
  draw();
}

/** The editor's fields for who plays: `read()` gives the options for them. */
export function seatFields({ names, own }) {
  const order = [...new Set([...names, ...Object.keys(COLOURS)])];
  let count = names.length;
  let seat = own ?? 0;
  const rows = html("div", { class: "seats" });
  function draw() {
    const pick = (place) => ({ target }) => {
      order[order.indexOf(target.value)] = order[place];
      order[place] = target.value;
      draw();
    };
    fill(rows, count > 2 && order.slice(0, count).map((name, place) => html("div", {},
      html("select", { onchange: pick(place), "aria-label": `${capital(PLACES[place])} to play`, "data-key": `colour${place}` }, order.map((other) => html("option", { selected: other === name }, other))),
      html("label", {}, html("input", { type: "radio", name: "seat", value: place, checked: place === seat, "aria-label": `I am ${name}`, onchange: () => (seat = place) }), "Me"))));
  }
  const counts = choice("Players, in order of play", "seats", [2, 3, 4].map((n) => [n, `${n}`]), count);
  counts.onchange = ({ target }) => {
    count = Number(target.value);
    seat = Math.min(seat, count - 1);
    draw();
  };
  draw();
  return { fields: [counts, rows], read: () => (count > 2 ? { names: order.slice(0, count) } : {}) };
}
