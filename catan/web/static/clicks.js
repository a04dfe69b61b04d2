// Clicks on the island that are not simply on a marked place.

import { notify, targetOf } from "/shell/dom.js";
import { PILL } from "/shell/marks.js";

/** @typedef {{move: Catan.Move, x: number, y: number}} Figure */

const REACH = { corner: 26, edge: 26, hex: 86 };
// A tap takes the nearest place that is offered, within a fingertip's reach but never a whole edge away.
const [FINGERTIP, FARTHEST] = [24, 90]; // in pixels, and in the island's units

/**
 * Returns a function that is told which figures are on the board, each with its move, x and y.
 * @param {Catan.Shell} shell @param {Catan.Island} island @param {SVGSVGElement} picture @param {number} scale
 */
export function listenForClicks(shell, island, picture, scale) {
  /** @type {Figure[]} */
  let figures = [];
  /** @param {MouseEvent} event */
  const pointOf = (event) =>
    new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM()?.inverse());
  /** @param {DOMPoint} point */
  const figureAt = ({ x, y }) =>
    figures.find(
      (figure) => 2 * Math.abs(figure.x - x) < scale * PILL.width && 2 * Math.abs(figure.y - y) < scale * PILL.height,
    );

  /** @param {DOMPoint} point */
  function nearestMove({ x, y }) {
    const reach = Math.min(FINGERTIP / (picture.getScreenCTM()?.a ?? 1), FARTHEST);
    const near = shell.position.moves.flatMap(({ move }) => {
      const place = island.place(move);
      return place ? [{ move, distance: Math.hypot(place[0] - x, place[1] - y) }] : [];
    });
    return near.filter(({ distance }) => distance < reach).sort((a, b) => a.distance - b.distance)[0]?.move;
  }

  /**
   * A place where nothing may go says why.
   * @param {DOMPoint} point
   */
  async function explain({ x, y }) {
    const { scene, actor } = shell.position;
    /** @param {Board.Point[]} points @param {number} reach */
    const near = (points, reach) => points.findIndex(([px, py]) => Math.hypot(px - x, py - y) < reach);
    const corner = near(island.corners, REACH.corner);
    /** @type {Array<[Catan.Kind, number]>} */
    const tried =
      scene.phase === "robber"
        ? [["robber", near(island.hexes, REACH.hex)]]
        : [
            [scene.seats[actor].settlements.includes(corner) ? "city" : "settlement", corner],
            ["road", near(island.edges, REACH.edge)],
          ];
    const [kind, value] = tried.find(([, index]) => index >= 0) ?? [];
    const reason = kind && (await shell.ask("why_not", { kind, value }));
    if (reason) notify(`No ${kind} here: ${reason}.`);
  }

  picture.addEventListener("pointermove", (event) =>
    picture.classList.toggle("on-figure", Boolean(figureAt(pointOf(event)))),
  );
  picture.addEventListener(
    "click",
    (event) => {
      if (!shell.position.moves.length) return;
      // A figure stands for its own move, whatever lies under it.
      const move = event.detail > 0 && (figureAt(pointOf(event))?.move ?? nearestMove(pointOf(event)));
      if (move) {
        event.stopPropagation();
        shell.play(move);
      } else if (!targetOf(event).closest(".target")) explain(pointOf(event));
    },
    { capture: true },
  );
  return (/** @type {Figure[]} */ placed) => (figures = placed);
}
