// Onitama on the analysis board: pick a piece, then its square, then the card if both would do.

import { button, byId, capital, fill, pressable, stylesheet, sure, svg } from "/shell/dom.js";
import { pills } from "/shell/marks.js";

const CELL = 110;
const PAWN = "M-24 38q0-10 12-15 4-12 3-24a17 17 0 1 1 18 0q-1 12 3 24 12 5 12 15z";
const MASTER = "M-31 42q0-11 15-17 4-14 3-27l-13-35 15 11 11-19 11 19 15-11-13 35q-1 13 3 27 15 6 15 17z";

/** @param {Board.Shell<Boards.Onitama>} shell @returns {Promise<Board.Script<Boards.Onitama>>} */
export async function mount(shell) {
  await stylesheet("/game/boards.css");
  document.documentElement.classList.add("onitama");
  const [table, marks] = [svg("g"), svg("g", { class: "marks" })];
  fill(
    byId("board"),
    svg("svg", { viewBox: "-55 -200 850 950", role: "group", "aria-label": "The board" }, table, marks),
  );
  /** @type {Partial<Boards.OnitamaMove>} */
  let picked = {};
  let drawnNode = -1;

  // The person's own side is the near one.
  const near = () => shell.position.seat ?? 0;
  /** @param {number} square */
  const point = (square) => {
    const shown = near() ? 24 - square : square;
    return [CELL * ((shown % 5) + 0.5), CELL * (Math.floor(shown / 5) + 0.5)];
  };
  /** @param {number} square */
  const at = (square) => `translate(${point(square)})`;
  /** @param {Partial<Boards.OnitamaMove>} choice */
  const fitting = (choice) =>
    shell.position.moves
      .map(({ move }) => move)
      .filter((move) =>
        Object.entries(choice).every(
          ([key, value]) => value === undefined || move[/** @type {keyof typeof move} */ (key)] === value,
        ),
      );

  /** @param {Partial<Boards.OnitamaMove>} change */
  function pick(change) {
    picked = { ...picked, ...change };
    const moves = fitting(picked);
    if (moves.length === 1 && (picked.target !== undefined || moves[0].target === null)) return shell.play(moves[0]);
    draw(shell.position);
  }

  /** @param {string} mark @param {number} square */
  function drawSquare(mark, square) {
    const seat = mark === "." ? null : Number(mark < "a");
    const isTarget = picked.square !== undefined && fitting({ ...picked, target: square }).length > 0;
    const canMove = fitting({ square }).length > 0;
    const name = "abcde"[square % 5] + (5 - Math.floor(square / 5));
    const choose = () =>
      pick({
        square: picked.square === square ? undefined : square,
        target: undefined,
        card: fitting({ card: picked.card, square }).length ? picked.card : undefined,
      });
    const press = isTarget
      ? pressable(`Move to ${name}`, () => pick({ target: square }))
      : canMove && pressable(`Piece on ${name}`, choose);
    const { last } = shell.position.scene;
    const classes = [
      [picked.square, picked.target].includes(square) && "picked",
      last && [last.square, last.target].includes(square) && "moved",
    ].filter(Boolean);
    return svg(
      "g",
      { class: `cell ${classes.join(" ")}`, transform: at(square), ...press },
      svg("rect", { x: -53, y: -53, width: 106, height: 106, rx: 8 }),
      square % 20 === 2 &&
        svg("path", { class: `gate seat${Number(square === 2)}`, d: "M-44-38q44 8 88 0M-36-20h72M-28-35V44M28-35V44" }),
      seat !== null && svg("path", { class: `figure seat${seat}`, d: "mM".includes(mark) ? MASTER : PAWN }),
      isTarget && svg("circle", { class: seat === null ? "step-to" : "capture", r: seat === null ? 15 : 47 }),
    );
  }

  /** @param {string} name @param {number} seat @param {Board.Point} point @param {boolean} usable */
  function drawCard(name, seat, [x, y], usable) {
    const facing = seat === near() ? 1 : -1;
    const steps = new Set(
      shell.about.constants.cards[name].map(([right, forward]) => 12 + facing * (right - 5 * forward)),
    );
    const choose = () =>
      pick(
        picked.card === name
          ? { card: undefined }
          : { card: name, ...(!fitting({ ...picked, card: name }).length && { square: undefined, target: undefined }) },
      );
    const press = usable && fitting({ card: name }).length > 0 && pressable(`${capital(name)} card`, choose);
    return svg(
      "g",
      {
        class: `scroll seat${seat} ${picked.card === name ? "picked" : ""}`,
        transform: `translate(${x} ${y})`,
        ...press,
      },
      svg("rect", { class: "paper", x: -82, y: -76, width: 164, height: 152, rx: 12 }),
      svg("text", { y: -51 }, capital(name)),
      Array.from({ length: 25 }, (_, i) =>
        svg("rect", {
          class: i === 12 ? "here" : steps.has(i) ? "there" : "nowhere",
          x: 22 * (i % 5) - 54,
          y: 22 * Math.floor(i / 5) - 41,
          width: 20,
          height: 20,
          rx: 3,
        }),
      ),
    );
  }

  /** @param {Board.Position<Boards.Onitama>} position */
  function draw({ scene, node, actor }) {
    if (node !== drawnNode) [picked, drawnNode] = [{}, node];
    const labels = [0, 1, 2, 3, 4].map((i) => [
      svg("text", { class: "label", x: point(i)[0], y: 577 }, "abcde"[i]),
      svg("text", { class: "label", x: -19, y: point(5 * i)[1] + 6 }, 5 - i),
    ]);
    fill(
      table,
      svg("rect", { class: "wood", x: -36, y: -16, width: 602, height: 602, rx: 14 }),
      labels,
      [...scene.board].map(drawSquare),
      scene.hands.map((hand, seat) =>
        hand.map((name, i) => drawCard(name, seat, [180 + 190 * i, seat === near() ? 668 : -104], seat === actor)),
      ),
      drawCard(scene.spare, actor, [680, 275], false),
      svg("text", { class: "caption", x: 680, y: 184 }, "Next card"),
    );
    const open = fitting(picked);
    const undecided = picked.target !== undefined || open[0]?.target === null;
    fill(
      byId("actions"),
      undecided &&
        open.map((move) =>
          button(`${move.target === null ? "Pass with" : "Use"} ${capital(move.card)}`, () => shell.play(move), {
            class: "primary",
          }),
        ),
    );
    marks.classList.toggle("faint", picked.square !== undefined);
  }

  /** @param {Boards.OnitamaMove} onitamaMove @param {string} kind */
  function arrow({ square: from, target: to }, kind) {
    if (from === null || to === null) return null;
    const [[x, y], [u, v]] = [point(from), point(to)];
    const length = Math.hypot(u - x, v - y) - 22;
    return svg("path", {
      class: `arrow ${kind}`,
      transform: `translate(${x} ${y}) rotate(${(Math.atan2(v - y, u - x) * 180) / Math.PI})`,
      d: `M30-6H${length - 24}v-11l24 17-24 17V6H30z`,
    });
  }

  /** @param {Board.Marks<Boards.Onitama>} marks */
  function mark({ candidates, played, line }) {
    if (line.length)
      return fill(
        marks,
        line.slice(0, 3).map(({ move, seat }) => arrow(move, `seat${seat}`)),
      );
    const best = candidates
      .filter(
        ({ move }, i) =>
          move.target !== null && candidates.findIndex((other) => other.move.target === move.target) === i,
      )
      .slice(0, 3);
    fill(
      marks,
      played && arrow(played, "was-played"),
      best.map(({ move, rank }) => arrow(move, rank ? "" : "best")),
      pills(best, ({ move }) => point(sure(move.target)), { scale: 1.15 }),
    );
  }

  /** @param {Board.Position<Boards.Onitama>} position */
  const prompt = ({ moves }) =>
    moves[0]?.move.target === null
      ? "No piece can move: give up a card"
      : `Click a piece, then its square. ${shell.about.constants.how_to_win}`;
  return { draw, mark, prompt };
}
