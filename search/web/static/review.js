// Was it me or the dice? Each player's verdict, and the mistakes to click through.

import { button, byId, capital, dot, fill, html, percent } from "./dom.js";
import { showCurrent } from "./history.js";

export class ReviewPanel {
  /** @type {number | null} */
  seat = null; // whose verdict and mistakes are shown; null for all
  /** @type {number | null} */
  #progress = null;
  #game = -1;
  #current = -1; // the position of the mistake that was visited last
  #bar = html("progress");
  // It is not drawn anew, or a click on Stop would be lost between two steps of the bar.
  #working = html(
    "div",
    { class: "empty" },
    html("label", { class: "empty" }, "Reviewing every move…", this.#bar),
    button("Stop the review", () => this.shell.send({ type: "stop_review" })),
  );

  /** @param {Board.Shell} shell */
  constructor(shell) {
    this.shell = shell;
    byId("moves-tab").onclick = () => this.#show(false);
    byId("review-tab").onclick = () => this.#show(true);
  }

  /** Show the verdict, reviewing the game first if need be. */
  open() {
    if (!this.shell.position.verdicts.length && this.#progress === null) this.shell.send({ type: "review" });
    this.#show(true);
    byId("story").scrollIntoView({ block: "center" });
  }

  /** @param {boolean} review */
  #show(review) {
    byId("moves-tab").setAttribute("aria-selected", `${!review}`);
    byId("review-tab").setAttribute("aria-selected", `${review}`);
    byId("history").hidden = review;
    byId("review").hidden = !review;
    if (review) byId("review").scrollTop = 0;
    else showCurrent(byId("history"));
  }

  /**
   * `progress` runs from 0 to 1, and is null when no review is running.
   * @param {number | null} progress
   */
  advance(progress) {
    if (this.#progress === null && progress !== null) this.#show(true);
    this.#progress = progress;
    this.draw();
  }

  /** `moved` says that the person has just gone to another position of this game. */
  draw(moved = false) {
    const { game, history, verdicts, mistakes, node, own, is_over } = this.shell.position;
    const panel = byId("review");
    if (game !== this.#game) {
      [this.#game, this.seat, this.#current] = [game, own, -1];
      if (!is_over && this.#progress === null) this.#show(false);
    }
    if (this.#progress !== null) {
      this.#bar.value = this.#progress;
      return panel.contains(this.#working) || fill(panel, this.#working);
    }
    /** @param {string} label @param {string} kind */
    const start = (label, kind) =>
      button(label, () => this.shell.send({ type: "review" }), { class: kind, disabled: !history.length });
    if (!verdicts.length) {
      return fill(
        panel,
        html(
          "div",
          { class: "empty" },
          html("p", {}, "Was it you or the dice? A review grades every move and adds up the luck."),
          start("Review this game", "primary"),
        ),
      );
    }
    const arrived = moved && mistakes.some(({ before }) => before === node);
    if (arrived) this.#current = node;
    const seats = [...verdicts.keys()].sort((a, b) => Number(b === own) - Number(a === own));
    /** @param {number} seat */
    const shown = (seat) => this.seat === null || seat === this.seat;
    const listed = mistakes.filter(({ seat }) => shown(seat)).sort((a, b) => b.loss - a.loss);
    const { scrollTop } = panel;
    fill(
      panel,
      this.#filter(seats),
      seats.filter(shown).map((seat) => this.#verdict(seat)),
      this.shell.game.extras?.("verdicts", this.seat),
      html("h2", {}, listed.length ? "Mistakes, worst first" : "No mistakes found"),
      listed.map((mistake) => this.#mistake(mistake)),
      start("Review again", "quiet"),
    );
    panel.scrollTop = scrollTop;
    if (arrived) showCurrent(panel);
  }

  /** @param {number} seat */
  #name(seat) {
    const { names, own } = this.shell.position;
    return seat === own && names[seat] !== "You" ? `${names[seat]} (you)` : names[seat];
  }

  /** @param {number[]} seats */
  #filter(seats) {
    /** @param {number | null} seat */
    const choose = (seat) => () => {
      this.seat = seat;
      this.draw();
    };
    return html(
      "div",
      { class: "filter", role: "group", "aria-label": "Whose review" },
      [...seats, null].map((seat) =>
        button(seat === null ? "All" : [dot(seat), this.#name(seat)], choose(seat), {
          "aria-pressed": `${seat === this.seat}`,
          "data-key": `filter${seat}`,
        }),
      ),
    );
  }

  /** @param {number} seat */
  #verdict(seat) {
    const { sentence, figures } = this.shell.position.verdicts[seat];
    return html(
      "div",
      { class: "verdict" },
      html("h3", {}, dot(seat), this.#name(seat)),
      html("p", {}, sentence),
      html(
        "dl",
        {},
        Object.entries(figures).map(([name, value]) =>
          html("div", {}, html("dt", {}, capital(name)), html("dd", {}, value)),
        ),
      ),
    );
  }

  /** @param {Board.Mistake} mistake */
  #mistake(mistake) {
    const { before, turn, seat, grade, loss, played, best, why } = mistake;
    const visit = () => {
      this.shell.send({ type: "go", node: before, in_game: true });
      byId("stage").scrollIntoView({ block: "nearest" });
    };
    const isCurrent = before === this.#current;
    return [
      button(
        [
          html(
            "span",
            {},
            dot(seat),
            /^\d/.test(turn) ? `Turn ${turn}` : turn,
            html("em", { class: `tag ${grade}` }, `${grade} −${percent(loss, 1)}`),
          ),
          html("b", {}, capital(played)),
          html("span", {}, `Better: ${best}`),
          why && html("span", { class: "why" }, why),
        ],
        visit,
        { class: "fault", "data-key": `fault${before}`, "aria-current": isCurrent && "step" },
      ),
      isCurrent && this.shell.game.extras?.("mistake", mistake),
    ];
  }
}
