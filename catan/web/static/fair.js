// A fair board for a real table: boards are rated one after another until one is fair.

import { choice, dialog, PLACES, toggle } from "/shell/dialogs.js";
import { button, capital, dot, fill, find, html, messageOf, notify, percent } from "/shell/dom.js";
import { TABLE_RULES } from "./editor.js";
import { ruleFields } from "./forms.js";
import { copyButton } from "./links.js";
import { picture } from "./splash.js";

const MOST_BOARDS = 60; // under odd rules no board may be fair

/** @param {Catan.RatedBoard} rated */
const spread = ({ chances }) => Math.max(...chances) - Math.min(...chances);

/** @param {Catan.Shell} shell @param {Catan.Island} island */
export function fairDialog(shell, island) {
  const [map, verdict, tried] = [html("div"), html("div", { role: "status" }), html("ol", { class: "tried" })];
  const showsOpening = toggle("Show nexus's openings", null, false);
  /** @type {Catan.RatedBoard | null} */
  let shown = null;
  /** @type {Board.Options} */
  let rules = {};
  let search = new AbortController();

  /** @param {Catan.RatedBoard} rated */
  const figures = ({ chances }) =>
    chances.map((chance, seat) =>
      html("span", { title: `${capital(PLACES[seat])} to place` }, dot(seat), percent(chance)),
    );

  function drawMap() {
    const opening = showsOpening.querySelector(":checked") ? shown?.opening : null;
    const pieces = opening?.map(([seat, move]) => [island.piece(move, `seat${seat}`), island.emblem(move, seat)]);
    fill(map, shown && [picture(island, shown.board, pieces), showsOpening]);
  }

  /** @param {Catan.RatedBoard} rated */
  function offer(rated) {
    stop();
    shown = rated;
    drawMap();
    const { board, chances, text, is_fair, rollouts } = rated;
    const points = `${(100 * spread(rated)).toFixed(1)} points`;
    const play = () => shell.send({ type: "new", options: { ...rules, board, pick_chance: true } });
    fill(
      verdict,
      html("h3", {}, is_fair ? `Fair: the seats are within ${points}` : `The seats are ${points} apart`),
      html(
        "dl",
        {},
        chances.map((chance, seat) => [
          html("dt", {}, dot(seat), `${capital(PLACES[seat])} to place`),
          html("dd", {}, percent(chance, 1)),
        ]),
      ),
      html("small", {}, `Win chances after good openings, ${rollouts ? `from ${rollouts} rollouts` : "at a glance"}.`),
      html("p", {}, button("Use this board", play, { class: "primary" }), copyButton(shell, `#${text}`)),
    );
  }

  function stop() {
    search.abort();
    find(element, "footer .primary").textContent = "Find another";
  }

  /** @param {Record<string, number | boolean>} options */
  async function look(options) {
    search.abort();
    const { signal } = (search = new AbortController());
    /** @type {Catan.RatedBoard[]} */
    const found = [];
    const best = () => [...found].sort((a, b) => b.rollouts - a.rollouts || spread(a) - spread(b))[0];
    function giveUp() {
      stop();
      if (found.length) offer(best());
      else fill(verdict);
    }
    [rules, shown] = [options, null];
    drawMap();
    fill(tried);
    fill(verdict, html("p", {}, "Playing boards out…"), html("p", {}, html("progress"), button("Stop", giveUp)));
    try {
      while (found.length < MOST_BOARDS) {
        const rated = await shell.ask("fair_board", options, { signal });
        const number = found.push(rated);
        const label = [html("span", {}, `Board ${number}`), figures(rated)];
        tried.prepend(
          html(
            "li",
            {},
            button(label, () => offer(rated), { class: "quiet" }),
          ),
        );
        if (rated.is_fair) return offer(rated);
        shown = rated;
        drawMap();
      }
    } catch (error) {
      notify(messageOf(error), "error");
    }
    giveUp();
  }

  const seats = choice(
    "Players",
    "seats",
    [2, 3, 4].map((n) => [n, `${n}`]),
    4,
  );
  const element = dialog(
    "A fair board for your table",
    [
      html("p", {}, "Nexus deals boards, places for every seat and plays on, until no seat has a clear edge."),
      seats,
      html("details", {}, html("summary", {}, "Rules"), ruleFields(TABLE_RULES)),
      html("div", { class: "fair" }, map, html("div", {}, verdict, tried)),
    ],
    { kind: "roomy", submit: ["Find a board", look] },
  );
  showsOpening.onchange = drawMap;
  element.addEventListener("close", () => search.abort());
}
