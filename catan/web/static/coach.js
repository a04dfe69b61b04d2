// The coach's parts of the page: "Play it out", the ledger and the game's counts.

import {
  button,
  capital,
  dot,
  fill,
  html,
  keyOf,
  messageOf,
  notify,
  percent,
  stylesheet,
  sure,
  targetOf,
} from "/shell/dom.js";
import { isOpen } from "./offers.js";
import { Practice } from "./practice.js";
import { progressPanel } from "./progress.js";

const CONTENDERS = 3;
const VISIBLE = 0.0005; // a smaller change shows as 0.0%

/** @param {Catan.Shell} shell */
export async function mountCoach(shell) {
  await stylesheet("/game/coach.css");
  const practice = new Practice(shell);
  /** @type {Set<string>} */
  const unfolded = new Set();
  /** @type {Map<number, HTMLElement>} */
  const settled = new Map(); // the rollouts of mistakes, which outlive a redraw
  /** @type {{node: number, stopper: AbortController} | null} */
  let advised = null; // stops the rollouts of a position that has been left

  /**
   * A button that turns into the result of its rollouts. `details` is called when it is pressed.
   * @param {() => Catan.Lines} details @param {{known?: Catan.PlayedOut | null, signal?: AbortSignal}} options
   */
  function playOut(details, { known, signal } = {}) {
    const box = html("div", { class: "played-out" });
    /** @param {string} label */
    const offer = (label) =>
      button(label, start, {
        class: "quiet",
        title: "Nexus plays many games on from each line, with the same dice, and subtracts the luck",
      });
    /** @param {Catan.PlayedOut} playedOut @param {Board.Content} [more] */
    const show = ({ verdict, rows }, more) =>
      fill(
        box,
        html("p", {}, verdict),
        html(
          "dl",
          {},
          rows.map(([wins, , line]) => [html("dt", {}, wins), html("dd", {}, capital(line))]),
        ),
        more,
      );
    async function start() {
      const bar = html("progress", { value: 0, "aria-label": "Playing it out" });
      const stopper = new AbortController();
      const stop = () => {
        stopper.abort();
        fill(box, offer("Play it out"));
      };
      signal?.addEventListener("abort", stop);
      fill(box, html("div", { class: "working" }, bar, button("Stop", stop, { class: "quiet" })));
      try {
        show(
          await shell.ask("play_out", details(), {
            signal: stopper.signal,
            onProgress: (share) => (bar.value = share),
          }),
        );
      } catch (error) {
        stop();
        notify(messageOf(error), "error");
      }
    }
    if (known) show(known, offer("Play it out further"));
    else fill(box, offer("Play it out"));
    return box;
  }

  /** @param {{report: Board.Report<Catan.Game> | null}} analysis */
  function advice(analysis) {
    const { moves, is_chance, history, node } = shell.position;
    if (is_chance || moves.length < 2 || isOpen(shell.position)) return null;
    const played = keyOf(history.find((step) => step.before === node)?.move);
    const lines = () =>
      sure(analysis.report)
        .candidates.filter(({ move, visits }, rank) => (rank < CONTENDERS && visits) || keyOf(move) === played)
        .map(({ move, line }) => [move, ...line.map((step) => step.move)]);
    advised = { node, stopper: new AbortController() };
    return playOut(() => ({ lines: lines() }), { signal: advised.stopper.signal });
  }

  /** @param {Board.Mistake<Catan.Game>} mistake */
  function mistake({ before, details }) {
    const { position, seat, lines, played_out } = details;
    if (lines && !settled.has(before))
      settled.set(
        before,
        playOut(() => ({ position, seat, lines }), { known: played_out }),
      );
    return settled.get(before);
  }

  /** @param {string} title @param {Board.Content[]} content */
  function fold(title, ...content) {
    /** @param {Event} event */
    const ontoggle = (event) => (targetOf(event).hasAttribute("open") ? unfolded.add(title) : unfolded.delete(title));
    return html(
      "details",
      { class: "fold", open: unfolded.has(title), ontoggle },
      html("summary", { "data-key": title }, title),
      content,
    );
  }

  /** @param {"ledger" | "cards"} name */
  function bySeat(name) {
    const { verdicts, names } = shell.position;
    const columns = verdicts.map(({ details }) => details[name]);
    return html(
      "table",
      { class: name },
      html(
        "tr",
        {},
        html("td"),
        names.map((player, seat) => html("th", {}, dot(seat), player)),
      ),
      Object.keys(columns[0]).map((heading) =>
        html(
          "tr",
          {},
          html("th", {}, capital(heading)),
          columns.map((column) => html("td", {}, column[heading])),
        ),
      ),
    );
  }

  function rolls() {
    const counts = shell.position.verdicts[0].details.rolls;
    const most = Math.max(1, ...counts.flatMap(({ rolled, expected }) => [rolled, expected]));
    /** @param {Catan.Roll} roll */
    const column = ({ total, rolled, expected }) =>
      html(
        "li",
        {
          "aria-label": `${total} came ${rolled} times, ${expected.toFixed(1)} expected`,
          style: { "--came": rolled / most, "--due": expected / most },
        },
        html("i"),
        html("b", {}, total),
        html("span", {}, rolled),
        html("small", {}, expected.toFixed(1)),
      );
    return [
      html("ol", { class: "rolls" }, counts.map(column)),
      html("small", {}, "How often each total came, and below it how often its odds promised."),
    ];
  }

  /**
   * Who gained from each trade of `seat`, or of anyone. A click shows the board before it.
   * @param {number | null} seat
   */
  function trades(seat) {
    const { verdicts, names, history, astray } = shell.position;
    const all = (seat === null ? verdicts : [verdicts[seat]]).flatMap(({ details }) => details.trades);
    const listed = [...new Map(all.map((trade) => [trade.step, trade])).values()].sort((a, b) => a.step - b.step);
    /** @param {[number, number]} pair */
    const gain = ([side, change]) =>
      html(
        "span",
        { class: change >= VISIBLE && "gained" },
        dot(side),
        `${names[side]} ${change > -VISIBLE ? "+" : "−"}${percent(Math.abs(change), 1)}`,
      );
    /** @param {Catan.ReviewedTrade} reviewedTrade */
    const row = ({ step, turn, words, gains }) =>
      button([`Turn ${turn}: ${words}`, html("small", {}, gains.map(gain))], () => shell.go(history[step].before), {
        class: "step trade",
        disabled: astray,
        "data-key": `trade${step}`,
      });
    return listed.length > 0 && fold("Who gained from each trade", listed.map(row));
  }

  /** @param {number | null} seat */
  function verdicts(seat) {
    const { basis } = shell.position.verdicts[0].details;
    return [
      basis && html("small", { class: "basis" }, basis),
      fold("How it adds up", bySeat("ledger")),
      fold("Dice and robber", rolls(), bySeat("cards")),
      trades(seat),
    ];
  }

  /** @param {Board.Slot<Catan.Game>} place */
  function extras(...place) {
    const [slot, context] = place;
    if (slot === "advice") return advice(context);
    if (slot === "mistake") return mistake(context);
    return slot === "verdicts" ? verdicts(context) : progressPanel(shell, practice, context);
  }

  /** @param {Catan.Position} position */
  function draw(position) {
    if (advised && advised.node !== position.node) advised.stopper.abort();
    practice.draw(position);
  }

  return { draw, extras, practice };
}
