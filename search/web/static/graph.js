// Each seat's win chance through the game. A click or a drag goes to that point.

import { byId, capital, fill, highest, html, percent, sure, svg } from "./dom.js";

const FEWEST_STEPS = 30; // a young game grows from the left and is not stretched

/** @typedef {{node: number, words: string, mistake?: Board.Mistake, chances: number[], x: number}} Point */

export class Graph {
  /** @type {Board.Graph["chances"]} */
  #chances = {};
  /** @type {Point[]} */
  #points = [];
  #tip = html("p", { class: "tip", hidden: true });
  #element = byId("graph");

  /** @param {Board.Shell} shell */
  constructor(shell) {
    this.shell = shell;
    const element = this.#element;
    new ResizeObserver(() => shell.position && this.draw()).observe(element);
    // A finger that comes down may be about to scroll the page, so it counts only once it lifts.
    /** @param {PointerEvent} event */
    const isDrag = (event) => event.pointerType === "mouse" && event.buttons === 1;
    element.onpointerdown = (event) => {
      element.setPointerCapture(event.pointerId);
      this.#point(event, isDrag(event));
    };
    element.onpointermove = (event) => this.#point(event, isDrag(event));
    element.onpointerup = (event) => this.#point(event, event.pointerType !== "mouse");
    element.onpointerleave = () => (this.#tip.hidden = true);
  }

  /** @param {Board.Graph} graph */
  update({ chances }) {
    this.#chances = chances;
    this.draw();
  }

  /**
   * A review has searched every position alike, so its curves are left as they are.
   * @param {Board.Analysis} report
   */
  refine({ node, chances }) {
    if (this.shell.position.verdicts.length && node in this.#chances) return;
    this.#chances[node] = chances;
    this.draw();
  }

  get #isShown() {
    const { hints, result, verdicts } = this.shell.position;
    return hints || result !== null || verdicts.length > 0;
  }

  draw() {
    const { game, history, node, names } = this.shell.position;
    const { clientWidth: width, clientHeight: height } = this.#element;
    const span = Math.max(history.length, FEWEST_STEPS);
    const even = 1 / Math.max(names.length, 2); // who plays alone starts in the middle
    let chances = names.map(() => even);
    this.#points = [{ node: game, words: "the start" }, ...history].map((step, i) => {
      if (this.#isShown) chances = this.#chances[step.node] ?? chances;
      return { ...step, chances, x: 6 + ((width - 12) * i) / span };
    });
    const points = this.#points;
    const top = Math.min(1, Math.max(2 * even, ...points.map((point) => Math.max(...point.chances))));
    /** @param {number} chance */
    const y = (chance) => 5 + (height - 10) * (1 - chance / top);
    /** @param {number} seat */
    const curve = (seat) =>
      points.map((point) => `${point.x.toFixed(1)},${y(point.chances[seat]).toFixed(1)}`).join(" ");
    const seats = this.#isShown ? [...names.keys()] : [];
    const margin = history.length < FEWEST_STEPS / 2 ? { x: width - 10, "text-anchor": "end" } : { x: 12 };
    const here = sure(points.find((point) => point.node === node));
    const mistakes = points.map(
      ({ mistake }, i) =>
        mistake &&
        svg("circle", {
          class: `fault ${mistake.grade}`,
          cx: points[i - 1].x,
          cy: y(points[i - 1].chances[mistake.seat]),
          r: mistake.grade === "inaccuracy" ? 2.5 : 4,
        }),
    );
    fill(
      this.#element,
      svg(
        "svg",
        { width, height, role: "img", "aria-label": "The win chance through the game" },
        svg("line", { class: "even", x2: width, y1: y(even), y2: y(even) }),
        seats.map((seat) => svg("polyline", { class: `curve seat${seat}`, points: curve(seat) })),
        svg("text", { ...margin, y: 15 }, this.#isShown ? percent(top) : "Turn advice on to see the win chance"),
        mistakes,
        svg("line", { class: "cursor", x1: here.x, x2: here.x, y2: height }),
      ),
      seats.map((seat) =>
        html("i", { class: `dot seat${seat}`, style: { left: `${here.x}px`, top: `${y(here.chances[seat])}px` } }),
      ),
      this.#tip,
    );
  }

  /** @param {PointerEvent} event @param {boolean} goes */
  #point(event, goes) {
    const x = event.clientX - this.#element.getBoundingClientRect().left;
    const points = this.#points;
    /**
     * A mistake draws the pointer, since a long game has several moves to a pixel.
     * @param {number} i
     */
    const distance = (i) => Math.abs(points[i].x - x) - (points[i + 1]?.mistake ? 4 : 0);
    const index = points.reduce((best, _, i) => (distance(i) < distance(best) ? i : best), 0);
    const { node, chances, words } = points[index];
    const { names } = this.shell.position;
    const mistake = points[index + 1]?.mistake;
    const leader = highest(chances);
    fill(
      this.#tip,
      this.#isShown && html("b", {}, `${names[leader]} ${percent(chances[leader])} `),
      mistake ? `${capital(mistake.grade)}: ${mistake.played}` : capital(words),
    );
    this.#tip.hidden = false;
    const room = this.#element.clientWidth - this.#tip.offsetWidth;
    this.#tip.style.left = `${Math.max(0, Math.min(room, x - this.#tip.offsetWidth / 2))}px`;
    if (goes && node !== this.shell.position.node) this.shell.go(node);
  }
}
