// Any game on the analysis board: its own text, and a button for each legal move.

import { button, byId, fill, html, percent, stylesheet } from "/shell/dom.js";

/** @param {Board.Shell<Boards.Text>} shell @returns {Promise<Board.Script<Boards.Text>>} */
export async function mount(shell) {
  await stylesheet("/game/boards.css");
  const picture = html("pre", { class: "picture", role: "img" });
  const choices = html("div", { class: "choices", role: "group", "aria-label": "Legal moves" });
  fill(byId("board"), html("div", { class: "plain" }, picture, choices));
  /** @type {Map<number, HTMLElement>} */
  const chances = new Map(); // the place for a win chance in each move's button

  /** @param {Board.Position<Boards.Text>} position */
  function draw({ scene, moves }) {
    const text = scene.text || "This game has no __str__, so only its moves are shown.";
    const lines = text.split("\n");
    fill(picture, text);
    picture.setAttribute("aria-label", text);
    picture.style.setProperty("--rows", `${lines.length}`);
    picture.style.setProperty("--columns", `${Math.max(...lines.map((line) => line.length))}`);
    chances.clear();
    fill(
      choices,
      moves.map(({ move, words }) => {
        chances.set(move, html("small", {}));
        return button([words, chances.get(move)], () => shell.play(move), { "aria-label": words, "data-key": words });
      }),
    );
  }

  /** @param {Board.Marks<Boards.Text>} marks */
  function mark({ candidates }) {
    for (const [move, place] of chances) {
      const candidate = candidates.find((each) => each.move === move);
      fill(place, candidate && percent(candidate.win));
      place.parentElement?.classList.toggle("best", candidate?.rank === 0);
    }
  }

  return {
    draw,
    mark,
    score: ({ scene }) => scene.summary,
    prompt: () => `Choose a move. ${shell.about.constants.how_to_win}`,
  };
}
