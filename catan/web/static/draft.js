// A board as it is being entered, and what is wrong with it.

import { capital, sure } from "/shell/dom.js";
import { RESOURCES, resourceName } from "./island.js";

export const NUMBERS = [2, 3, 4, 5, 6, 8, 9, 10, 11, 12];
export const UNREAD = "?"; // stands where a key was typed that means nothing there
/** @param {unknown[]} list @param {unknown} item */
export const count = (list, item) => list.filter((other) => other === item).length;

export class Draft {
  /** @param {Catan.Constants} constants @param {Catan.Board | null} board */
  constructor({ spiral, hexes_per_resource }, board) {
    /** @type {Record<keyof Catan.DraftBoard, (kind: Catan.Tile) => number>} */
    this.inBox = {
      terrain: (kind) => (typeof kind === "number" ? hexes_per_resource[kind] : 1),
      numbers: (number) => count(spiral, number),
      ports: (kind) => (kind === null ? 4 : 1),
    };
    /** @type {Catan.DraftBoard} */
    this.board = structuredClone(
      board ?? {
        terrain: Array(19).fill(undefined),
        numbers: Array(19).fill(undefined),
        ports: Array(9).fill(undefined),
      },
    );
  }

  /** @param {Catan.Spot} spot */
  isFilled({ hex, port }) {
    const { terrain, numbers, ports } = this.board;
    return hex === undefined ? ports[port] !== undefined : terrain[hex] !== undefined && numbers[hex] !== undefined;
  }

  /**
   * Each has its `words`, the `places` to look at, and whether it `blocks` the game from starting.
   * @returns {Catan.Fault[]}
   */
  faults() {
    const { terrain, numbers, ports } = this.board;
    /** @param {(hex: number) => boolean} fits */
    const hexes = (fits) => [...terrain.keys()].filter(fits).map((hex) => ({ hex }));
    /** @param {Catan.Tile} kind */
    const portsOf = (kind) => [...ports.keys()].filter((port) => ports[port] === kind).map((port) => ({ port }));
    const odd = hexes((hex) => terrain[hex] !== null && numbers[hex] !== undefined && !NUMBERS.includes(numbers[hex]));
    const unread = [...hexes((hex) => terrain[hex] === UNREAD), ...portsOf(UNREAD)];
    return [
      unread.length > 0 && {
        words: "A key was not understood. L, B, W, G and O are lumber, brick, wool, grain and ore.",
        places: unread,
        blocks: true,
      },
      odd.length > 0 && { words: `No hex has the number ${numbers[odd[0].hex]}.`, places: odd, blocks: true },
      ...this.#differences(
        "terrain",
        [null],
        () => "desert",
        (kind) => hexes((hex) => terrain[hex] === kind),
        true,
      ),
      ...this.#differences(
        "numbers",
        NUMBERS,
        (number) => `number ${number}`,
        (number) => hexes((hex) => numbers[hex] === number),
        true,
      ),
      ...this.#differences(
        "terrain",
        [...RESOURCES.keys()],
        (kind) => sure(resourceName(kind)),
        (kind) => hexes((hex) => terrain[hex] === kind),
        false,
      ),
      ...this.#differences(
        "ports",
        [...RESOURCES.keys(), null],
        (kind) => `${resourceName(kind) ?? "3:1"} port`,
        portsOf,
        false,
      ),
    ].filter((fault) => fault !== false);
  }

  /**
   * Too many shows at once, and too few only when there is no room left.
   * @param {keyof Catan.DraftBoard} part @param {Catan.Tile[]} kinds @param {(kind: Catan.Tile) => string} name
   * @param {(kind: Catan.Tile) => Catan.Spot[]} placesOf @param {boolean} blocks
   */
  #differences(part, kinds, name, placesOf, blocks) {
    const list = this.board[part];
    return kinds.map((kind) => {
      const [here, inBox] = [count(list, kind), this.inBox[part](kind)];
      const differs = here > inBox || (here < inBox && !list.includes(undefined));
      return (
        differs && {
          words: `${capital(name(kind))}: ${here} here, ${inBox} in the box.`,
          places: here > inBox ? placesOf(kind) : [],
          blocks,
        }
      );
    });
  }
}
