// Gomoku on the analysis board. A move is a square, counted row by row from the top left.

import { byId, fill, focus, pressable, stylesheet, svg, targetOf } from "/shell/dom.js";
import { pills } from "/shell/marks.js";

const STEP = 56;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Board.Shell<Boards.Gomoku>} shell @returns {Promise<Board.Script<Boards.Gomoku>>} */
export async function mount(shell) {
  await stylesheet("/game/boards.css");
  document.documentElement.classList.add("gomoku");
  const { size } = shell.about.constants;
  const side = STEP * (size - 1);
  /** @param {number} square */
  const point = (square) => [STEP * (square % size), STEP * Math.floor(square / size)];
  /** @param {number} square */
  const at = (square) => `translate(${point(square)})`;
  /** @param {number} square @param {number} seat */
  const stone = (square, seat, kind = "") =>
    svg("circle", { class: `stone seat${seat} ${kind}`, r: 25, transform: at(square) });
  const [stones, targets, marks] = ["stones", "targets", "marks"].map((name) => svg("g", { class: name }));
  let cursor = Math.floor((size * size) / 2); // the one square that Tab reaches; arrows move it

  const lines = Array.from({ length: size }, (_, i) => [
    svg("path", { class: "rule", d: `M0 ${i * STEP}H${side}M${i * STEP} 0V${side}` }),
    svg("text", { class: "label", x: i * STEP, y: side + 46 }, String.fromCharCode(97 + i)),
    svg("text", { class: "label", x: -40, y: i * STEP + 6 }, size - i),
  ]);
  const stars =
    size >= 11 &&
    [3, size - 4].flatMap((row) => [3, size - 4].map((column) => row * size + column)).concat(size % 2 ? cursor : []);
  /** @param {string} id @param {string} light @param {string} dark */
  const shine = (id, light, dark) =>
    svg(
      "radialGradient",
      { id, cx: 0.35, cy: 0.3, r: 0.75 },
      svg("stop", { "stop-color": light }),
      svg("stop", { offset: 1, "stop-color": dark }),
    );
  fill(
    byId("board"),
    svg(
      "svg",
      { viewBox: `-78 -56 ${side + 134} ${side + 134}`, role: "group", "aria-label": "The board" },
      svg("defs", {}, shine("black", "#666b73", "#0c0d10"), shine("white", "#fff", "#cfcdc6")),
      svg("rect", { class: "wood", x: -62, y: -40, width: side + 102, height: side + 102, rx: 14 }),
      lines,
      stars && stars.map((square) => svg("circle", { class: "star", r: 5, transform: at(square) })),
      stones,
      targets,
      marks,
    ),
  );

  targets.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS) || !targetOf(event).matches(":focus-visible")) return;
    event.preventDefault();
    event.stopPropagation();
    /** @param {number} n */
    const clamp = (n) => Math.max(0, Math.min(size - 1, n));
    const [right, down] = ARROWS[event.key];
    focus(targets.children[clamp(Math.floor(cursor / size) + down) * size + clamp((cursor % size) + right)]);
  });

  /** @param {Board.Position<Boards.Gomoku>} position */
  function draw({ scene, moves, actor }) {
    fill(
      stones,
      scene.board.map((seat, square) => seat !== null && stone(square, seat)),
      scene.last !== null && svg("circle", { class: "last", r: 7, transform: at(scene.last) }),
      scene.row.length > 0 &&
        svg("path", { class: "five", d: `M${point(scene.row[0])}L${point(Math.max(...scene.row))}` }),
    );
    const open = new Set(moves.map(({ move }) => move));
    fill(
      targets,
      scene.board.map((_, square) => {
        const name = String.fromCharCode(97 + (square % size)) + (size - Math.floor(square / size));
        /** @param {Event} event */
        const onfocus = (event) => {
          targets.children[cursor].setAttribute("tabindex", "-1");
          targetOf(event).tabIndex = 0;
          cursor = square;
        };
        return svg(
          "g",
          {
            class: "square",
            ...pressable(name, () => open.has(square) && shell.play(square)),
            "aria-disabled": `${!open.has(square)}`,
            tabindex: square === cursor ? 0 : -1,
            onfocus,
          },
          svg("rect", { x: -STEP / 2, y: -STEP / 2, width: STEP, height: STEP, rx: 8, transform: at(square) }),
          open.has(square) && stone(square, actor, "ghost"),
        );
      }),
    );
  }

  /** @param {Board.Marks<Boards.Gomoku>} marks */
  function mark({ candidates, played, line }) {
    const planned = line.map(({ move, seat }, i) => [
      stone(move, seat, "planned"),
      svg("text", { class: `order seat${seat}`, y: 8, transform: at(move) }, i + 1),
    ]);
    const ring = played !== undefined && svg("circle", { class: "was-played", r: 27, transform: at(played) });
    fill(marks, line.length ? planned : [ring, pills(candidates, ({ move }) => point(move))]);
  }

  return {
    draw,
    mark,
    prompt: () => `Place a stone. ${shell.about.constants.how_to_win}`,
    keys: [{ key: "Esc", does: "Leave the board, where the arrows choose a square" }],
  };
}
