// Following three or four players at a real table, in as few clicks as may be.

import { choice, dialog, PLACES } from "/shell/dialogs.js";
import { button, byId, capital, dot, fieldOf, fill, find, html, messageOf } from "/shell/dom.js";
import { cardCounter } from "./island.js";
import { COLOURS, handSize, isTable } from "./seats.js";

/** @type {Record<string, Catan.Kind[]>} */
const BEFORE_DICE = { main: ["end_turn", "roll"], roll: ["roll"], dice: [] };

/**
 * The moves that enter the next roll, or nothing. A new roll ends the turn before it.
 * @type {(position: Catan.Position, value: number) => Catan.Move[] | null}
 */
export function rollMoves(position, value) {
  const { phase } = position.scene;
  if (!position.moves.length || !(phase === "dice" || (isTable(position) && phase in BEFORE_DICE))) return null;
  return [...BEFORE_DICE[phase].map((kind) => ({ kind })), { kind: "dice", value }];
}

/** @param {Catan.Shell} shell */
export function drawTotals(shell) {
  const { position } = shell;
  const { scene, names } = position;
  byId("totals").hidden = !isTable(position);
  const isNext = !["roll", "dice"].includes(scene.phase);
  const seat = scene.phase.startsWith("setup") ? 0 : (scene.turn + Number(isNext)) % names.length;
  const totals = Array.from({ length: 11 }, (_, i) => {
    const moves = rollMoves(position, i + 2);
    return button(`${i + 2}`, () => moves && shell.play(...moves), { disabled: !moves });
  });
  fill(
    byId("totals"),
    isTable(position) && [html("p", {}, dot(seat), `${isNext ? "Next, " : ""}${names[seat]} rolled`), totals],
  );
}

/**
 * For a slip that cannot be found any more: say what a player holds now.
 * @param {Catan.Shell} shell @param {number} seat
 */
export function handDialog(shell, seat) {
  const { scene, names, node } = shell.position;
  const hand = [...scene.seats[seat].hand];
  const row = html("div");
  /** @returns {void} */
  const draw = () => fill(row, cardCounter(`${names[seat]} holds`, hand, { changed: draw }));
  async function submit() {
    try {
      const position = await shell.ask("with_hand", { seat, hand });
      shell.send({ type: "play", node, moves: [{ kind: "resync", position }] });
      element.close();
    } catch (error) {
      fill(find(element, ".problem"), `${capital(messageOf(error))}.`);
    }
  }
  const note = `The board counts ${handSize(scene.seats[seat])} cards here. The bank makes up any difference.`;
  const element = dialog("Set the cards", [html("p", {}, note), row], { submit: ["Set", submit] });
  draw();
}

/**
 * The editor's fields for who plays: `read()` gives the options for them.
 * @param {Pick<Catan.Position, "names" | "own">} position
 */
export function seatFields({ names, own }) {
  const order = [...new Set([...names, ...Object.keys(COLOURS)])];
  let count = names.length;
  let seat = own ?? 0;
  const rows = html("div", { class: "seats" });
  function draw() {
    /** @type {(place: number) => (event: Event) => void} */
    const pick = (place) => (event) => {
      const { value } = fieldOf(event);
      order[order.indexOf(value)] = order[place];
      order[place] = value;
      draw();
    };
    fill(
      rows,
      count > 2 &&
        order.slice(0, count).map((name, place) =>
          html(
            "div",
            {},
            html(
              "select",
              {
                onchange: pick(place),
                "aria-label": `${capital(PLACES[place])} to play`,
                "data-key": `colour${place}`,
              },
              order.map((other) => html("option", { selected: other === name }, other)),
            ),
            html(
              "label",
              {},
              html("input", {
                type: "radio",
                name: "seat",
                value: place,
                checked: place === seat,
                "aria-label": `I am ${name}`,
                onchange: () => (seat = place),
              }),
              "Me",
            ),
          ),
        ),
    );
  }
  const counts = choice(
    "Players, in order of play",
    "seats",
    [2, 3, 4].map((n) => [n, `${n}`]),
    count,
  );
  counts.onchange = (event) => {
    count = Number(fieldOf(event).value);
    seat = Math.min(seat, count - 1);
    draw();
  };
  draw();
  return { fields: [counts, rows], read: () => (count > 2 ? { names: order.slice(0, count) } : {}) };
}
