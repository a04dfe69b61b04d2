// Who is playing, what the person is asked to do, and what is offered when a game ends.

import { drawDetour } from "./detour.js";
import { closeDialogs, dialog, newGameDialog, playOnDialog } from "./dialogs.js";
import { button, byId, capital, dot, fieldOf, fill, highest, html, sure } from "./dom.js";

const ANALYSIS = { engine: null, seat: null, hints: true };
/** @param {string} name */
const wins = (name) => (name === "You" ? "You win" : `${name} wins`);

/** @param {Board.Shell} shell */
export function drawPrompt(shell) {
  const { position, game } = shell;
  const { actor, names, result } = position;
  /** @type {number | null} */
  let seat = actor;
  let [headline, detail] = [
    game.headline?.(position) ?? (names[actor] === "You" ? "Your turn" : names[actor]),
    game.prompt?.(position),
  ];
  if (result !== null && names.length === 1) {
    [headline, detail] = ["The game is over", game.score?.(position)];
  } else if (result !== null) {
    const best = highest(result);
    seat = result.lastIndexOf(result[best]) === best ? best : null;
    [headline, detail] = [seat === null ? "A draw" : wins(names[seat]), game.score?.(position) || "The game is over"];
    if (position.astray) headline += " in this variation";
  } else if (position.ending) {
    [seat, headline, detail] = [null, "The game ends here", position.ending];
  } else if (position.waiting) {
    detail = position.actor === position.own ? "" : "is thinking…";
  } else if (position.live && !position.astray) {
    detail = "to move. A click here only tries a line.";
  } else if (!position.moves.length) {
    detail = position.is_chance ? "Chance decides next" : "to move";
  }
  byId("bar").classList.toggle("over", result !== null);
  fill(
    byId("prompt"),
    seat !== null && dot(seat),
    html("span", {}, html("b", {}, headline), " ", html("span", {}, detail)),
  );
  fill(byId("ending"), result !== null && endingButtons(shell));
}

/** @param {Board.Shell} shell */
function endingButtons(shell) {
  const { own, opponent, level, hints, paced, muted, live } = shell.position;
  const review = () => {
    if (!live) shell.configure(ANALYSIS);
    shell.review.open();
  };
  const rematch = () =>
    shell.send({ type: "new", options: { ...shell.game.options?.(), engine: own, level, hints, paced, muted } });
  return [
    shell.about.reviews && button("Review", review, { class: "primary" }),
    opponent !== null && button("Rematch", rematch, { title: "The same level and rules, from another seat" }),
    button("New game", () => newGameDialog(shell)),
  ];
}

/** @param {Board.Shell} shell */
function analyse(shell) {
  if (!shell.about.secrets || shell.position.is_over) return shell.configure(ANALYSIS);
  /** @param {Board.Options} options */
  const start = (options) => {
    shell.configure({ ...ANALYSIS, ...options });
    closeDialogs();
  };
  dialog(
    "Show nexus's cards?",
    [
      html("p", {}, "In analysis you move for all sides. Seeing the hidden cards may spoil the rest of this game."),
      button("Analyse, and keep them hidden", () => start({ seat: shell.position.seat })),
    ],
    { submit: ["Show the cards", start] },
  );
}

/** @param {Board.Shell} shell */
export function drawMode(shell) {
  const { engine, level, live, names, seat, own, result, previous, unsaved, muted, correction } = shell.position;
  const { detour, astray, is_branch, is_played, can_correct } = shell.position;
  const mode = byId("mode");
  drawDetour(shell);
  byId("watch").hidden = live || !shell.about.live;
  const isBackOffered = detour && (is_played || astray);
  const ways =
    is_branch &&
    previous &&
    !isBackOffered &&
    button("Back to the game", () => shell.send({ type: "previous" }), {
      title: `${previous.join(" against ")}. This one stays too.`,
    });
  if (correction) {
    fill(mode, html("p", {}, "You are correcting a slip"));
  } else if (live) {
    fill(mode, html("p", {}, html("b", { class: "live" }, "Live"), ` Seen by ${names[sure(seat)]}`));
  } else if (names.length === 1) {
    fill(mode, html("p", {}, "You play alone"), ways);
  } else if (engine !== null) {
    const stop = button("Analyse", () => analyse(shell), { title: "Stop playing and move for all sides" });
    const unmute = muted && button("Unmute offers", () => shell.configure({ muted: false }));
    fill(
      mode,
      html(
        "p",
        {},
        "Playing ",
        html("b", {}, "nexus"),
        ` · ${capital(level)}`,
        own !== null && names[own] !== "You" && ` · as ${names[own]}`,
      ),
      unmute,
      stop,
      ways,
    );
  } else {
    const choices = [null, ...names.keys()];
    /** @param {Event} event */
    const onchange = (event) => shell.configure({ seat: JSON.parse(fieldOf(event).value) });
    const options = choices.map((value) =>
      html("option", { value: `${value}`, selected: value === seat }, value === null ? "all sides" : names[value]),
    );
    const eyes = shell.about.secrets
      ? html(
          "label",
          { title: "Whose hidden cards are shown" },
          "See ",
          html("select", { onchange, "data-key": "seat" }, options),
        )
      : html("p", {}, "You move for all sides");
    const hint = can_correct && html("small", {}, "To correct a slip, click it under Moves.");
    fill(mode, eyes, result === null && button("Play from here", () => playOnDialog(shell)), ways, hint);
  }
  fill(byId("unsaved"), unsaved && `This game is not being stored, so use Save. ${unsaved}`);
}
