// The running search: the meter, the best moves with their lines, and the tree below them.

import { button, byId, capital, compact, dot, fieldOf, fill, find, html, keyOf, percent, sure } from "./dom.js";
import { ranked } from "./ranking.js";

const FEWEST_VISITS = 4; // a figure that rests on fewer is not drawn on the board
const DOUBT = "Searched less, so this figure is less sure";

/**
 * @typedef {"rank" | "win" | "visits" | "prior" | "why" | "doubt" | "line"} Part
 * @typedef {Record<Part | "move" | "replies" | "item", HTMLElement> & {toggle: HTMLButtonElement, steps: Board.LineMove[]}} Row
 */

const hintsSwitch = /** @type {HTMLInputElement} */ (byId("hints"));

export class Analysis {
  /** @type {Board.Report | null} */
  report = null;
  /** @type {Set<string>} */
  #opened = new Set();
  /** @type {string | null} */
  #preview = null; // the key of the row that is pointed at
  /** @type {Map<string, Row>} */
  #rows = new Map(); // rows live as long as the position, so that a click never loses its target

  /** @param {Board.Shell} shell */
  constructor(shell) {
    this.shell = shell;
    hintsSwitch.onchange = (event) => shell.configure({ hints: fieldOf(event).checked });
    byId("think").onclick = () => this.toggleThinking();
    byId("details").onclick = () =>
      byId("details").setAttribute("aria-pressed", `${byId("analysis").classList.toggle("detailed")}`);
  }

  toggleThinking() {
    this.shell.send({ type: this.report?.running ? "stop" : "think" });
  }

  /** @param {number} rank */
  playCandidate(rank) {
    const candidate = this.report?.candidates[rank];
    if (candidate && !candidate.is_chance && this.shell.position.moves.length) this.shell.play(candidate.move);
  }

  /** @param {Board.Position | undefined} before */
  moved(before) {
    const { node, hints, result, seat, waiting, names } = this.shell.position;
    hintsSwitch.checked = hints;
    byId("analysis").classList.toggle("off", !hints);
    if (before?.node !== node || before.seat !== seat || !hints) {
      this.report = this.#preview = null;
      this.#opened.clear();
      this.#rows.clear();
      const message = result !== null ? "The game is over." : waiting ? "Waiting for nexus to move." : "Thinking…";
      fill(byId("candidates"), html("p", { class: "empty" }, message));
      fill(byId("searched"));
      fill(byId("advice-extras"));
      byId("think").hidden = byId("details").hidden = true;
      if (result !== null) this.#drawMeter(result);
      else if (before?.game !== this.shell.position.game || keyOf(before.names) !== keyOf(names)) this.#drawMeter(null);
    }
    this.#mark();
  }

  /** @param {Board.Analysis} report */
  update(report) {
    const isSearched = report.simulations > 0;
    this.report = { ...report, candidates: isSearched ? ranked(report.candidates) : report.candidates };
    this.#redraw();
  }

  #redraw() {
    const report = sure(this.report);
    const { candidates } = report;
    this.#drawMeter(report.chances);
    const list = byId("candidates");
    if (!list.querySelector("ol")) {
      const columns = html(
        "div",
        { class: "columns" },
        html(
          "span",
          {},
          candidates[0]?.is_chance
            ? "What may happen"
            : `Best for ${this.shell.position.names[this.shell.position.actor].replace(/^You$/, "you")}`,
        ),
        html("span", { title: "The chance to win after this move" }, "Win"),
        html("span", { class: "visits", title: "Visits: how often the search tried this move" }, "Visits"),
        html(
          "span",
          { class: "prior", title: "Prior: how likely it looked before any search" },
          candidates[0]?.is_chance ? "Odds" : "Prior",
        ),
      );
      fill(list, columns, html("ol"));
      list.classList.toggle("chance", Boolean(candidates[0]?.is_chance));
      fill(byId("advice-extras"), this.shell.game.extras?.("advice", this));
    }
    this.#drawLevel(find(list, "ol"), candidates, []);
    fill(
      byId("searched"),
      report.simulations || report.running
        ? `${compact(report.simulations)} lines searched`
        : "Judged without a search",
    );
    byId("searched").classList.toggle("running", report.running);
    byId("think").hidden = byId("details").hidden = false;
    byId("think").textContent = report.running ? "Stop" : "Think longer";
    this.#mark();
  }

  /** @param {number[] | null} chances */
  #drawMeter(chances) {
    const { names } = this.shell.position;
    const meter = byId("meter");
    if (meter.querySelectorAll(".gauge i").length !== names.length) {
      fill(
        meter,
        html("div", { class: "sides" }),
        html(
          "div",
          { class: "gauge" },
          names.map((_, seat) => html("i", { class: `seat${seat}` })),
        ),
      );
    }
    fill(
      find(meter, ".sides"),
      names.map((name, seat) =>
        html("p", {}, html("b", {}, chances ? percent(chances[seat]) : "–"), html("span", {}, dot(seat), name)),
      ),
    );
    for (const seat of names.keys())
      find(meter, `.gauge .seat${seat}`).style.width = percent(chances?.[seat] ?? 1 / names.length, 1);
  }

  /** @param {HTMLElement} list @param {Board.Ranked[]} candidates @param {Board.LineMove[]} above */
  #drawLevel(list, candidates, above) {
    const items = candidates.map((candidate, rank) => {
      const steps = [...above, candidate];
      const key = keyOf(steps.map((step) => step.move));
      const row = this.#rows.get(key) ?? this.#makeRow(key, steps);
      this.#rows.set(key, row);
      row.steps = [...steps, ...candidate.line];
      const isOpen = this.#opened.has(key);
      const wasPlayed = !above.length && keyOf(candidate.move) === keyOf(this.#played());
      row.rank.textContent = above.length || candidate.is_chance ? "" : `${rank + 1}`;
      row.item.classList.toggle("best", !above.length && !rank && !candidate.is_chance);
      row.item.classList.toggle("open", isOpen);
      row.item.classList.toggle("played", wasPlayed);
      row.win.textContent = candidate.visits ? percent(candidate.chances[this.shell.position.actor], 1) : "–";
      row.why.textContent = candidate.why;
      row.doubt.textContent = candidate.doubted ? DOUBT : "";
      row.visits.textContent = compact(candidate.visits);
      row.prior.textContent = percent(candidate.prior);
      row.line.textContent = row.move.title = lineWords(candidate, this.shell.position.names);
      row.toggle.disabled = !candidate.has_replies;
      row.toggle.setAttribute("aria-expanded", `${isOpen}`);
      this.#drawLevel(row.replies, ranked(isOpen ? candidate.replies : []), steps);
      return row.item;
    });
    if (items.length === list.children.length && items.every((item, i) => item === list.children[i])) return;
    fill(list, items);
  }

  /** @param {string} key @param {Board.LineMove[]} steps */
  #makeRow(key, steps) {
    const path = steps.map((step) => step.move);
    const { words, seat } = sure(steps.at(-1));
    /** @param {string} name */
    const part = (name) => html("span", { class: name });
    const parts = {
      rank: part("rank"),
      win: part("win"),
      visits: part("visits"),
      prior: part("prior"),
      why: part("why"),
      doubt: part("doubt"),
      line: part("line"),
    };
    /** @param {boolean} on */
    const point = (on) => () => {
      this.#preview = on ? key : null;
      this.#mark();
    };
    const label = html(
      "span",
      { class: "words" },
      steps.length > 1 && dot(seat),
      capital(words).replace(/(?<=\b\d+) /g, "\u00a0"),
    );
    const move = button(
      [parts.rank, label, parts.win, parts.visits, parts.prior, parts.why, parts.doubt, parts.line],
      () => this.shell.play(...path),
      {
        class: "move",
        "data-key": key,
        onpointerenter: point(true),
        onpointerleave: point(false),
        onfocus: point(true),
        onblur: point(false),
      },
    );
    const explore = () => {
      const open = !this.#opened.delete(key);
      if (open) this.#opened.add(key);
      this.shell.send({ type: "explore", path, open });
      this.#redraw();
    };
    const toggle = button("", explore, {
      class: "toggle",
      "data-key": `>${key}`,
      "aria-label": `Explore ${words}`,
      title: "What follows",
    });
    const replies = html("ol");
    return {
      ...parts,
      steps,
      move,
      toggle,
      replies,
      item: html("li", {}, html("div", { class: "row" }, toggle, move), replies),
    };
  }

  #played() {
    const { history, node } = this.shell.position;
    return history.find((step) => step.before === node)?.move;
  }

  #mark() {
    const { actor } = this.shell.position;
    const candidates = (this.report?.candidates ?? [])
      .filter(({ visits, rough, doubted }, rank) =>
        rank ? visits >= FEWEST_VISITS && !(rough && doubted) : visits > 0,
      )
      .map((candidate, rank) => ({ ...candidate, rank, win: candidate.chances[actor] }));
    this.shell.game.mark({
      candidates,
      played: this.#played(),
      line: this.#rows.get(this.#preview ?? "")?.steps ?? [],
    });
  }
}

/** @param {Board.Candidate} candidate @param {string[]} names */
function lineWords(candidate, names) {
  let seat = candidate.seat;
  const words = candidate.line.map((step) => {
    const prefix = step.seat === seat ? "" : `${names[step.seat]}: `;
    seat = step.seat;
    return prefix + step.words;
  });
  return words.length ? `then ${words.join(" › ")}` : "";
}
