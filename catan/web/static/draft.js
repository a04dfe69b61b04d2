// A board as it is being entered, and what is wrong with it.

import { RESOURCES } from "./island.js";

export const NUMBERS = [2, 3, 4, 5, 6, 8, 9, 10, 11, 12];
export const UNREAD = "?"; // stands where a key was typed that means nothing there
export const count = (list, item) => list.filter((other) => other === item).length;

/** A kind is a resource's number, null for the desert or a 3:1 port, or undefined while unchosen. */
export class Draft {
  constructor({ spiral, hexes_per_resource }, board) {
    this.inBox = {
      terrain: (kind) => hexes_per_resource[kind] ?? 1,
      numbers: (number) => count(spiral, number),
      ports: (kind) => (kind === null ? 4 : 1),
    };
    this.board = structuredClone(board ?? { terrain: Array(19).fill(undefined), numbers: Array(19).fill(undefined), ports: Array(9).fill(undefined) });
  }

  isFilled({ hex, port }) {
    const { terrain, numbers, ports } = this.board;
    return hex === undefined ? ports[port] !== undefined : terrain[hex] !== undefined && numbers[hex] !== undefined;
  }

  /** Each has its `words`, the `places` to look at, and whether it `blocks` the game from starting. */
  faults() {
    const { terrain, numbers, ports } = this.board;
    const hexes = (fits) => [...terrain.keys()].filter(fits).map((hex) => ({ hex }));
    const portsOf = (kind) => [...ports.keys()].filter((port) => ports[port] === kind).map((port) => ({ port }));
    const odd = hexes((hex) => terrain[hex] !== null && numbers[hex] !== undefined && !NUMBERS.includes(numbers[hex]));
    const unread = [...hexes((hex) => terrain[hex] === UNREAD), ...portsOf(UNREAD)];
    return [
      unread.length > 0 && { words: "A key was not understood. L, B, W, G and O are lumber, brick, wool, grain and ore.", places: unread, blocks: true },
      odd.length > 0 && { words: `No hex has the number ${numbers[odd[0].hex]}.`, places: odd, blocks: true },
      ...this.#differences("terrain", [null], () => "desert", (kind) => hexes((hex) => terrain[hex] === kind), true),
      ...this.#differences("numbers", NUMBERS, (number) => `number ${number}`, (number) => hexes((hex) => numbers[hex] === number), true),
      ...this.#differences("terrain", [...RESOURCES.keys()], (kind) => RESOURCES[kind], (kind) => hexes((hex) => terrain[hex] === kind), false),
      ...this.#differences("ports", [...RESOURCES.keys(), null], (kind) => `${RESOURCES[kind] ?? "3:1"} port`, portsOf, false),
    ].filter(Boolean);
  }

  /** Too many shows at once, and too few only when there is no room left. */
  #differences(part, kinds, name, placesOf, blocks) {
    const list = this.board[part];
    return kinds.map((kind) => {
      const [here, inBox] = [count(list, kind), this.inBox[part](kind)];
      const differs = here > inBox || (here < inBox && !list.includes(undefined));
      const what = name(kind);
      return differs && { words: `${what[0].toUpperCase()}${what.slice(1)}: ${here} here, ${inBox} in the box.`, places: here > inBox ? placesOf(kind) : [], blocks };
    });
  }
}
