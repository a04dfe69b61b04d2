// Who is who in a game of three or four.

export const COLOURS = { Red: "#f0594a", Blue: "#4a9ff5", White: "#f5f5f5", Orange: "#ffb000" };

export const sum = (counts) => counts.reduce((a, b) => a + b, 0);
export const isMany = ({ names }) => names.length > 2;
export const handSize = (held) => sum(held.hand) + held.unknown_resources;

/** Whether the person enters what three or four others do at a real table. */
export const isTable = (position) => isMany(position) && position.pick_chance && position.engine === null && !position.live && !position.is_scratch;

/** A player who is called after a colour has it, and the others share the rest in order. */
export function colours(names) {
  const free = Object.keys(COLOURS).filter((colour) => !names.includes(colour));
  return names.map((name) => COLOURS[Object.hasOwn(COLOURS, name) ? name : free.shift()]);
}

/** A seat's name inside a sentence. */
export const called = ({ names }, seat) => names[seat].replace(/^You$/, "you");
