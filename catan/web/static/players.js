// The players' panels: what each has, or what can be told of it.

import { button, byId, capital, dot, fill, html, percent, sure } from "/shell/dom.js";
import { act, refusal } from "./actions.js";
import { cardDialog } from "./cards.js";
import { card, CARD_NAMES, CARDS, RESOURCES } from "./island.js";
import { canOffer, offerDialog } from "./offers.js";
import { handSize, isTable, sum } from "./seats.js";
import { handDialog } from "./table.js";

/** @type {Record<string, string>} */
const LACKS = { place: "has no place for one", piece: "has no piece left", deck: "cannot, since the deck is empty" };

/**
 * Only a certainty shows as 0% or 100%.
 * @param {number} share
 */
const odds = (share) => percent(share > 0 && share < 1 ? Math.min(Math.max(share, 0.01), 0.99) : share);
/** @param {Catan.Position} position @param {number} seat */
const isActive = (position, seat) => position.result === null && seat === position.scene.turn;

/** @param {Catan.Shell} shell @param {number} seat */
export function player(shell, seat) {
  const { position } = shell;
  const { scene, names, actor, moves } = position;
  const own = position.seat ?? position.own ?? actor;
  const held = scene.seats[seat];
  const mine = seat === actor ? moves.map(({ move }) => move) : [];
  /** @param {string} name */
  const isPlayable = (name) => mine.some((move) => move.kind === name);
  /** @param {string} name */
  const reason = (name) => (seat === scene.turn && refusal(position, name)) || "";
  const development = CARDS.map(
    (name, i) =>
      held.cards[i] > 0 &&
      card(name, held.cards[i], {
        label: CARD_NAMES[i] + (held.new_cards[i] && name !== "point" ? " (bought this turn)" : ""),
        onclick: () => cardDialog(name, isPlayable(name) ? () => act(shell, name) : reason(name)),
        "data-idle": !isPlayable(name),
      }),
  );
  const cards =
    (sum(held.cards) > 0 || held.unknown_cards > 0) &&
    html(
      "div",
      { class: "held" },
      development,
      held.unknown_cards > 0 && card("hidden", held.unknown_cards, { label: "Hidden development cards" }),
    );
  const total = handSize(held);
  /** @param {number} value @param {string} label @param {string | false} award @param {string} title */
  const fact = (value, label, award, title) => html("span", { class: award, title }, html("b", {}, value), ` ${label}`);
  const hiddenPoints = held.points - held.visible_points;
  const isBrief =
    Boolean(held.count) && (position.seat !== null || seat !== position.own || held.unknown_resources > 0);
  const name = seat === position.own && names[seat] !== "You" ? `${names[seat]} (you)` : names[seat];
  const fix =
    isTable(position) &&
    moves.length > 0 &&
    !scene.phase.startsWith("setup") &&
    button("✎", () => handDialog(shell, seat), {
      class: "quiet",
      title: "Set the cards",
      "aria-label": `Set the cards of ${names[seat]}`,
      "data-key": `fix${seat}`,
    });
  return html(
    "section",
    {
      class: `panel player seat${seat} ${isBrief ? "brief" : seat === own ? "own" : ""} ${isActive(position, seat) ? "active" : ""}`,
      "aria-label": names[seat],
    },
    html(
      "div",
      { class: "heading" },
      html("h3", {}, dot(seat), name, fix),
      isBrief && cards,
      html(
        "p",
        {
          class: "points",
          title: hiddenPoints ? `Victory points, ${hiddenPoints} of them from cards` : "Victory points",
        },
        html("b", {}, held.points),
        ` / ${scene.rules.points}`,
      ),
    ),
    html(
      "div",
      { class: "hand" },
      RESOURCES.map((_, i) => pile(shell, seat, i, mine)),
    ),
    html(
      "p",
      { class: "facts" },
      fact(
        total,
        total === 1 ? "card" : "cards",
        total > scene.rules.discard_limit && "risk",
        `A 7 takes half of a hand of more than ${scene.rules.discard_limit}`,
      ),
      fact(
        held.road_length,
        scene.longest_road === seat ? "longest road" : "road",
        scene.longest_road === seat && "award",
        "The longest unbroken road; the award is worth 2 points",
      ),
      fact(
        held.played[0],
        scene.largest_army === seat ? "largest army" : "army",
        scene.largest_army === seat && "award",
        "Knights played; the award is worth 2 points",
      ),
    ),
    isBrief ? purchases(sure(held.count)) : cards,
  );
}

/**
 * The cards of one resource that a seat surely has, and the odds that it has more.
 * @param {Catan.Shell} shell @param {number} seat @param {number} i @param {Catan.Move[]} mine
 */
function pile(shell, seat, i, mine) {
  const { position } = shell;
  const [held, name] = [position.scene.seats[seat], RESOURCES[i]];
  const [change, more] = [held.change[i], held.count?.more[i] ?? 0];
  const discard = mine.find((move) => move.kind === "discard" && move.give?.[i]);
  const one = RESOURCES.map((_, k) => Number(k === i));
  const trades = canOffer(position) && position.scene.phase === "main" && (held.hand[i] || more);
  const terms = seat === position.actor ? { give: one } : { take: one, partner: seat };
  const press = discard
    ? { label: `Discard ${name}`, "data-key": name, "data-repeats": true, onclick: () => shell.play(discard) }
    : trades && { "data-trades": true, "data-key": `${name}${seat}`, onclick: () => offerDialog(shell, terms) };
  const spread =
    more > 0 && held.count?.odds[i].flatMap((share, n) => (share ? `${n}: ${odds(share)}` : [])).join(", ");
  const rate = held.rates[i] < 4 ? `${held.rates[i]}:1` : "";
  return html(
    "div",
    {},
    card(name, held.hand[i], press || {}),
    change !== 0 &&
      html("em", { class: change > 0 ? "gain" : "spent" }, `${change > 0 ? "+" : "−"}${Math.abs(change)}`),
    spread
      ? html("small", { class: "more", title: `The odds of each number of ${name} cards. ${spread}` }, `+${odds(more)}`)
      : html(
          "small",
          { title: `Makes ${held.production[i]} ${name} in 36 rolls, and trades it at ${held.rates[i]}:1` },
          rate,
        ),
  );
}

/** @param {Catan.Count} count */
function purchases(count) {
  /** @param {Catan.Purchase} purchase */
  const told = ({ name, odds: share, outright, roads, lacks }) => {
    const way = roads ? `, with the ${roads > 1 ? `${roads} roads` : "road"} to reach a site` : "";
    const title = lacks
      ? `${capital(name)}: ${LACKS[lacks]}`
      : `${capital(name)}${way}: ${odds(share)} with the bank and ports, ${odds(outright)} without`;
    return html(
      "span",
      { title, class: share === 1 ? "sure" : share > 0 && "maybe" },
      name,
      share < 1 && ` ${odds(share)}`,
    );
  };
  const possible = count.purchases.filter(({ odds: share }) => share > 0);
  return html("p", { class: "could" }, possible.length ? ["Can buy", possible.map(told)] : "Can buy nothing");
}

/**
 * On a phone the panels are below the first screen, so this line stands above the island.
 * @param {Catan.Shell} shell
 */
export function drawScores({ position }) {
  fill(
    byId("scores"),
    position.scene.seats.map((held, seat) =>
      html(
        "p",
        { class: `seat${seat} ${isActive(position, seat) ? "active" : ""}` },
        html("span", {}, dot(seat), position.names[seat]),
        html("b", { title: "Points" }, held.points),
        html("small", { title: "Cards in hand" }, handSize(held)),
      ),
    ),
  );
}
