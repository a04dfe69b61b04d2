// The win chance through the game. A click or a drag goes to that point.

import { byId, capital, fill, html, percent, svg } from "./dom.js";

const FEWEST_STEPS = 30; // a young game grows from the left and is not stretched

export class Graph {
  #chances = {};
  #points = [];
  #tip = html("p", { class: "tip", hidden: true });
  #element = byId("graph");

  constructor(shell) {
    this.shell = shell;
    const element = this.#element;
    new ResizeObserver(() => shell.position && this.draw()).observe(element);
    element.onpointerdown = (event) => {
      element.setPointerCapture(event.pointerId);
      this.#point(event);
    };
    element.onpointermove = (event) => this.#point(event);
    element.onpointerleave = () => (this.#tip.hidden = true);
  }

  update(chances) {
    this.#chances = chances;
    this.draw();
  }

  /** A review has searched every position alike, so its curve is left as it is. */
  refine({ node, chance }) {
    if (this.shell.position.verdicts.length && node in this.#chances) return;
    this.#chances[node] = chance;
    this.draw();
  }

  draw() {
    const { game, history, node, names, hints, result, verdicts } = this.shell.position;
    const { clientWidth: width, clientHeight: height } = this.#element;
    const shown = hints || result !== null || verdicts.length > 0;
    const span = Math.max(history.length, FEWEST_STEPS);
    let chance = 0.5;
    this.#points = [{ node: game, words: "the start" }, ...history].map((step, i) => {
      if (shown) chance = this.#chances[step.node] ?? chance;
      return { ...step, chance: shown ? chance : null, x: 6 + ((width - 12) * i) / span, y: 5 + (height - 10) * (1 - chance) };
    });
    const points = this.#points;
    const curve = points.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");
    const area = `${points[0].x},${height / 2} ${curve} ${points.at(-1).x},${height / 2}`;
    const half = (seat) => svg("svg", { y: (seat * height) / 2, width, height: height / 2, viewBox: `0 ${(seat * height) / 2} ${width} ${height / 2}` },
      svg("polygon", { class: `area seat${seat}`, points: area }));
    const margin = history.length < FEWEST_STEPS / 2 ? { x: width - 10, "text-anchor": "end" } : { x: 12 };
    const here = points.find((point) => point.node === node);
    const mistakes = points.flatMap(({ mistake }, i) => mistake
      ? svg("circle", { class: `fault ${mistake.grade}`, cx: points[i - 1].x, cy: points[i - 1].y, r: mistake.grade === "inaccuracy" ? 2.5 : 4 }) : []);
    fill(this.#element,
      svg("svg", { width, height, role: "img", "aria-label": "The win chance through the game" },
        svg("line", { class: "even", x2: width, y1: height / 2, y2: height / 2 }),
        half(0), half(1),
        svg("polyline", { class: "curve", points: curve }),
        svg("text", { ...margin, y: 15 }, shown ? `${names[0]} ahead` : "Turn advice on to see the win chance"),
        shown && names.length > 1 && svg("text", { ...margin, y: height - 7 }, `${names[1]} ahead`),
        mistakes,
        svg("line", { class: "cursor", x1: here.x, x2: here.x, y2: height })),
      this.#tip);
  }

  #point(event) {
    const x = event.clientX - this.#element.getBoundingClientRect().left;
    const points = this.#points;
    // A mistake draws the pointer, since a long game has several moves to a pixel.
    const pull = (i) => (points[i + 1]?.mistake ? 4 : 0);
    const distance = (i) => Math.abs(points[i].x - x) - pull(i);
    const index = points.reduce((best, _, i) => (distance(i) < distance(best) ? i : best), 0);
    const { node, chance, words } = points[index];
    const { names } = this.shell.position;
    const mistake = points[index + 1]?.mistake;
    const leader = chance >= 0.5 || names.length === 1 ? 0 : 1;
    fill(this.#tip, chance !== null && html("b", {}, `${names[leader]} ${percent(leader ? 1 - chance : chance)} `),
      mistake ? `${capital(mistake.grade)}: ${mistake.played}` : capital(words));
    this.#tip.hidden = false;
    const room = this.#element.clientWidth - this.#tip.offsetWidth;
    this.#tip.style.left = `${Math.max(0, Math.min(room, x - this.#tip.offsetWidth / 2))}px`;
    if (event.buttons === 1 && node !== this.shell.position.node) this.shell.go(node);
  }
}
