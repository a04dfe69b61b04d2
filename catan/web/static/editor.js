// Entering a board by hand, for advice on a game on the table.

import { dialog } from "/shell/dialogs.js";
import { button, capital, fill, html, pressable, svg } from "/shell/dom.js";
import { ruleFields } from "./forms.js";
import { at, icon, RESOURCES, use, VIEW_BOX } from "./island.js";

const TABLE_RULES = { points: 10, discard_limit: 7, friendly_robber: false, balanced_dice: false };
const KINDS = [0, 1, 2, 3, 4, null];
const LETTERS = { l: 0, b: 1, w: 2, g: 3, o: 4, d: null };
const NUMBERS = [2, 3, 4, 5, 6, 8, 9, 10, 11, 12];
const count = (list, item) => list.filter((other) => other === item).length;

let draft = null; // outlives the dialog, so that a stray Escape loses nothing

export function editorDialog(shell, island) {
  const { spiral, hexes_per_resource } = shell.about.constants;
  const blank = () => ({ terrain: island.hexes.map(() => undefined), numbers: island.hexes.map(() => 0), ports: island.ports.map(() => undefined) });
  draft ??= blank();
  // Hexes in reading order, then the ports clockwise from the top left.
  const indices = (points, order) => [...points.keys()].sort((a, b) => order(points[a]) - order(points[b]));
  const places = [
    ...indices(island.hexes, ([x, y]) => 100 * y + x).map((hex) => ({ hex })),
    ...indices(island.ports, ([x, y]) => (Math.atan2(y, x) + 2.3 + 2 * Math.PI) % (2 * Math.PI)).map((port) => ({ port })),
  ];
  let cursor = 0;
  let teen = false; // a typed 1 waits for its second digit
  const picture = svg("g");
  const tools = html("div", { class: "tools" });

  const isDone = ({ hex, port }) => hex === undefined ? draft.ports[port] !== undefined
    : draft.terrain[hex] === null || (draft.terrain[hex] !== undefined && draft.numbers[hex] > 0);

  function edit(change) {
    const place = places[cursor];
    change(place);
    if (isDone(place)) {
      const next = [...places.keys()].map((i) => (cursor + i) % places.length).find((i) => !isDone(places[i]));
      cursor = next ?? cursor;
    }
    draw();
  }
  const setKind = (kind) => edit(({ hex, port }) => {
    if (hex === undefined) draft.ports[port] = kind;
    else draft.terrain[hex] = kind;
    if (hex !== undefined && kind === null) draft.numbers[hex] = 0;
  });
  const setNumber = (number) => edit(({ hex }) => {
    if (hex === undefined) return;
    draft.numbers[hex] = number;
    if (draft.terrain[hex] === null) draft.terrain[hex] = undefined;
  });
  function replace(board) {
    draft = structuredClone(board);
    cursor = 0;
    draw();
  }

  function draw() {
    const { hex, port } = places[cursor];
    const onHex = hex !== undefined;
    const select = (i) => () => {
      cursor = i;
      draw();
    };
    fill(picture,
      places.map((place, i) => svg("g", { class: "place", ...pressable(place.hex === undefined ? `Port ${i - 18}` : `Hex ${i + 1}`, select(i)), tabindex: -1 },
        place.hex === undefined ? island.port(place.port, draft.ports[place.port])
          : [island.tile(place.hex, draft.terrain[place.hex]), island.token(place.hex, draft.numbers[place.hex])])),
      onHex ? use("hex", { class: "chosen", transform: at(island.hexes[hex]) }) : svg("circle", { class: "chosen", r: 40, transform: at(island.ports[port]) }));
    const left = (wanted, list, item) => {
      const spare = wanted - count(list, item);
      return html("small", { class: spare < 0 ? "over" : !spare && "used" }, spare < 0 ? `${-spare} too many` : `${spare} left`);
    };
    const kindButton = (kind) => {
      const name = RESOURCES[kind] ?? (onHex ? "desert" : "3:1");
      const spare = onHex ? left(hexes_per_resource[kind] ?? 1, draft.terrain, kind) : left(kind === null ? 4 : 1, draft.ports, kind);
      const chip = html("span", { class: `chip ${RESOURCES[kind] ?? "desert"}` }, kind !== null && icon(name));
      return button([chip, html("span", {}, capital(name), spare)], () => setKind(kind), { "data-key": `kind${kind}`, "aria-label": capital(name) });
    };
    const numberButton = (number) => button([html("b", {}, number), left(count(spiral, number), draft.numbers, number)],
      () => setNumber(number), { disabled: !onHex, "data-key": `number${number}`, "aria-label": `${number}` });
    const focused = document.activeElement;
    fill(tools,
      html("h3", {}, onHex ? `Hex ${cursor + 1} of 19` : `Port ${cursor - 18} of 9`),
      html("div", { class: "kinds" }, KINDS.map(kindButton)),
      html("div", { class: "numbers" }, NUMBERS.map(numberButton)));
    // The keys must go on working when the focused button has just been disabled.
    if (!focused.isConnected && !tools.contains(document.activeElement) && !picture.contains(document.activeElement)) tools.querySelector("button").focus();
  }

  function onKey(event) {
    if (event.target.matches("input[type=number]") || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const number = /^\d$/.test(key) ? Number(key) + 10 * teen : null;
    const move = { arrowright: 1, arrowdown: 1, arrowleft: -1, arrowup: -1, backspace: -1 }[key];
    teen = number === 1;
    if (key in LETTERS) setKind(LETTERS[key]);
    else if (number === 3 && places[cursor].hex === undefined) setKind(null);
    else if (NUMBERS.includes(number)) setNumber(number);
    else if (move) {
      cursor = (cursor + move + places.length) % places.length;
      draw();
    } else return;
    event.preventDefault();
  }

  function submit(rules) {
    const missing = places.findIndex((place) => !isDone(place));
    if (missing < 0) return shell.send("new", { options: { ...rules, board: draft, pick_chance: true } });
    cursor = missing;
    draw();
    fill(element.querySelector(".problem"), `The marked ${missing < 19 ? "hex" : "port"} is not filled in yet.`);
  }

  const element = dialog("Enter a board", html("div", { class: "editor" },
    svg("svg", { viewBox: VIEW_BOX }, island.ground(), picture),
    html("div", {}, tools,
      html("p", {}, "Turn your board so that its ports lie like these.", html("br"),
        "Click, or type ", html("kbd", {}, "O6"), " for ore with a 6, ", html("kbd", {}, "D"), " for the desert and ", html("kbd", {}, "3"), " for a 3:1 port. The arrow keys move the mark."),
      html("div", { class: "presets" }, button("Clear", () => replace(blank())), button("Copy the board in play", () => replace(shell.position.scene.board))),
      ruleFields(TABLE_RULES))), { kind: "wide", submit: ["Get advice", submit] });
  element.addEventListener("keydown", onKey);
  draw();
  tools.querySelector("button").focus();
}
