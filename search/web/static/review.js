// Was it me or the dice? Each player's verdict, and the mistakes to click through.

import { button, byId, capital, dot, fill, html, percent } from "./dom.js";
import { showCurrent } from "./history.js";

export class ReviewPanel {
  seat = null; // whose verdict and mistakes are shown; null for all
  #progress = null;
  #game = null;
  #current = null; // the position of the mistake that was visited last

  constructor(shell) {
    this.shell = shell;
    byId("moves-tab").onclick = () => this.#show(false);
    byId("review-tab").onclick = () => this.#show(true);
  }

  /** Show the verdict, reviewing the game first if need be. */
  open() {
    if (!this.shell.position.verdicts.length && this.#progress === null) this.shell.send("review");
    this.#show(true);
    byId("story").scrollIntoView({ block: "center" });
  }

  #show(review) {
    byId("moves-tab").setAttribute("aria-selected", !review);
    byId("review-tab").setAttribute("aria-selected", review);
    byId("history").hidden = review;
    byId("review").hidden = !review;
    if (review) byId("review").scrollTop = 0;
    else showCurrent(byId("history"));
  }

  /** `progress` runs from 0 to 1, and is null when no review is running. */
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
      [this.#game, this.seat, this.#current] = [game, own, null];
      if (!is_over && this.#progress === null) this.#show(false);
    }
    if (this.#progress !== null) {
      return fill(panel, html("label", { class: "empty" }, "Reviewing every move…", html("progress", { value: this.#progress })));
    }
    const start = (label, kind) => button(label, () => this.shell.send("review"), { class: kind, disabled: !history.length });
    if (!verdicts.length) {
      return fill(panel, html("div", { class: "empty" }, html("p", {}, "Was it you or the dice? A review grades every move and adds up the luck."), start("Review this game", "primary")));
    }
    const arrived = moved && mistakes.some(({ from }) => from === node);
    if (arrived) this.#current = node;
    const seats = [...verdicts.keys()].sort((a, b) => (b === own) - (a === own));
    const shown = (seat) => this.seat === null || seat === this.seat;
    const listed = mistakes.filter(({ seat }) => shown(seat)).sort((a, b) => b.loss - a.loss);
    const { scrollTop } = panel;
    fill(panel, this.#filter(seats), seats.filter(shown).map((seat) => this.#verdict(seat)),
      this.shell.game.extras?.("verdicts", this.seat),
      html("h2", {}, listed.length ? "Mistakes, worst first" : "No mistakes found"),
      listed.map((mistake) => this.#mistake(mistake)), start("Review again", "quiet"));
    panel.scrollTop = scrollTop;
    if (arrived) showCurrent(panel);
  }

  #name(seat) {
    const { names, own } = this.shell.position;
    return seat === own && names[seat] !== "You" ? `${names[seat]} (you)` : names[seat];
  }

  #filter(seats) {
    const choose = (seat) => () => {
      this.seat = seat;
      this.draw();
    };
    return html("div", { class: "filter", role: "group", "aria-label": "Whose review" }, [...seats, null].map((seat) =>
      button(seat === null ? (seats.length > 2 ? "All" : "Both") : [dot(seat), this.#name(seat)], choose(seat), { "aria-pressed": `${seat === this.seat}`, "data-key": `filter${seat}` })));
  }

  #verdict(seat) {
    const { sentence, figures } = this.shell.position.verdicts[seat];
    return html("div", { class: "verdict" },
      html("h3", {}, dot(seat), this.#name(seat)),
      html("p", {}, sentence),
      html("dl", {}, Object.entries(figures).map(([name, value]) => html("div", {}, html("dt", {}, capital(name)), html("dd", {}, value)))));
  }

  #mistake(mistake) {
    const { from, turn, seat, grade, loss, played, best, why } = mistake;
    const visit = () => {
      this.shell.send("go", { node: from, in_game: true });
      byId("stage").scrollIntoView({ block: "nearest" });
    };
    const isCurrent = from === this.#current;
    return [
      button([
        html("span", {}, dot(seat), /^\d/.test(turn) ? `Turn ${turn}` : turn, html("em", { class: `tag ${grade}` }, `${grade} −${percent(loss, 1)}`)),
        html("b", {}, capital(played)),
        html("span", {}, `Better: ${best}`),
        why && html("span", { class: "why" }, why),
      ], visit, { class: "fault", "data-key": `fault${from}`, "aria-current": isCurrent && "step" }),
      isCurrent && this.shell.game.extras?.("mistake", mistake),
    ];
  }
}
