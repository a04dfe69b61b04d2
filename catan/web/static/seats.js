// Who is who.

import { sure } from "/shell/dom.js";

/** @type {Record<string, string>} */
export const COLOURS = { Red: "#f0594a", Blue: "#4a9ff5", White: "#f5f5f5", Orange: "#ffb000" };

/** @param {number[]} counts */
export const sum = (counts) => counts.reduce((a, b) => a + b, 0);
/**
 * The rules of three and four: players trade with each other, and a steal can go unseen.
 * @param {Catan.Position} position
 */
export const isMany = ({ scene }) => scene.rules.seats > 2;
/** @param {Catan.Seat} held */
export const handSize = (held) => sum(held.hand) + held.unknown_resources;

/**
 * Whether the person enters what happens at a real table.
 * @param {Catan.Position} position
 */
export const isEntered = ({ pick_chance, engine, live, is_scratch }) =>
  pick_chance && engine === null && !live && !is_scratch;
/**
 * As isEntered(), with three or four players, some of whose cards the person does not see.
 * @param {Catan.Position} position
 */
export const isTable = (position) => isMany(position) && isEntered(position);

/**
 * A player who is called after a colour has it, and the others share the rest in order.
 * @param {string[]} names
 */
export function colours(names) {
  const free = Object.keys(COLOURS).filter((colour) => !names.includes(colour));
  return names.map((name) => COLOURS[Object.hasOwn(COLOURS, name) ? name : sure(free.shift())]);
}

/**
 * A seat's name inside a sentence.
 * @param {Catan.Position} position @param {number} seat
 */
export const called = ({ names }, seat) => names[seat].replace(/^You$/, "you");
