// Entering a board by hand, for advice on a game on the table.

import { dialog, toggle } from "/shell/dialogs.js";
import { button, capital, fill, find, html, keyOf, pressable, sure, svg, targetOf } from "/shell/dom.js";
import { count, Draft, NUMBERS, UNREAD } from "./draft.js";
import { ruleFields } from "./forms.js";
import { at, icon, resourceName, use, VIEW_BOX } from "./island.js";
import { seatFields } from "./table.js";

export const TABLE_RULES = { points: 10, discard_limit: 7, friendly_robber: false, balanced_dice: false };
const KINDS = [0, 1, 2, 3, 4, null];
/** @type {Record<string, Catan.Tile>} */
const LETTERS = { l: 0, b: 1, w: 2, g: 3, o: 4, d: null };
/** @type {Record<string, number>} */
const ARROWS = { arrowright: 1, arrowdown: 1, arrowleft: -1, arrowup: -1, backspace: -1 };
const HEXES = 19;

/** @type {{game: number, draft: Draft} | null} */
let kept = null; // the draft outlives the dialog, so that a stray Escape loses nothing

/** @param {Catan.Shell} shell @param {Catan.Island} island */
export function editorDialog(shell, island) {
  const { scene, game, history, pick_chance, engine, can_change, opponent } = shell.position;
  const { constants } = shell.about;
  const hasMoves = scene.from_start && history.length > 0 && can_change && opponent === null;
  const isTableGame = scene.from_start && pick_chance && engine === null;
  if (!kept || (isTableGame && kept.game !== game))
    kept = { game, draft: new Draft(constants, isTableGame ? scene.board : null) };
  let { draft } = kept;
  // Hexes in reading order, then the ports clockwise from the top left.
  /** @param {Board.Point[]} points @param {(point: Board.Point) => number} order */
  const indices = (points, order) => [...points.keys()].sort((a, b) => order(points[a]) - order(points[b]));
  /** @type {Catan.Spot[]} */
  const places = [
    ...indices(island.hexes, ([x, y]) => 100 * y + x).map((hex) => ({ hex })),
    ...indices(island.ports, ([x, y]) => (Math.atan2(y, x) + 2.3 + 2 * Math.PI) % (2 * Math.PI)).map((port) => ({
      port,
    })),
  ];
  let cursor = 0;
  let isCorrecting = draft.isFilled(places[0]); // then the mark stays, so that both parts can change
  let wasFilled = isCorrecting;
  let isTyping = false;
  let lastKey = "";
  let accepted = ""; // the unusual board that the person has been warned of
  const picture = svg("g");
  const tools = html("div", { class: "tools" });
  const faults = html("ul", { class: "faults" });
  const seats = seatFields(
    isTableGame ? shell.position : { names: shell.about.seat_names.slice(0, scene.rules.seats), own: null },
  );
  const keep = hasMoves && toggle(`Keep the ${history.length} moves entered so far`, "keep", isTableGame);

  /** @param {number} index */
  function select(index) {
    cursor = (index + places.length) % places.length;
    isCorrecting = wasFilled = draft.isFilled(places[cursor]);
    draw();
  }
  /** @param {boolean} isWhole */
  function edited(isWhole) {
    const blank = [...places.keys()].map((i) => (cursor + i) % places.length).find((i) => !draft.isFilled(places[i]));
    const isTypedOver = isTyping && wasFilled && isWhole && blank !== cursor;
    if (isTypedOver) select(Math.min(cursor + 1, places.length - 1));
    else if (blank !== undefined && blank !== cursor && (isWhole || !isCorrecting)) select(blank);
    else if (blank === undefined && !isCorrecting) select(cursor);
    else draw();
  }
  /** @param {Catan.Tile} kind */
  function setKind(kind) {
    const { hex, port } = places[cursor];
    const { terrain, numbers, ports } = draft.board;
    if (hex === undefined) ports[port] = kind;
    else {
      if (kind === null) numbers[hex] = 0;
      else if (terrain[hex] === null) [numbers[hex], isCorrecting] = [undefined, false];
      terrain[hex] = kind;
    }
    edited(hex === undefined || kind === null);
  }
  /** @param {number} number */
  function setNumber(number) {
    const hex = sure(places[cursor].hex);
    const { terrain, numbers } = draft.board;
    numbers[hex] = number;
    if (terrain[hex] === null) [terrain[hex], isCorrecting] = [undefined, false];
    edited(true);
  }
  /** @param {Catan.Board | null} board */
  function replace(board) {
    sure(kept).draft = draft = new Draft(constants, board);
    if (keep) sure(keep.querySelector("input")).checked = Boolean(board);
    select(0);
  }

  function draw() {
    const { terrain, numbers, ports } = draft.board;
    /** @param {Catan.Tile} kind */
    const known = (kind) => (kind === UNREAD ? undefined : kind);
    /** @param {Catan.Spot} spot @param {string} kind */
    const ring = ({ hex, port }, kind) =>
      hex === undefined
        ? svg("circle", { class: kind, r: 40, transform: at(island.ports[port]) })
        : use("hex", { class: kind, transform: at(island.hexes[hex], kind === "faulty" ? "scale(.88)" : "") });
    const found = draft.faults();
    fill(
      picture,
      places.map(({ hex, port }, i) =>
        svg(
          "g",
          {
            class: "place",
            ...pressable(hex === undefined ? `Port ${i - HEXES + 1}` : `Hex ${i + 1}`, () => select(i)),
            tabindex: -1,
          },
          hex === undefined
            ? island.port(port, known(ports[port]))
            : [island.tile(hex, known(terrain[hex])), island.token(hex, numbers[hex])],
        ),
      ),
      ring(places[cursor], "chosen"),
      found.flatMap((fault) => fault.places).map((place) => ring(place, "faulty")),
    );
    fill(
      faults,
      found.map(({ words }) => html("li", {}, words)),
    );
    drawTools(places[cursor].hex !== undefined);
    fill(find(element, ".problem"));
    find(element, "footer .primary").textContent = "Get advice";
    // The keys must go on working when the focused button has just been disabled.
    if (!element.contains(document.activeElement)) element.focus();
  }

  /** @param {boolean} onHex */
  function drawTools(onHex) {
    /** @param {keyof Catan.DraftBoard} part @param {Catan.Tile} item */
    const left = (part, item) => {
      const spare = draft.inBox[part](item) - count(draft.board[part], item);
      return html(
        "small",
        { class: spare < 0 ? "over" : !spare && "used" },
        spare < 0 ? `${-spare} too many` : `${spare} left`,
      );
    };
    /** @param {Catan.Tile} kind */
    const kindButton = (kind) => {
      const name = resourceName(kind) ?? (onHex ? "desert" : "3:1");
      const chip = html("span", { class: `chip ${resourceName(kind) ?? "desert"}` }, kind !== null && icon(name));
      return button(
        [chip, html("span", {}, capital(name), left(onHex ? "terrain" : "ports", kind))],
        () => setKind(kind),
        { "data-key": `kind${kind}`, "aria-label": capital(name) },
      );
    };
    /** @param {number} number */
    const numberButton = (number) =>
      button([html("b", {}, number), left("numbers", number)], () => setNumber(number), {
        disabled: !onHex,
        "data-key": `number${number}`,
        "aria-label": `${number}`,
      });
    fill(
      tools,
      html(
        "h3",
        {},
        onHex ? `Hex ${cursor + 1} of ${HEXES}` : `Port ${cursor - HEXES + 1} of ${places.length - HEXES}`,
      ),
      html("div", { class: "kinds" }, KINDS.map(kindButton)),
      html("div", { class: "numbers" }, NUMBERS.map(numberButton)),
    );
  }

  /**
   * A wrong key still fills its place, which is marked, so that it shifts nothing after it.
   * @param {string} key
   */
  function type(key) {
    const before = lastKey;
    const isDigit = /\d/.test(key);
    const onHex = () => places[cursor].hex !== undefined;
    [lastKey, isTyping] = [key, true];
    if (before === "d" && /[07]/.test(key)) return; // the desert's number, which nobody needs
    if (before === "1" && onHex()) {
      lastKey = "";
      setNumber(isDigit ? 10 + Number(key) : 1);
      if (isDigit) return;
      lastKey = key;
    }
    if (!isDigit) setKind(key in LETTERS ? LETTERS[key] : UNREAD);
    else if (!onHex()) setKind(key === "3" ? null : UNREAD);
    else if (/[07]/.test(key) && draft.board.terrain[sure(places[cursor].hex)] === undefined) setKind(null);
    else if (key !== "1") setNumber(Number(key));
  }

  let tabbed = false; // Space belongs to a button only if the keyboard went there
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const key = event.key.toLowerCase();
    tabbed = key === "tab" || (tabbed && key === " ");
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "enter" && !targetOf(event).closest("footer")) {
      accepted = ""; // only its own button accepts a warning, so a second Enter cannot
      sure(element.querySelector("form")).requestSubmit();
    } else if (targetOf(event).matches("input[type=number], select")) return;
    else if (/^[a-z\d]$/.test(key)) type(key);
    else if (key in ARROWS) {
      lastKey = "";
      select(cursor + ARROWS[key]);
    } else if (key !== " " || tabbed) return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {Board.Options} options */
  function submit({ keep: keepsMoves, ...rules }) {
    const found = draft.faults();
    const missing = places.find((place) => !draft.isFilled(place));
    const fault = found.find(({ blocks }) => blocks);
    if (!missing && !fault && (!found.length || accepted === keyOf(draft.board))) {
      return shell.send({
        type: keepsMoves ? "amend" : "new",
        options: { ...rules, ...seats.read(), board: draft.board, pick_chance: true },
      });
    }
    const [first] = missing ? [missing] : [fault, ...found].flatMap((each) => each?.places ?? []);
    select(first ? places.findIndex((place) => keyOf(place) === keyOf(first)) : cursor);
    const problem = missing
      ? `The marked ${missing.hex === undefined ? "port" : "hex"} is not filled in yet.`
      : fault
        ? `${fault.words} Correct the marked ${first?.port === undefined ? "hex" : "port"}.`
        : `This differs from the box. ${found.map(({ words }) => words).join(" ")}`;
    fill(find(element, ".problem"), problem);
    if (missing || fault) return;
    accepted = keyOf(draft.board);
    find(element, "footer .primary").textContent = "Use it anyway";
  }

  const element = dialog(
    "Enter a board",
    html(
      "div",
      { class: "editor", onpointerdown: () => ([lastKey, isTyping] = ["", false]) },
      svg("svg", { viewBox: VIEW_BOX }, island.ground(), picture),
      html(
        "div",
        {},
        tools,
        html(
          "p",
          {},
          "Turn your board so that its ports lie like these.",
          html("br"),
          "Click, or type ",
          html("kbd", {}, "O6"),
          " for ore with a 6, ",
          html("kbd", {}, "D"),
          " for the desert and ",
          html("kbd", {}, "3"),
          " for a 3:1 port. The arrow keys move the mark, and Enter finishes.",
        ),
        html(
          "div",
          { class: "presets" },
          button("Clear", () => replace(null)),
          button("Copy the board in play", () => replace(scene.board)),
        ),
        seats.fields,
        ruleFields(isTableGame ? scene.rules : TABLE_RULES),
        keep,
        faults,
      ),
    ),
    { kind: "wide", submit: ["Get advice", submit] },
  );
  element.tabIndex = -1;
  element.addEventListener("keydown", onKey, { capture: true });
  draw();
  element.focus();
}
