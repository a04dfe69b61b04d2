// The island and what stands on it, as SVG. A hex has radius 100.

import { button, capital, html, located, sure, svg } from "/shell/dom.js";

export const RESOURCES = ["lumber", "brick", "wool", "grain", "ore"];
export const CARDS = /** @type {const} */ (["knight", "point", "monopoly", "road_building", "year_of_plenty"]);
export const CARD_NAMES = ["Knight", "Victory point", "Monopoly", "Road building", "Year of plenty"];
export const VIEW_BOX = "-476 -468 1016 936";
export const TOKEN_DROP = 22; // a number sits below its hex's centre, to leave room for the picture

const WAVES = [
  [-440, -400],
  [-520, -300],
  [430, -410],
  [540, -290],
  [-590, 60],
  [600, -90],
  [-450, 390],
  [450, 400],
  [570, 270],
  [-560, 280],
  [-680, -150],
  [690, 120],
];

/** @param {Catan.Tile} kind */
export const resourceName = (kind) => (typeof kind === "number" ? RESOURCES[kind] : undefined);
/** @param {number} number */
export const pips = (number) => (number ? 6 - Math.abs(7 - number) : 0);
/** @param {number[]} counts */
export const spell = (counts) => counts.flatMap((n, i) => (n ? `${n} ${RESOURCES[i]}` : [])).join(", ");
/** @param {Board.Point} point */
export const at = ([x, y], more = "") => `translate(${x} ${y}) ${more}`;
/** @param {string} name @param {Board.Attributes} [attributes] */
export const use = (name, attributes) => svg("use", { href: `#${name}`, ...attributes });
/** @param {string} name @param {Board.Attributes} [attributes] */
export const icon = (name, attributes) =>
  svg("svg", { class: "icon", viewBox: "-24 -24 48 48", "aria-hidden": "true", ...attributes }, use(`icon-${name}`));

export async function loadArt() {
  const text = await (await fetch(located("/game/art.svg"))).text();
  document.querySelector("svg.art")?.remove(); // the static site has drawn an island while it loaded
  document.body.append(new DOMParser().parseFromString(text, "image/svg+xml").documentElement);
}

/**
 * A resource or development card with a count. With `attributes.onclick` it is a button.
 * @param {string} name @param {number | null} count @param {Board.Attributes & {label?: string}} attributes
 */
export function card(name, count, { label = capital(name), ...attributes } = {}) {
  const kind = RESOURCES.includes(name) ? name : "development";
  const described = count === null ? label : `${label}: ${count}`;
  return html(
    attributes.onclick ? "button" : "span",
    {
      class: `card ${kind}${count === 0 ? " none" : ""}`,
      title: label,
      "aria-label": described,
      role: !attributes.onclick && "img",
      ...attributes,
    },
    icon(name),
    count !== null && html("b", {}, count),
  );
}

/**
 * Resource cards side by side. More than three of a kind are one card with a number.
 * @param {number[]} counts
 */
export function chips(counts) {
  /** @param {string} name */
  const chip = (name) => html("span", { class: `chip ${name}` }, icon(name));
  const words = spell(counts);
  return html(
    "span",
    { class: "chips", role: "img", "aria-label": words, title: words },
    counts.map((n, i) => (n > 3 ? [`${n}×`, chip(RESOURCES[i])] : Array.from({ length: n }, () => chip(RESOURCES[i])))),
  );
}

/**
 * Five cards that change `counts`: a click adds one, up to `most(i)`, and a small button takes one away.
 * @param {string} legend @param {number[]} counts
 * @param {{most?: (i: number) => number, note?: (i: number) => Board.Content, changed: (i: number) => void}} options
 */
export function cardCounter(legend, counts, { most = () => Infinity, note = () => null, changed }) {
  /** @param {number} i @param {number} n */
  const add = (i, n) => () => {
    counts[i] += n;
    changed(i);
  };
  return html(
    "fieldset",
    { class: "counter" },
    html("legend", {}, legend),
    html(
      "div",
      {},
      RESOURCES.map((name, i) =>
        html(
          "div",
          {},
          card(name, counts[i], {
            label: `${legend} ${name}`,
            "data-key": legend + name,
            disabled: counts[i] >= most(i),
            onclick: add(i, 1),
          }),
          counts[i] > 0 &&
            button("−", add(i, -1), {
              class: "fewer",
              "aria-label": `${legend} less ${name}`,
              "data-key": `${legend}-${name}`,
            }),
          html("small", {}, note(i)),
        ),
      ),
    ),
  );
}

/** Where things are. The server gives points on its whole-number grid. */
export class Island {
  /** @param {Catan.Constants} constants */
  constructor({ hexes, corners, edges, ports }) {
    /** @param {Board.Point} point */
    const scaled = ([x, y]) => [x * 50 * Math.sqrt(3), y * 50];
    this.hexes = hexes.map(scaled);
    this.corners = corners.map(scaled);
    this.ends = edges.map((pair) => pair.map((corner) => this.corners[corner]));
    this.edges = this.ends.map(([a, b]) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2]);
    this.portEdges = ports;
    this.ports = ports.map((edge) => {
      const [x, y] = this.edges[edge];
      const [hx, hy] = sure(this.hexes.find(([cx, cy]) => Math.hypot(cx - x, cy - y) < 90));
      return [x + 0.68 * (x - hx), y + 0.68 * (y - hy)];
    });
  }

  ground() {
    const outline = this.hexes.map(([x, y]) => `M${x} ${y - 100}l86.6 50v100l-86.6 50-86.6-50v-100z`).join("");
    const piers = this.ports
      .flatMap((port, i) => this.ends[this.portEdges[i]].map((end) => `M${end}L${port}`))
      .join("");
    return svg(
      "g",
      { "aria-hidden": "true" },
      WAVES.map((point) => use("wave", { transform: at(point) })),
      ["shallows", "surf"].map((name) => svg("path", { class: name, d: outline })),
      ["pier", "planks"].map((name) => svg("path", { class: name, d: piers })),
      svg("path", { class: "beach", d: outline }),
    );
  }

  /** @param {number} hex @param {Catan.Tile} kind */
  tile(hex, kind) {
    return use(`tile-${kind === undefined ? "blank" : (resourceName(kind) ?? "desert")}`, {
      transform: at(this.hexes[hex]),
    });
  }

  /** @param {number} hex @param {number | undefined} number */
  token(hex, number, state = "") {
    if (!number) return null;
    const [x, y] = this.hexes[hex];
    const count = pips(number);
    return svg(
      "g",
      { class: `token ${count === 5 ? "hot" : ""} ${state}`, transform: at([x, y + TOKEN_DROP]) },
      svg("circle", { class: "shade", cy: 3, r: 34 }),
      svg("circle", { class: "face", r: 33 }),
      svg("text", { y: 9 }, number),
      Array.from({ length: count }, (_, i) =>
        svg("circle", { class: "pip", cx: 7.5 * (i - (count - 1) / 2), cy: 19, r: 2.7 }),
      ),
    );
  }

  /** @param {number} index @param {Catan.Tile} kind */
  port(index, kind) {
    const name = resourceName(kind);
    return svg(
      "g",
      { class: "port", transform: at(this.ports[index]) },
      svg("title", {}, name ? `Port: 2 ${name} for any card` : "Port: 3 of a kind for any card"),
      use("harbour"),
      name && svg("circle", { class: `tint ${name}`, r: 31 }),
      name && use(`icon-${name}`, { transform: "translate(0 -9) scale(.8)" }),
      svg("text", name ? { y: 25 } : { y: 9, class: "any" }, name ? "2:1" : kind === null ? "3:1" : "?"),
    );
  }

  /**
   * Where a move happens, if it happens on the board.
   * @param {Catan.Placed} placed
   */
  place({ kind, value }) {
    /** @type {Partial<Record<string, Board.Point[]>>} */
    const points = { settlement: this.corners, city: this.corners, road: this.edges, robber: this.hexes };
    return value === undefined ? undefined : points[kind]?.[value];
  }

  /**
   * As place(), for what surely has one.
   * @param {Catan.Placed} move
   */
  point(move) {
    return sure(this.place(move));
  }

  /** @param {Catan.Placed} placed @param {string} classes */
  piece({ kind, value }, classes) {
    const point = this.point({ kind, value });
    let turn = kind === "robber" ? "translate(-44 4) scale(1.1)" : "";
    if (kind === "road") {
      const [a, b] = this.ends[sure(value)];
      turn = `rotate(${(Math.atan2(b[1] - a[1], b[0] - a[0]) * 180) / Math.PI})`;
    }
    return use(kind, { class: `piece ${classes}`, transform: at(point, turn) });
  }

  /**
   * The seat's shape on one of its pieces, for those who cannot go by the colour.
   * @param {Catan.Placed} move @param {number} seat
   */
  emblem(move, seat) {
    /** @type {Record<string, string>} */
    const shifts = { settlement: "translate(0 6) scale(1.1)", city: "translate(-10 8) scale(1.2)" };
    return use(`emblem${seat}`, { class: "emblem", transform: at(this.point(move), shifts[move.kind]) });
  }
}
