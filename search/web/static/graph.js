// The win chance through the game. A click or a drag goes to that point.

import { byId, capital, fill, forSeat, highest, html, percent, svg } from "./dom.js";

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
    const isMany = names.length > 2; // then each seat has a curve, and the scale ends at the highest
    const even = isMany ? names.map(() => 1 / names.length) : 0.5;
    let chance = even;
    this.#points = [{ node: game, words: "the start" }, ...history].map((step, i) => {
      if (shown) chance = this.#chances[step.node] ?? chance;
      return { ...step, chance: shown ? chance : null, x: 6 + ((width - 12) * i) / span };
    });
    const points = this.#points;
    const top = isMany ? Math.max(0.5, ...points.flatMap((point) => point.chance ?? [])) : 1;
    const y = (point, seat) => 5 + (height - 10) * (1 - forSeat(point.chance ?? even, isMany ? seat : 0) / top);
    const curve = (seat) => points.map((point) => `${point.x.toFixed(1)},${y(point, seat).toFixed(1)}`).join(" ");
    const area = `${points[0].x},${height / 2} ${curve(0)} ${points.at(-1).x},${height / 2}`;
    const half = (seat) => svg("svg", { y: (seat * height) / 2, width, height: height / 2, viewBox: `0 ${(seat * height) / 2} ${width} ${height / 2}` },
      svg("polygon", { class: `area seat${seat}`, points: area }));
    const margin = history.length < FEWEST_STEPS / 2 ? { x: width - 10, "text-anchor": "end" } : { x: 12 };
    const here = points.find((point) => point.node === node);
    const mistakes = points.flatMap(({ mistake }, i) => mistake
      ? svg("circle", { class: `fault ${mistake.grade}`, cx: points[i - 1].x, cy: y(points[i - 1], mistake.seat), r: mistake.grade === "inaccuracy" ? 2.5 : 4 }) : []);
    fill(this.#element,
      svg("svg", { width, height, role: "img", "aria-label": "The win chance through the game" },
        svg("line", { class: "even", x2: width, y1: y({}, 0), y2: y({}, 0) }),
        isMany ? shown && names.map((_, seat) => svg("polyline", { class: `curve seat${seat}`, points: curve(seat) }))
          : [half(0), half(1), svg("polyline", { class: "curve", points: curve(0) })],
        svg("text", { ...margin, y: 15 }, !shown ? "Turn advice on to see the win chance" : isMany ? percent(top) : `${names[0]} ahead`),
        shown && names.length === 2 && svg("text", { ...margin, y: height - 7 }, `${names[1]} ahead`),
        mistakes,
        svg("line", { class: "cursor", x1: here.x, x2: here.x, y2: height })),
      shown && isMany && names.map((_, seat) => html("i", { class: `dot seat${seat}`, style: { left: `${here.x}px`, top: `${y(here, seat)}px` } })),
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
    const chances = names.map((_, seat) => forSeat(chance, seat));
    const leader = highest(chances);
    fill(this.#tip, chance !== null && html("b", {}, `${names[leader]} ${percent(chances[leader])} `),
      mistake ? `${capital(mistake.grade)}: ${mistake.played}` : capital(words));
    this.#tip.hidden = false;
    const room = this.#element.clientWidth - this.#tip.offsetWidth;
    this.#tip.style.left = `${Math.max(0, Math.min(room, x - this.#tip.offsetWidth / 2))}px`;
    if (event.buttons === 1 && node !== this.shell.position.node) this.shell.go(node);
  }
}
