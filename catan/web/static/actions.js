// The moves that have no place on the island: rolling, trading, cards and ending the turn.

import { dialog, number } from "/shell/dialogs.js";
import { button, byId, capital, dot, fill, find, highest, html, notify, sure } from "/shell/dom.js";
import { EFFECTS } from "./cards.js";
import { card, CARD_NAMES, CARDS, RESOURCES } from "./island.js";
import { canOffer, isOpen, offerActions, offerDialog, offerPrompt } from "./offers.js";
import { called, handSize, isEntered, isMany, isTable, sum } from "./seats.js";

/** @param {Catan.Shell} shell @param {string} kind */
const ofKind = (shell, kind) => shell.position.moves.map(({ move }) => move).filter((move) => move.kind === kind);
/** @param {number[] | undefined} counts */
const only = (counts) => counts?.findIndex(Boolean);

/** @type {Record<string, string>} */
const NAMES = { buy_card: "card", end_turn: "end of turn" };
/** @type {Record<string, (shell: Catan.Shell, moves: Catan.Move[]) => void>} */
const DIALOGS = { trade: tradeDialog, monopoly: monopolyDialog, year_of_plenty: plentyDialog };
const CARDS_PER_RESOURCE = 19;
const SPARED = 2; // the most points that a player may show and be safe from the friendly robber

/**
 * Why there is no move of this kind now, as a sentence, if the position says.
 * @param {Catan.Position} position @param {string} kind
 */
export function refusal({ scene }, kind) {
  const reason = scene.refusals[kind];
  return reason && `No ${NAMES[kind] ?? kind.replaceAll("_", " ")} now: ${reason}.`;
}

/** @param {Catan.Position} position */
function robberPrompt({ scene, names }) {
  const spared = names.filter((_, seat) => scene.rules.friendly_robber && scene.seats[seat].visible_points <= SPARED);
  const who =
    spared.length === names.length ? "everyone" : spared.map((name) => name.replace(/^You$/, "you")).join(" and ");
  return who ? `Move the robber. It is friendly, so it spares ${who}, at ${SPARED} points or fewer` : "Move the robber";
}

/**
 * A seat may have to act in another's turn.
 * @param {Catan.Position} position
 */
export function headline(position) {
  const { scene, names, actor, own, waiting } = position;
  const isPlaying = position.engine !== null || position.live || position.pick_chance;
  if (actor !== own || !isPlaying) return null;
  if (actor === scene.turn) return "Your turn";
  return scene.phase === "discard"
    ? `${names[scene.turn]} rolled a 7`
    : `${names[scene.turn]} offers ${waiting ? "" : "you "}a trade`;
}

/** @param {Catan.Position} position */
export function prompt(position) {
  if (isOpen(position)) return offerPrompt(position);
  const { scene, actor, moves } = position;
  /** @type {Set<string>} */
  const kinds = new Set(moves.map(({ move }) => move.kind));
  const builds = ["road", "settlement", "city"].filter((kind) => kinds.has(kind));
  return {
    setup_settlement: "Place a settlement",
    setup_road: "Place a road beside it",
    roll: isEntered(position)
      ? "Click or type the roll"
      : kinds.size > 1
        ? "Roll, or play a card first"
        : "Roll the dice",
    main: builds.length
      ? `Click to build: ${builds.join(", ")}`
      : kinds.size > 1
        ? "Make a move, or end the turn"
        : "Nothing to build",
    victim: "Choose whom to rob",
    discard: `Discard ${scene.seats[actor].discards_owed} more`,
    robber: robberPrompt(position),
    free_road: "Place a free road",
    dice: "What was rolled? Type it or click",
    draw: "Which card was drawn?",
    steal: `Which card was stolen${scene.victim === null ? "" : ` from ${called(position, scene.victim)}`}?`,
  }[scene.phase];
}

/**
 * Make the move of this kind, first asking for its details if it has any.
 * @param {Catan.Shell} shell @param {string} kind
 */
export function act(shell, kind) {
  const moves = ofKind(shell, kind);
  const reason = refusal(shell.position, kind);
  if (!moves.length) return reason && notify(reason);
  const { seat, actor } = shell.position;
  const isUnseen = kind === "buy_card" && isTable(shell.position) && ![null, actor].includes(seat);
  if (kind in DIALOGS) DIALOGS[kind](shell, moves);
  else if (isUnseen) shell.play(moves[0], { kind: "draw" });
  else shell.play(moves[0]);
}

/** @param {Catan.Shell} shell */
function trade(shell) {
  const { position } = shell;
  if (canOffer(position)) offerDialog(shell);
  else if (position.scene.phase !== "main") notify(refusal(position, "trade") || "The game is over.");
  else notify("There is no trading between the players here.");
}

/**
 * At a table, a Monopoly on cards that are not all known must be told what it took.
 * @type {(shell: Catan.Shell) => (moves: Catan.Move[]) => boolean}
 */
export const intercept =
  (shell) =>
  ([move, ...more]) => {
    const asks =
      move.kind === "monopoly" && !move.take && !more.length && isHaulUnknown(shell.position, sure(move.value));
    if (asks) haulDialog(shell, move);
    return asks;
  };

/** @param {Catan.Shell} shell */
export const keys = (shell) => [
  { key: " ", does: "Roll the dice", act: () => act(shell, "roll") },
  { key: "e", does: "End the turn", act: () => act(shell, "end_turn") },
  { key: "t", does: "Trade with the bank", act: () => act(shell, "trade") },
  { key: "p", does: "Trade with players", act: () => trade(shell) },
  { key: "y", does: "Accept an offer", act: () => act(shell, "accept") },
  {
    key: "d",
    does: "Decline an offer, or withdraw yours",
    act: () => act(shell, ofKind(shell, "decline").length ? "decline" : "withdraw"),
  },
  { key: "b", does: "Buy a development card", act: () => act(shell, "buy_card") },
  { key: "k", does: "Play a knight", act: () => act(shell, "knight") },
];

/** @param {Catan.Shell} shell */
export function drawActions(shell) {
  const { position } = shell;
  const { scene, moves, names, actor } = position;
  /**
   * A disabled button takes no click, so what is around it gives the reason.
   * @type {Catan.Action}
   */
  const action = (kind, label, { title, ...attributes } = {}) => {
    const disabled = !ofKind(shell, kind).length;
    return html(
      "span",
      { title: refusal(shell.position, kind) ?? title, onclick: disabled && (() => act(shell, kind)) },
      button(label, () => act(shell, kind), { "data-kind": kind, disabled, ...attributes }),
    );
  };
  // Three names would wrap the bar, and the board would jump.
  const playable = CARDS.filter((kind) => kind !== "point").filter((kind) => ofKind(shell, kind).length);
  const cards = playable.map((kind) => {
    const label = CARD_NAMES[CARDS.indexOf(kind)];
    return playable.length < (isMany(position) || isEntered(position) ? 2 : 3)
      ? action(kind, label, { title: EFFECTS[kind] })
      : card(kind, null, { label, "data-kind": kind, "data-key": kind, onclick: () => act(shell, kind) });
  });
  // All five stay where they are, so that none slides under the pointer.
  /** @param {(move: Catan.Move) => number | undefined} resourceOf @param {boolean} repeats */
  const pick = (resourceOf, repeats) =>
    RESOURCES.map((name, i) => {
      const { move, words } = moves.find((entry) => resourceOf(entry.move) === i) ?? {};
      return card(name, null, {
        label: capital(words ?? `no ${name}`),
        disabled: !move,
        "data-key": name,
        "data-repeats": repeats,
        onclick: () => move && shell.play(move),
      });
    });
  const hasTrades = isMany(position) || isEntered(position);
  // Roll and End turn each have a place of their own.
  const turn = () => [
    cards,
    isTable(position)
      ? ofKind(shell, "reveal").length > 0 &&
        action("reveal", "Wins with cards", { title: "This player has shown enough victory point cards" })
      : action("roll", "Roll", { class: "primary", title: "Space", "aria-label": "Roll the dice", "data-key": "roll" }),
    action("trade", hasTrades ? "Bank" : "Trade", { title: "With the bank (T)" }),
    hasTrades &&
      html(
        "span",
        { title: "With the players (P)", onclick: () => trade(shell) },
        html("button", { type: "button", "data-key": "Trade", disabled: !canOffer(position) }, "Trade"),
      ),
    action("buy_card", "Buy card", { title: "A development card, for 1 wool, 1 grain and 1 ore (B)" }),
    action("end_turn", "End turn", { class: "primary", title: "E" }),
  ];
  /** @type {Record<string, () => Board.Content>} */
  const phases = {
    roll: turn,
    main: turn,
    discard: () => [
      pick((move) => only(move.give), true),
      isTable(position) &&
        actor !== position.seat &&
        button(
          "Not seen",
          () => shell.play({ kind: "discard", seat: actor, value: scene.seats[actor].discards_owed }),
          {
            class: "primary",
            title: "The cards that are still owed went face down",
          },
        ),
    ],
    steal: () => [
      pick((move) => move.value, false),
      isTable(position) &&
        ![scene.turn, scene.victim].includes(position.seat) &&
        button("Not seen", () => shell.play({ kind: "steal" }), { class: "primary" }),
    ],
    victim: () =>
      moves.map(({ move, words }) => {
        const seat = sure(move.value);
        const size = handSize(scene.seats[seat]);
        return button([dot(seat), `${names[seat]} · ${size}`], () => shell.play(move), {
          "aria-label": capital(words),
          title: `${capital(words)}, who holds ${size} cards`,
          "data-kind": `victim${seat}`,
        });
      }),
    answer: () => offerActions(shell, action),
    partner: () => offerActions(shell, action),
    draw: () =>
      moves.map(({ move }) =>
        button(move.value === undefined ? "Not seen" : CARD_NAMES[move.value], () => shell.play(move)),
      ),
    dice: () =>
      !isEntered(position) &&
      moves.map(({ move }) => button(`${move.value}`, () => shell.play(move), { class: "total" })),
  };
  fill(byId("actions"), moves.length > 0 && phases[scene.phase]?.());
}

/**
 * A row of the five resources, of which one is chosen.
 * @param {string} legend @param {string} name
 * @param {{allowed: (i: number) => boolean, count?: (i: number) => number | null, chosen?: number}} options
 */
function resourceRow(legend, name, { allowed, count = () => null, chosen }) {
  return html(
    "fieldset",
    { class: "resources" },
    html("legend", {}, legend),
    html(
      "div",
      {},
      RESOURCES.map((resource, i) =>
        html(
          "label",
          {},
          html("input", {
            type: "radio",
            name,
            value: i,
            required: true,
            disabled: !allowed(i),
            checked: i === chosen,
            "aria-label": `${legend} ${resource}`,
          }),
          card(resource, count(i)),
          capital(resource),
        ),
      ),
    ),
  );
}

/**
 * A dialog whose `moveOf` turns the choices into a legal move, or into the reason why not.
 * @param {Catan.Shell} shell @param {string} title @param {Board.Content} rows @param {string} verb
 * @param {(choices: Record<string, number>) => Catan.Move | string} moveOf
 */
function choose(shell, title, rows, verb, moveOf) {
  const { node } = shell.position;
  /** @type {HTMLDialogElement} */
  const element = dialog(title, rows, {
    submit: [
      verb,
      (/** @type {Record<string, number>} */ choices) => {
        const move = moveOf(choices);
        if (typeof move === "string") return fill(find(element, ".problem"), move);
        element.close();
        if (node === shell.position.node) shell.play(move);
      },
    ],
  });
}

/** @param {Catan.Shell} shell @param {Catan.Move[]} trades */
function tradeDialog(shell, trades) {
  const { scene, actor } = shell.position;
  const gives = new Set(trades.map((move) => only(move.give)));
  choose(
    shell,
    "Trade with the bank",
    [
      resourceRow("Give", "give", {
        allowed: (i) => gives.has(i),
        count: (i) => scene.seats[actor].rates[i],
        chosen: only(trades[0].give),
      }),
      resourceRow("Get", "take", { allowed: (i) => trades.some((move) => move.take?.[i]), count: () => 1 }),
    ],
    "Trade",
    ({ give, take }) =>
      trades.find((move) => move.give?.[give] && move.take?.[take]) ?? "Choose two different resources.",
  );
}

/** @param {Catan.Shell} shell @param {Catan.Move[]} moves */
function monopolyDialog(shell, moves) {
  const { scene, actor } = shell.position;
  /** @param {number} i */
  const count = (i) =>
    scene.seats[actor].count?.more[i] ? null : CARDS_PER_RESOURCE - scene.bank[i] - scene.seats[actor].hand[i];
  const row = resourceRow("Take everyone's", "value", { allowed: () => true, count });
  choose(shell, "Monopoly", row, "Play", ({ value }) => sure(moves.find((move) => move.value === value)));
}

/** @param {Catan.Position} position @param {number} resource */
const isHaulUnknown = (position, resource) =>
  isTable(position) && position.scene.seats.some(({ count }) => count?.more[resource]);

/** @param {Catan.Shell} shell @param {Catan.Move} move */
function haulDialog(shell, move) {
  const { scene, actor, names } = shell.position;
  const resource = sure(move.value);
  const fields = scene.seats.map(({ hand, count }, seat) => {
    const [least, odds] = [hand[resource], count?.odds[resource]];
    return (
      seat !== actor &&
      number(`${names[seat]} gave`, `seat${seat}`, odds ? highest(odds) : least, least, odds ? odds.length - 1 : least)
    );
  });
  choose(shell, `Monopoly on ${RESOURCES[resource]}`, fields, "Play", (given) => {
    const take = RESOURCES.map((_, seat) => given[`seat${seat}`] ?? 0); // what each held, the player included
    take[actor] = CARDS_PER_RESOURCE - scene.bank[resource] - sum(take);
    return take[actor] < 0 ? "There are not so many of these cards in play." : { ...move, take };
  });
}

/** @param {Catan.Shell} shell @param {Catan.Move[]} moves */
function plentyDialog(shell, moves) {
  /** @param {number} i */
  const allowed = (i) => moves.some((move) => move.take?.[i]);
  choose(
    shell,
    "Year of plenty",
    [resourceRow("Take", "first", { allowed }), resourceRow("And", "second", { allowed })],
    "Play",
    ({ first, second }) =>
      moves.find((move) => move.take?.every((count, i) => count === Number(i === first) + Number(i === second))) ??
      "The bank does not have both.",
  );
}
