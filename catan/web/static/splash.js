// An island that is only there to be looked at.

import { stylesheet, svg } from "/shell/dom.js";
import { Island, loadArt, VIEW_BOX } from "./island.js";

/** @param {Catan.Island} island @param {Catan.Scene["board"]} board @param {Board.Content} [pieces] */
export const picture = (island, { terrain, numbers, ports }, pieces) =>
  svg(
    "svg",
    { class: "picture", viewBox: VIEW_BOX, role: "img", "aria-label": "An island" },
    island.ground(),
    terrain.map((kind, hex) => island.tile(hex, kind)),
    ports.map((kind, i) => island.port(i, kind)),
    numbers.map((number, hex) => island.token(hex, number)),
    pieces,
  );

/** What the static site shows while it loads. @param {{constants: Catan.Constants, board: Catan.Scene["board"]}} splash */
export async function draw({ constants, board }) {
  await Promise.all([loadArt(), stylesheet("/game/island.css")]);
  return picture(new Island(constants), board);
}
