// Was it me or the dice? Each player's verdict, and the mistakes to click through.

import { button, byId, capital, dot, fill, html, percent } from "./dom.js";
import { showCurrent } from "./history.js";

export class ReviewPanel {
  #progress = null;

  constructor(shell) {
    this.shell = shell;
    byId("moves-tab").onclick = () => this.#show(false);
    byId("review-tab").onclick = () => this.#show(true);
  }

  #show(review) {
    byId("moves-tab").setAttribute("aria-selected", !review);
    byId("review-tab").setAttribute("aria-selected", review);
    byId("history").hidden = review;
    byId("review").hidden = !review;
    showCurrent(byId(review ? "review" : "history"));
  }

  /** `progress` runs from 0 to 1, and is null when no review is running. */
  advance(progress) {
    if (this.#progress === null && progress !== null) this.#show(true);
    this.#progress = progress;
    this.draw();
  }

  draw() {
    const { history, verdicts, names, node } = this.shell.position;
    const panel = byId("review");
    if (this.#progress !== null) {
      return fill(panel, html("label", { class: "empty" }, "Reviewing every move…", html("progress", { value: this.#progress })));
    }
    const start = (label, kind) => button(label, () => this.shell.send("review"), { class: kind, disabled: !history.length });
    if (!verdicts.length) {
      return fill(panel, html("div", { class: "empty" }, html("p", {}, "Was it you or the dice? A review grades every move and adds up the luck."), start("Review this game", "primary")));
    }
    const mistakes = history.filter((step) => step.mistake).sort((a, b) => b.mistake.loss - a.mistake.loss);
    fill(panel,
      verdicts.map(({ sentence, figures }, seat) => html("div", { class: "verdict" },
        html("h3", {}, dot(seat), names[seat]),
        html("p", {}, sentence),
        html("dl", {}, Object.entries(figures).map(([name, value]) => html("div", {}, html("dt", {}, capital(name)), html("dd", {}, value)))))),
      html("h2", {}, mistakes.length ? "Mistakes, worst first" : "No mistakes found"),
      mistakes.map(({ from, turn, mistake }) => button([
        html("span", {}, dot(mistake.seat), /^\d/.test(turn) ? `Turn ${turn}` : turn, html("em", { class: `tag ${mistake.grade}` }, `${mistake.grade} −${percent(mistake.loss, 1)}`)),
        html("b", {}, capital(mistake.played)),
        html("span", {}, `Better: ${mistake.best}`),
      ], () => this.shell.go(from), { class: "fault", "data-key": `fault${from}`, "aria-current": from === node && "step" })),
      start("Review again", "quiet"));
    showCurrent(panel);
  }
}
