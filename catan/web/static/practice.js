// Practice on the board: openings on fresh boards, and a second try at one's own mistakes.

import { closeDialogs } from "/shell/dialogs.js";
import { button, byId, capital, fill, html, messageOf, notify, sure } from "/shell/dom.js";

/**
 * @typedef {Catan.Exercise & {game?: number, node?: number, answer?: Catan.Mark, counted?: boolean}} Question
 * @typedef {{title: (number: number) => string, question: (number: number) => Promise<Catan.Exercise>, length: number, extra?: Board.Content}} Source
 */

export class Practice {
  #panel = html("section", { id: "practice", class: "panel", "aria-label": "Practice", hidden: true });
  /** @type {(Source & {number: number, solved: number, asked: number}) | null} */
  #series = null;
  /** @type {Question | null} */
  #question = null; // with `game`, the board's game, once that shows it
  #left = -1; // the game that was on the board when the question was sent there

  /** @param {Catan.Shell} shell */
  constructor(shell) {
    this.shell = shell;
    const stacked = matchMedia("(max-width: 1060px)"); // the side panels are then below the board
    const place = () => (stacked.matches ? byId("stage").prepend(this.#panel) : byId("mode").before(this.#panel));
    stacked.addEventListener("change", place);
    place();
  }

  drill() {
    this.#begin({
      title: (number) => `Opening ${number}`,
      question: () => this.shell.ask("opening", null),
      length: Infinity,
    });
  }

  /** @param {string} title @param {() => Promise<Catan.Exercise>} question @param {Board.Content} extra for the footer */
  single(title, question, extra) {
    this.#begin({ title: () => title, question, length: 1, extra });
  }

  async retry() {
    const questions = await this.shell.ask("past_mistakes", null);
    this.#begin({
      title: (number) => `Mistake ${number} of ${questions.length}`,
      question: async (number) => questions[number - 1],
      length: questions.length,
    });
  }

  /** @param {Source} series */
  #begin(series) {
    closeDialogs();
    this.#series = { ...series, number: 0, solved: 0, asked: 0 };
    this.#next();
  }

  async #next() {
    const series = sure(this.#series);
    this.#question = null;
    series.number += 1;
    this.#show(html("p", {}, "Setting up the board…"));
    const question = await this.#or(series.question(series.number));
    if (!question || series !== this.#series) return;
    [this.#question, this.#left] = [{ ...question }, this.shell.position.game];
    const { position, seat, names } = question;
    this.shell.send({
      type: "new",
      options: { position, seat, names, scratch: true, hints: false, pick_chance: true },
    });
  }

  /** @param {Catan.Position} position */
  async draw({ game, node }) {
    const question = this.#question;
    if (!question || game === this.#left) return;
    question.game ??= game;
    if (game !== question.game) return this.#end();
    if (node === question.node) return;
    question.node = node;
    if (question.answer) this.#reveal(question.answer);
    else this.#ask(question, node === game ? "" : "Marking…");
    const { position, seat, lesson } = question;
    const mark = node !== game && (await this.#or(this.shell.ask("mark", { position, seat, lesson })));
    if (question !== this.#question || node !== question.node) return;
    if (mark && !("unfinished" in mark)) this.#reveal(mark);
    else if (!question.answer) this.#ask(question, mark ? mark.unfinished : "");
  }

  /** @param {Question} question @param {string} note */
  #ask(question, note) {
    this.#show(
      [html("p", {}, question.task), note && html("p", { class: "so-far" }, note)],
      button("Show the answer", () => this.#giveUp(question)),
    );
  }

  /** @param {Question} question */
  async #giveUp(question) {
    const { position, seat, lesson } = question;
    const answer = await this.#or(this.shell.ask("mark", { position, seat, lesson, give_up: true }));
    if (!answer || "unfinished" in answer || question !== this.#question) return;
    this.#reveal((question.answer = answer));
    this.#study();
  }

  #study() {
    this.shell.step("first");
    this.shell.configure({ hints: true });
  }

  /** @param {Catan.Mark} mark */
  #reveal(mark) {
    const [series, question] = [sure(this.#series), sure(this.#question)];
    if (!question.counted) {
      question.counted = true;
      series.asked += 1;
      series.solved += mark.solved ? 1 : 0;
    }
    const again = () => {
      question.answer = question.node = undefined;
      this.shell.configure({ hints: false });
      this.shell.step("first");
    };
    const advice = () => {
      question.answer = mark;
      this.#study();
    };
    this.#show(
      [
        mark.words && html("p", { class: `mark ${mark.grade}` }, mark.words),
        mark.best && html("p", {}, html("b", {}, "Best: "), capital(mark.best)),
        mark.why && html("p", {}, mark.why),
        question.played && html("p", {}, html("b", {}, "In the game: "), capital(question.played)),
      ],
      [
        series.number < series.length && button("Next", () => this.#next(), { class: "primary" }),
        button("Try again", again),
        !question.answer && button("Advice", advice),
      ],
    );
  }

  /** @param {Board.Content} content @param {Board.Content} [buttons] */
  #show(content, buttons) {
    const { title, number, solved, asked } = sure(this.#series);
    const stop = () => {
      this.#end();
      if (this.shell.position.is_scratch) this.shell.send({ type: "previous" });
    };
    this.#panel.hidden = false;
    fill(
      this.#panel,
      html(
        "div",
        { class: "heading" },
        html("h2", {}, title(number)),
        asked > 0 && html("small", {}, `${solved} of ${asked} at the first try`),
      ),
      html("div", { role: "status" }, content),
      html("footer", {}, buttons, this.#series?.extra, button("Stop", stop, { class: "quiet" })),
    );
  }

  #end() {
    this.#series = this.#question = null;
    this.#panel.hidden = true;
  }

  /**
   * The value of `work`, or null once its failure has been shown.
   * @template T @param {Promise<T>} work
   */
  async #or(work) {
    try {
      return await work;
    } catch (error) {
      notify(messageOf(error), "error");
      return null;
    }
  }
}
