// Beside the island: the players' hands, the bank and the odds of the dice.

import { button, byId, capital, fieldOf, fill, html, notify, percent } from "/shell/dom.js";
import { refusal } from "./actions.js";
import { cardsDialog } from "./cards.js";
import { icon, pips, RESOURCES, spell } from "./island.js";
import { drawScores, player } from "./players.js";

/** @param {Catan.Shell} shell */
export function drawPanels(shell) {
  fill(
    byId("panels"),
    shell.position.names.map((_, seat) => player(shell, seat)),
    costs(shell),
    bank(shell.position.scene),
    odds(shell),
  );
  drawScores(shell);
}

/**
 * What each purchase needs, with the cards that the player lacks dimmed.
 * @param {Catan.Shell} shell
 */
function costs(shell) {
  const { scene, seat, actor, moves } = shell.position;
  const { hand } = scene.seats[seat ?? actor];
  const rows = Object.entries(shell.about.constants.costs).map(([kind, cost]) => {
    const name = kind === "buy_card" ? "Card" : capital(kind);
    const price = `${name} costs ${spell(cost)}`;
    const chips = cost.map((n, i) =>
      Array.from({ length: n }, (_, k) =>
        html("span", { class: `chip ${RESOURCES[i]} ${k < hand[i] ? "" : "lacking"}` }, icon(RESOURCES[i])),
      ),
    );
    const told = [`${price}.`, refusal(shell.position, kind)].filter(Boolean).join(" ");
    return button([name, html("span", {}, chips)], () => notify(told), {
      class: moves.some(({ move }) => move.kind === kind) && "allowed",
      title: told,
      "aria-label": price,
      "data-key": `cost ${kind}`,
    });
  });
  return html(
    "section",
    { class: "panel", id: "costs", "aria-label": "Costs" },
    rows,
    button("What the development cards do", cardsDialog, { class: "quiet" }),
  );
}

/** @param {Catan.Scene} scene */
function bank(scene) {
  /** @param {string} name @param {number} count @param {string} label */
  const pile = (name, count, label) =>
    html(
      "span",
      { class: "pile", title: `${count} ${label} left`, role: "img", "aria-label": `${count} ${label}` },
      html("span", { class: `chip ${RESOURCES.includes(name) ? name : "development"}` }, icon(name)),
      count,
    );
  return html(
    "section",
    { class: "panel", id: "bank" },
    html("h2", {}, "Bank"),
    html(
      "div",
      {},
      RESOURCES.map((name, i) => pile(name, scene.bank[i], name)),
      pile("hidden", scene.deck, "development cards"),
    ),
  );
}

/** @param {Catan.Shell} shell */
function odds(shell) {
  const { scene, moves, pick_chance } = shell.position;
  const roll = moves.find(({ move }) => move.kind === "roll")?.move;
  const open = roll || (scene.phase === "dice" && moves.length > 0);
  const tallest = Math.max(...scene.odds, 0.2);
  const bars = scene.odds.map((chance, i) => {
    const total = i + 2;
    const style = { "--odds": percent(chance / tallest, 1), "--plain": percent(pips(total) / 36 / tallest, 1) };
    const label = `${open ? "Roll " : ""}${total}: ${percent(chance, 1)}`;
    return button(
      [html("small", {}, Math.round(100 * chance)), html("i", { style }), html("b", {}, total)],
      () => shell.play(...(roll ? [roll] : []), { kind: "dice", value: total }),
      { disabled: !open || !chance, title: label, "aria-label": label, "data-key": `roll${total}` },
    );
  });
  /** @param {Event} event */
  const onchange = (event) => shell.configure({ pick_chance: fieldOf(event).checked });
  return html(
    "section",
    { class: "panel", id: "odds" },
    html(
      "div",
      { class: "heading" },
      html(
        "h2",
        { title: scene.rules.balanced_dice && "Balanced dice remember earlier rolls. The ticks show plain dice." },
        "Next roll, in %",
      ),
      open && html("small", {}, "click to choose"),
    ),
    html("div", { class: "bars" }, bars),
    html(
      "label",
      { class: "switch field", title: "For a game on the table: you say what was rolled, drawn and stolen" },
      "I enter rolls and draws",
      html("input", { type: "checkbox", role: "switch", checked: pick_chance, onchange, "data-key": "pick" }),
    ),
  );
}
