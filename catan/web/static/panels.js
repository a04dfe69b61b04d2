// Beside the island: the players' hands, the bank and the odds of the dice.

import { button, byId, capital, dot, fill, html, notify, percent } from "/shell/dom.js";
import { act, refusal } from "./actions.js";
import { card, CARD_NAMES, CARDS, icon, pips, RESOURCES } from "./island.js";

const sum = (counts) => counts.reduce((a, b) => a + b, 0);

export function drawPanels(shell) {
  fill(byId("panels"), [0, 1].map((seat) => player(shell, seat)), costs(shell), bank(shell.position.scene), odds(shell));
}

function player(shell, seat) {
  const { scene, names, actor, moves, result } = shell.position;
  const own = shell.position.seat ?? shell.position.own ?? actor;
  const held = scene.seats[seat];
  const mine = seat === actor ? moves.map(({ move }) => move) : [];
  const hand = RESOURCES.map((name, i) => {
    const discard = mine.find((move) => move.kind === "discard" && move.give[i]);
    const change = held.change[i];
    return html("div", {},
      card(name, held.hand[i], discard && { label: `Discard ${name}`, "data-key": name, "data-repeats": true, onclick: () => shell.play(discard) }),
      change !== 0 && html("em", { class: change > 0 ? "gain" : "spent" }, `${change > 0 ? "+" : "−"}${Math.abs(change)}`),
      html("small", { title: `Makes ${held.production[i]} ${name} in 36 rolls, and trades it at ${held.rates[i]}:1` },
        held.rates[i] < 4 ? `${held.rates[i]}:1` : ""));
  });
  const development = CARDS.map((name, i) => held.cards[i] > 0 && card(name, held.cards[i], {
    label: CARD_NAMES[i] + (held.new_cards[i] && name !== "point" ? " (bought this turn)" : ""),
    onclick: mine.length > 0 && name !== "point" && (() => act(shell, name)),
    "aria-disabled": !mine.some((move) => move.kind === name) && "true",
  }));
  const total = sum(held.hand);
  const fact = (value, label, award, title) => html("span", { class: award, title }, html("b", {}, value), ` ${label}`);
  const hiddenPoints = held.points - held.visible_points;
  return html("section", { class: `panel player seat${seat} ${seat === own ? "own" : ""} ${seat === actor && result === null ? "active" : ""}`, "aria-label": names[seat] },
    html("div", { class: "heading" }, html("h3", {}, dot(seat), names[seat]),
      html("p", { class: "points", title: hiddenPoints ? `Victory points, ${hiddenPoints} of them from cards` : "Victory points" }, html("b", {}, held.points), ` / ${scene.rules.points}`)),
    html("div", { class: "hand" }, hand),
    html("p", { class: "facts" },
      fact(total, total === 1 ? "card" : "cards", total > scene.rules.discard_limit && "risk", `A 7 takes half of a hand of more than ${scene.rules.discard_limit}`),
      fact(held.road_length, scene.longest_road === seat ? "longest road" : "road", scene.longest_road === seat && "award", "The longest unbroken road; the award is worth 2 points"),
      fact(held.played[0], scene.largest_army === seat ? "largest army" : "army", scene.largest_army === seat && "award", "Knights played; the award is worth 2 points")),
    (sum(held.cards) > 0 || held.unknown_cards > 0) && html("div", { class: "held" }, development,
      held.unknown_cards > 0 && card("hidden", held.unknown_cards, { label: "Hidden development cards" })));
}

/** What each purchase needs, with the cards that the player lacks dimmed. */
function costs(shell) {
  const { scene, seat, actor, moves } = shell.position;
  const { hand } = scene.seats[seat ?? actor];
  const rows = Object.entries(shell.about.constants.costs).map(([kind, cost]) => {
    const name = kind === "buy_card" ? "Card" : capital(kind);
    const price = `${name} costs ${cost.flatMap((n, i) => (n ? `${n} ${RESOURCES[i]}` : [])).join(", ")}`;
    const chips = cost.map((n, i) => Array.from({ length: n }, (_, k) => html("span", { class: `chip ${RESOURCES[i]} ${k < hand[i] ? "" : "lacking"}` }, icon(RESOURCES[i]))));
    const told = [`${price}.`, refusal(shell.position, kind)].filter(Boolean).join(" ");
    return button([name, html("span", {}, chips)], () => notify(told),
      { class: moves.some(({ move }) => move.kind === kind) && "allowed", title: told, "aria-label": price, "data-key": `cost ${kind}` });
  });
  return html("section", { class: "panel", id: "costs", "aria-label": "Costs" }, rows);
}

function bank(scene) {
  const pile = (name, count, label) => html("span", { class: "pile", title: `${count} ${label} left`, role: "img", "aria-label": `${count} ${label}` },
    html("span", { class: `chip ${RESOURCES.includes(name) ? name : "development"}` }, icon(name)), count);
  return html("section", { class: "panel", id: "bank" }, html("h2", {}, "Bank"),
    html("div", {}, RESOURCES.map((name, i) => pile(name, scene.bank[i], name)), pile("hidden", scene.deck, "development cards")));
}

function odds(shell) {
  const { scene, moves, pick_chance } = shell.position;
  const roll = moves.find(({ move }) => move.kind === "roll")?.move;
  const open = roll || (scene.phase === "dice" && moves.length > 0);
  const tallest = Math.max(...scene.odds, 0.2);
  const bars = scene.odds.map((chance, i) => {
    const total = i + 2;
    const style = { "--odds": percent(chance / tallest, 1), "--plain": percent(pips(total) / 36 / tallest, 1) };
    const label = `${open ? "Roll " : ""}${total}: ${percent(chance, 1)}`;
    return button([html("small", {}, Math.round(100 * chance)), html("i", { style }), html("b", {}, total)],
      () => shell.play(...(roll ? [roll] : []), { kind: "dice", value: total }),
      { disabled: !open || !chance, title: label, "aria-label": label, "data-key": `roll${total}` });
  });
  const onchange = (event) => shell.configure({ pick_chance: event.target.checked });
  return html("section", { class: "panel", id: "odds" },
    html("div", { class: "heading" }, html("h2", { title: scene.rules.balanced_dice && "Balanced dice remember earlier rolls. The ticks show plain dice." }, "Next roll, in %"),
      open && html("small", {}, "click to choose")),
    html("div", { class: "bars" }, bars),
    html("label", { class: "switch field", title: "For a game on the table: you say what was rolled, drawn and stolen" }, "I enter rolls and draws",
      html("input", { type: "checkbox", role: "switch", checked: pick_chance, onchange, "data-key": "pick" })));
}
