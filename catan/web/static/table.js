// Following a game at a real table, in as few clicks as may be.

import { choice, dialog, number, PLACES } from "/shell/dialogs.js";
import { button, byId, capital, dot, fieldOf, fill, find, html, messageOf, notify, sure } from "/shell/dom.js";
import { cardCounter } from "./island.js";
import { COLOURS, handSize, isEntered, sum } from "./seats.js";

/** @type {Record<string, Catan.Kind[]>} */
const BEFORE_DICE = { main: ["end_turn", "roll"], roll: ["roll"], dice: [] };

/**
 * The roll that the person has picked under Moves, if any.
 * @param {Catan.Position} position
 */
const pickedRoll = ({ is_picked, scene }) => (is_picked && scene.just_rolled ? scene.roll : null);

/**
 * Enter a total: in place of the roll that is picked, or else as the next one, which ends the turn before it.
 * @param {Catan.Shell} shell @param {number} value
 */
function enterRoll(shell, value) {
  const { position } = shell;
  const { phase, refusals } = position.scene;
  /** @type {Catan.Move} */
  const dice = { kind: "dice", value };
  if (pickedRoll(position)) shell.send({ type: "correct", way: "change", moves: [dice] });
  else if (canRoll(position)) shell.play(...BEFORE_DICE[phase].map((kind) => ({ kind })), dice);
  else notify(`No roll now: ${refusals.roll ?? "the game is over"}.`);
}

/** @param {Catan.Position} position */
const canRoll = ({ moves, scene }) => moves.length > 0 && scene.phase in BEFORE_DICE;

/**
 * Where rolls are entered, a digit is always a roll. A 1 waits for the digit after it.
 * @param {Catan.Shell} shell
 */
export function rollTyper(shell) {
  let teenAt = -1;
  return (/** @type {string} */ key) => {
    const { position } = shell;
    if (!/^\d$/.test(key) || !(isEntered(position) || (position.is_chance && canRoll(position)))) return false;
    const value = Number(key) + (teenAt === position.node ? 10 : 0);
    teenAt = value === 1 ? position.node : -1;
    if (value >= 2 && value <= 12) enterRoll(shell, value);
    else if (value !== 1) notify(`Two dice cannot make ${value}.`);
    return true;
  };
}

/** @param {Catan.Shell} shell */
export function drawTotals(shell) {
  const { position } = shell;
  const { scene, names } = position;
  const [row, picked] = [byId("totals"), pickedRoll(position)];
  row.hidden = !isEntered(position);
  row.classList.toggle("changing", Boolean(picked));
  const isNext = !["roll", "dice"].includes(scene.phase);
  const seat = scene.phase.startsWith("setup") ? 0 : (scene.turn + Number(isNext)) % names.length;
  const label = picked
    ? [dot(picked.seat), `Change this ${picked.total} to`]
    : [dot(seat), `${isNext ? "Next, " : ""}${names[seat]} rolled`];
  const totals = Array.from({ length: 11 }, (_, i) =>
    button(`${i + 2}`, () => enterRoll(shell, i + 2), { class: !picked && !canRoll(position) && "unavailable" }),
  );
  fill(row, !row.hidden && [html("p", {}, label), totals]);
}

/**
 * For a slip that cannot be found any more: say what a player holds now.
 * @param {Catan.Shell} shell @param {number} seat
 */
export function handDialog(shell, seat) {
  const { scene, names, node } = shell.position;
  const held = scene.seats[seat];
  const hand = [...held.hand];
  const row = html("div");
  const unknownField = number("And cards that are not known", "unknown", held.unknown_resources, 0, 19);
  const unknownInput = sure(unknownField.querySelector("input"));
  let isUnknownTyped = false;
  unknownInput.oninput = () => (isUnknownTyped = true);
  function draw() {
    // A card that is added is first taken to be one of those that were not known.
    const named = sum(hand.map((count, i) => Math.max(count - held.hand[i], 0)));
    if (!isUnknownTyped) unknownInput.valueAsNumber = Math.max(held.unknown_resources - named, 0);
    fill(row, cardCounter(`${names[seat]} holds`, hand, { changed: draw }));
  }
  /** @param {{unknown: number}} values */
  async function submit({ unknown }) {
    try {
      const position = await shell.ask("with_hand", { seat, hand, unknown });
      if (position !== scene.text) shell.send({ type: "play", node, moves: [{ kind: "resync", position }] });
      element.close();
    } catch (error) {
      fill(find(element, ".problem"), `${capital(messageOf(error))}.`);
    }
  }
  const note = `The board counts ${handSize(held)} cards here. The bank makes up any difference.`;
  const element = dialog("Set the cards", [html("p", {}, note), row, unknownField], { submit: ["Set", submit] });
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
