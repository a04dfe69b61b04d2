// Dialogs, and the form fields that a game's script may use in them too.

import { button, capital, fieldOf, fill, html } from "./dom.js";

export const PLACES = ["first", "second", "third", "fourth"];

export const closeDialogs = () => document.querySelectorAll("dialog").forEach((dialog) => dialog.close());

/**
 * With `submit` it is a form, which stays open until `act` or the server closes it.
 * @template [Values=Board.Options]
 * @param {string} title @param {Board.Content} content
 * @param {{submit?: [label: string, act: (values: Values) => unknown], kind?: string}} options
 * @returns {HTMLDialogElement}
 */
export function dialog(title, content, { submit, kind } = {}) {
  closeDialogs();
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    submit?.[1](/** @type {Values} */ (values(element)));
  };
  /** @type {HTMLDialogElement} */
  const element = html(
    "dialog",
    { class: kind, "aria-label": title, onclose: () => element.remove() },
    html(
      "form",
      { onsubmit },
      html("h2", {}, title),
      content,
      html(
        "footer",
        {},
        html("p", { class: "problem", role: "alert" }),
        button(submit ? "Cancel" : "Close", () => element.close()),
        submit && html("button", { class: "primary" }, submit[0]),
      ),
    ),
  );
  document.body.append(element);
  element.showModal();
  return element;
}

/** @type {(form: HTMLElement) => Board.Options} */
function values(form) {
  /** @type {Record<string, (field: HTMLInputElement) => unknown>} */
  const read = { checkbox: (f) => f.checked, number: (f) => f.valueAsNumber, radio: (f) => JSON.parse(f.value) };
  const fields = [.../** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"))].filter(
    (field) => field.type !== "radio" || field.checked,
  );
  return Object.fromEntries(
    fields.map((field) => [field.name, field.type in read ? read[field.type](field) : field.value]),
  );
}

/** @typedef {Array<[value: unknown, label: Board.Content]>} Choices */

/**
 * One of a few `options`.
 * @param {string} legend @param {string} name @param {Choices} options @param {unknown} chosen
 */
export const choice = (legend, name, options, chosen) =>
  html(
    "fieldset",
    { class: "choice" },
    html("legend", {}, legend),
    html(
      "div",
      {},
      options.map(([value, label]) =>
        html(
          "label",
          {},
          html("input", { type: "radio", name, value: JSON.stringify(value), checked: value === chosen }),
          html("span", {}, label),
        ),
      ),
    ),
  );

/** @param {string} label @param {string | null} name @param {boolean} checked */
export const toggle = (label, name, checked) =>
  html("label", { class: "switch field" }, label, html("input", { type: "checkbox", role: "switch", name, checked }));

/** @param {string} label @param {string} name @param {number} value @param {number} min @param {number} max */
export const number = (label, name, value, min, max) =>
  html("label", { class: "field" }, label, html("input", { type: "number", name, value, min, max, required: true }));

/**
 * @param {Partial<Pick<Board.Position, "level" | "hints" | "paced">>} position @param {Board.Hello} about
 * @param {Choices} seats @param {number} engine
 */
function opponentFields({ level, hints, paced }, about, seats, engine) {
  return [
    choice("You play", "engine", seats, engine),
    choice(
      "Strength of nexus",
      "level",
      about.levels.map((each) => [each, capital(each)]),
      level ?? about.levels.at(-1),
    ),
    toggle("Show advice", "hints", hints ?? true),
    toggle("Pause between nexus's moves", "paced", paced ?? true),
  ];
}

/**
 * The server knows the person's side by `engine`, the seat that comes after it.
 * @param {number} seat @param {number} count
 */
const after = (seat, count) => (seat + 1) % count;

/** @param {Board.Shell} shell */
export function newGameDialog(shell) {
  const { about, position } = shell;
  const fields = html("div", { class: "fields" });
  /** @param {number} count */
  function draw(count, chosen = {}) {
    /** @type {Choices} */
    const sides = PLACES.slice(0, count).map((place, seat) => [after(seat, count), capital(place)]);
    const engine = (count === position?.names.length ? position.engine : null) ?? 1;
    fill(
      fields,
      count > 1 && opponentFields({ ...position, ...chosen }, about, [...sides, [null, "All"]], engine),
      shell.game.fields?.(count),
    );
  }
  const count = about.seat_counts.length ? (position?.names.length ?? about.seat_counts[0]) : about.seat_names.length;
  const players =
    about.seat_counts.length > 0 &&
    choice(
      "Players",
      "seats",
      about.seat_counts.map((n) => [n, `${n}`]),
      count,
    );
  if (players) players.onchange = (event) => draw(Number(fieldOf(event).value), values(fields));
  draw(count);
  dialog("New game", [players, fields], { submit: ["Start", (options) => shell.send({ type: "new", options })] });
}

/** @param {Board.Shell} shell */
export function playOnDialog(shell) {
  const { names, actor, own, opponent } = shell.position;
  /** @param {Board.Options} options */
  const play = (options) => {
    shell.configure({ ...options, pick_chance: false });
    closeDialogs();
  };
  /** @type {Choices} */
  const sides = names.map((name, seat) => [after(seat, names.length), name]);
  dialog(
    "Play nexus from here",
    opponentFields(shell.position, shell.about, sides, after(opponent === null ? actor : (own ?? actor), names.length)),
    { submit: ["Play", play] },
  );
}

/** @param {Board.Shell} shell @param {string[]} titles */
export function choicesDialog(shell, titles) {
  const games = titles.map((title, number) =>
    button(`${number + 1}. ${title}`, () => shell.send({ type: "choose", number }), {
      autofocus: number === titles.length - 1,
    }),
  );
  dialog("Choose a game", [
    html("p", {}, `This file holds ${titles.length} games, the newest last.`),
    html("div", { class: "titles" }, games),
  ]);
}

/** @param {Board.Shell} shell */
export function helpDialog(shell) {
  const keys = [
    ["← →", "Undo, redo"],
    ["↑ ↓", "Previous turn, next turn"],
    ["Home End", "Start, end"],
    shell.about.reviews && ["[ ]", "Previous mistake, next mistake"],
    ["G", "Back to the game"],
    ["1 … 9", "Play one of the best moves"],
    ["Tab Enter", "Choose a place on the board, play there"],
    ...(shell.game.keys ?? []).map(({ key, does }) => [key === " " ? "Space" : capital(key), does]),
    ["A", "Advice on or off"],
    ["L", "Think longer, or stop"],
    ["N O S", "New game, open, save"],
    shell.about.library && ["M", "My games"],
  ].filter((row) => row !== false);
  /** @param {string} text */
  const caps = (text) => text.split(" ").map((key) => (key === "…" ? key : html("kbd", {}, key)));
  dialog("Keys and help", [
    html(
      "p",
      {},
      "Click the board to move. A figure on the board is the chance to win after that move, and gold is the best. Undo takes back your last turn. A move at any other earlier position starts a variation, and the game is kept.",
    ),
    html(
      "dl",
      { class: "keys" },
      keys.map(([key, does]) => [html("dt", {}, caps(key)), html("dd", {}, does)]),
    ),
  ]);
}
