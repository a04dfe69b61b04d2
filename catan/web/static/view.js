// Catan on the analysis board: the island, with every legal place as a target.

import { button, byId, capital, fill, focus, html, keyOf, pressable, stylesheet, svg } from "/shell/dom.js";
import { pills, placePills } from "/shell/marks.js";
import { drawActions, headline, intercept, keys, prompt } from "./actions.js";
import { mountCoach } from "./coach.js";
import { listenForClicks } from "./clicks.js";
import { editorDialog } from "./editor.js";
import { copyPosition, positionDialog, ruleFields } from "./forms.js";
import { at, Island, loadArt, TOKEN_DROP, VIEW_BOX } from "./island.js";
import { drawOffer, offerAdvice } from "./offers.js";
import { drawPanels } from "./panels.js";
import { drawRecap } from "./recap.js";
import { colours } from "./seats.js";
import { mountSharing } from "./sharing.js";
import { drawTotals, rollTyper } from "./table.js";

/** @type {Record<string, number>} */
const REACH = { robber: 62, city: 32 };
/** @type {Record<string, number>} */
const TARGET_RADIUS = { settlement: 11, city: 36, road: 10, robber: 41 };
const PILL_SCALE = 1.25;

/** @param {Catan.Shell} shell @returns {Promise<Board.Script<Catan.Game>>} */
export async function mount(shell) {
  await Promise.all([loadArt(), ...["island", "panels", "seats"].map((name) => stylesheet(`/game/${name}.css`))]);
  const island = new Island(shell.about.constants);
  const [land, tokens, pieces, targets, marks] = ["land", "tokens", "pieces", "targets", "marks"].map((name) =>
    svg("g", { class: name }),
  );
  const dice = html("div", { id: "dice" });
  const picture = svg(
    "svg",
    { viewBox: VIEW_BOX, role: "group", "aria-label": "The island" },
    island.ground(),
    land,
    tokens,
    pieces,
    targets,
    marks,
  );
  fill(byId("board"), picture, dice);
  byId("board").before(html("div", { id: "scores" }));
  byId("bar").before(
    html("div", { id: "recap", role: "log", "aria-label": "The last turns" }),
    html("section", { id: "offer", "aria-label": "The open offer" }),
    html("div", { id: "totals", role: "group", "aria-label": "The next roll" }),
  );
  const showFigures = listenForClicks(shell, island, picture, PILL_SCALE);
  byId("menu").append(
    button("Enter a board", () => editorDialog(shell, island), { title: "Get advice for a game on your table" }),
    button("Position", () => positionDialog(shell), { title: "Copy this position as text, or open one" }),
  );
  const coach = await mountCoach(shell);
  const links = await mountSharing(shell, island, coach.practice);
  let drawnBoard = "";

  /** @param {Catan.Position} position */
  function draw({ scene, moves, actor }) {
    const { terrain, numbers, ports } = scene.board;
    if (drawnBoard !== keyOf(scene.board)) {
      drawnBoard = keyOf(scene.board);
      fill(
        land,
        terrain.map((kind, hex) => island.tile(hex, kind)),
        ports.map((kind, i) => island.port(i, kind)),
      );
    }
    fill(
      tokens,
      numbers.map((number, hex) =>
        island.token(hex, number, hex === scene.robber ? "blocked" : number === scene.roll?.total ? "rolled" : ""),
      ),
    );
    const recent = new Set(scene.recent.map(({ kind, value }) => kind + value));
    /** @param {"road" | "settlement" | "city"} kind @param {"roads" | "settlements" | "cities"} name */
    const built = (kind, name) =>
      scene.seats.map((holdings, seat) =>
        holdings[name].map((value) => [
          island.piece({ kind, value }, `seat${seat} ${recent.has(kind + value) ? "recent" : ""}`),
          island.emblem({ kind, value }, seat),
        ]),
      );
    fill(
      pieces,
      built("road", "roads"),
      built("settlement", "settlements"),
      built("city", "cities"),
      island.piece({ kind: "robber", value: scene.robber }, ""),
    );
    const placed = moves.filter(({ move }) => island.place(move));
    /** @param {Board.LegalMove<Catan.Game>} legalMove */
    const reading = ({ move }) => 100 * island.point(move)[1] + island.point(move)[0];
    const hadFocus = targets.contains(document.activeElement) && document.activeElement?.matches(":focus-visible");
    fill(
      targets,
      placed.sort((a, b) => reading(a) - reading(b)).map((entry) => target(entry, actor)),
    );
    if (hadFocus && !targets.contains(document.activeElement)) focus(targets.firstChild);
    drawDice(dice, scene.roll, shell.position.names);
    drawOffer(shell);
    drawTotals(shell);
    drawRecap(shell.position);
    drawPanels(shell);
    drawActions(shell);
    coach.draw(shell.position);
    links.draw(shell.position);
  }

  /** @param {Board.LegalMove<Catan.Game>} legalMove @param {number} seat */
  function target({ move, words }, seat) {
    const [x, y] = island.point(move);
    const transform = at([x, move.kind === "robber" ? y + TOKEN_DROP : y]);
    return svg(
      "g",
      { class: `target ${move.kind} seat${seat}`, ...pressable(capital(words), () => shell.play(move)) },
      svg("title", {}, capital(words)),
      svg("circle", { class: "reach", transform, r: REACH[move.kind] ?? 25 }),
      svg("circle", { class: "spot", transform, r: TARGET_RADIUS[move.kind] }),
      island.piece(move, "ghost"),
    );
  }

  /** @param {Board.Marks<Catan.Game>} marks */
  function mark({ candidates, played, line }) {
    const steps = line.filter(({ move }) => island.place(move));
    // A figure sits clear of a hex's number, of the settlement that a city would replace, and of its edges.
    /** @param {{move: Catan.Move}} entry */
    const beside = ({ move }) => {
      const [x, y] = island.place(move) ?? [];
      const edgeAbove = island.edges.some(([ex, ey]) => Math.abs(ex - x) < 1 && Math.abs(ey + 50 - y) < 1);
      return x === undefined
        ? null
        : [x, y + (move.kind === "robber" ? -36 : move.kind !== "city" ? 0 : edgeAbove ? 42 : -42)];
    };
    /** @param {{move: Catan.Move}} step @param {number} i */
    const order = (step, i) =>
      svg(
        "g",
        { class: "order", transform: at(island.point(step.move), "translate(22 -22)") },
        svg("circle", { r: 14 }),
        svg("text", { y: 6.5 }, i + 1),
      );
    const ring =
      played &&
      island.place(played) &&
      svg("circle", {
        class: "was-played",
        r: 36,
        transform: at(island.point(played), played.kind === "robber" ? `translate(0 ${TOKEN_DROP}) scale(1.3)` : ""),
      });
    if (steps.length)
      fill(
        marks,
        steps.map(({ move, seat }) => island.piece(move, `seat${seat} planned`)),
        steps.length > 1 && steps.map(order),
      );
    else fill(marks, ring, pills(candidates, beside, { scale: PILL_SCALE }));
    showFigures(steps.length ? [] : placePills(candidates, beside, { scale: PILL_SCALE }));
    targets.classList.toggle("faint", steps.length > 0);
    const { kind, value } = (shell.position.moves.length > 1 && candidates[0]?.move) || {};
    const best = kind === "victim" || kind === "player_trade" ? `${kind}${value}` : kind;
    for (const action of document.querySelectorAll("[data-kind]"))
      action.classList.toggle("advised", action.getAttribute("data-kind") === best);
  }

  /** @param {string} text */
  const paste = (text) => links.open(text, text.includes("#") ? "the link" : "the position");

  const copy = { key: "c", does: "Copy the position as text", act: () => copyPosition(shell) };
  const options = () => shell.position?.scene.rules ?? shell.about.constants.rules[2];
  /** @param {Catan.Position} position */
  function score({ scene }) {
    const [most, ...rest] = scene.seats.map(({ points }) => points).sort((a, b) => b - a);
    return `${most} points to ${rest.join(", ")}`;
  }
  // The rules in play are kept for as many seats, and other seats start from their own defaults.
  /** @param {number} seats */
  const fields = (seats) => ruleFields(options().seats === seats ? options() : shell.about.constants.rules[seats]);
  /** @param {Board.Slot<Catan.Game>} slot */
  const extras = (...slot) => [slot[0] === "advice" && offerAdvice(shell), coach.extras(...slot)];
  return {
    draw,
    mark,
    prompt,
    headline,
    colours,
    paste,
    options,
    score,
    extras,
    fields,
    intercept: intercept(shell),
    typed: rollTyper(shell),
    keys: [...keys(shell), copy],
  };
}

/**
 * A record keeps only the total of a roll, so the total is what is shown.
 * @param {HTMLElement} element @param {Catan.LastRoll | null} roll @param {string[]} names
 */
function drawDice(element, roll, names) {
  element.hidden = !roll;
  if (roll)
    fill(
      element,
      html("b", { class: `seat${roll.seat}` }, roll.total),
      html("span", {}, html("span", {}, names[roll.seat]), "rolled"),
    );
}
