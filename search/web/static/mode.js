// Who is playing, and what the person is asked to do.

import { playOnDialog } from "./dialogs.js";
import { button, byId, capital, dot, fill, html } from "./dom.js";

const wins = (name) => (name === "You" ? "You win" : `${name} wins`);

export function drawPrompt(shell) {
  const { position, game } = shell;
  const { actor, names, result } = position;
  let seat = actor;
  let [headline, detail] = [names[actor] === "You" ? "Your turn" : names[actor], game.prompt?.(position)];
  if (result !== null && names.length === 1) {
    [headline, detail] = ["The game is over", position.scene.summary];
  } else if (result !== null) {
    seat = result === 0.5 ? null : 1 - result;
    [headline, detail] = [seat === null ? "A draw" : wins(names[seat]), "The game is over"];
  } else if (position.ending) {
    [seat, headline, detail] = [null, "The game ends here", position.ending];
  } else if (position.waiting) {
    detail = "is thinking…";
  } else if (position.live && !position.astray) {
    detail = "to move. A click here only tries a line.";
  } else if (!position.moves.length) {
    detail = position.is_chance ? "Chance decides next" : "to move";
  }
  byId("bar").classList.toggle("over", result !== null);
  fill(byId("prompt"), seat !== null && dot(seat), html("span", {}, html("b", {}, headline), " ", html("span", {}, detail)));
}

export function drawMode(shell) {
  const { engine, level, live, names, seat, result, astray } = shell.position;
  const rejoin = astray && button(live ? "Back to live" : "Back to the game", () => shell.step("game"), { class: "primary" });
  const mode = byId("mode");
  byId("watch").hidden = live || !shell.about.live;
  if (live) {
    fill(mode, html("p", {}, html("b", { class: "live" }, "Live"), astray ? " You are looking elsewhere" : ` Seen by ${names[seat]}`), rejoin);
  } else if (names.length === 1) {
    fill(mode, html("p", {}, "You play alone"), rejoin);
  } else if (engine !== null) {
    const stop = button("Analyse", () => shell.configure({ engine: null, seat: null, hints: true }), {
      title: "Stop playing and move for both sides",
    });
    fill(mode, html("p", {}, "Playing ", html("b", {}, "nexus"), ` · ${capital(level)}`, names[seat] !== "You" && ` · as ${names[seat]}`), rejoin, stop);
  } else {
    const choices = [[null, "both sides"], ...names.entries()];
    const onchange = (event) => shell.configure({ seat: choices[event.target.selectedIndex][0] });
    const options = choices.map(([value, name]) => html("option", { selected: value === seat }, name));
    const eyes = shell.about.secrets
      ? html("label", { title: "Whose hidden cards are shown" }, "See ", html("select", { onchange, "data-key": "seat" }, options))
      : html("p", {}, "You move for both sides");
    fill(mode, eyes, rejoin, result === null && button("Play from here", () => playOnDialog(shell)));
  }
}
