// Trades between players: the dialog in which one is built, the open offer, and advice on both.

import { choice, dialog, toggle } from "/shell/dialogs.js";
import { button, byId, capital, dot, fieldOf, fill, find, html, messageOf, percent, sure } from "/shell/dom.js";
import { cardCounter, chips, spell } from "./island.js";
import { called, isEntered, isMany, sum } from "./seats.js";

const NONE = [0, 0, 0, 0, 0];
/** @type {Catan.Move} */
const WITHDRAW = { kind: "withdraw" };

/** @param {Catan.Scene} scene */
const openOffer = (scene) => sure(scene.seats[scene.turn].offer);
/** @param {Catan.Position} position */
export const isOpen = ({ scene }) => scene.phase === "answer" || scene.phase === "partner";
/** @param {Catan.Position} position */
export const canOffer = (position) =>
  (isMany(position) || isEntered(position)) &&
  position.moves.length > 0 &&
  ((position.scene.phase === "main" && !position.is_scratch) || isOpen(position));

/**
 * Against nexus the terms go out as an offer. When the person moves for everyone, they are a trade
 * that was agreed, with a partner. `give` and `take` are as the seat to move sees them.
 * @param {Catan.Shell} shell @param {Partial<Catan.Terms>} terms
 */
export function offerDialog(shell, { give = NONE, take = NONE, partner } = {}) {
  const { position } = shell;
  const { scene, actor, names, node, engine, muted } = position;
  const hints = position.hints && isMany(position); // the net for two knows no trading
  const isCounter = actor !== scene.turn;
  const isAgreed = engine === null && !isOpen(position);
  const others = [...names.keys()].filter((seat) => seat !== actor);
  const viewer = position.seat ?? actor;
  const terms = {
    give: [...give],
    take: [...take],
    partner: isCounter ? scene.turn : (partner ?? (others.includes(viewer) ? viewer : others[0])),
  };
  const [rows, verdict, ideas] = [
    html("div", { class: "terms" }),
    html("p", { class: "verdict-line", role: "status" }),
    html("div", { class: "ideas" }),
  ];
  let asking = new AbortController();

  function draw() {
    const sellers = isAgreed || isCounter ? [terms.partner] : others;
    /** @param {number[]} seats @param {number} i */
    const most = (seats, i) =>
      Math.max(...seats.map((seat) => (scene.seats[seat].count?.odds[i].length ?? scene.seats[seat].hand[i] + 1) - 1));
    /**
     * @param {string} label @param {"give" | "take"} side @param {"give" | "take"} opposite @param {number[]} seats
     */
    const row = (label, side, opposite, seats) =>
      cardCounter(label, terms[side], {
        most: (i) => most(seats, i),
        note: (i) => holders(position, seats, i),
        changed(i) {
          terms[opposite][i] = 0;
          draw();
        },
      });
    /** @param {string} word */
    const verb = (word) => (names[actor] === "You" ? `You ${word}` : `${names[actor]} ${word}s`);
    fill(
      rows,
      isAgreed &&
        isMany(position) &&
        choice(
          "With",
          "partner",
          others.map((seat) => [seat, [dot(seat), names[seat]]]),
          terms.partner,
        ),
      row(verb("give"), "give", "take", [actor]),
      row(verb("get"), "take", "give", sellers),
    );
    fill(find(element, ".problem"));
    judge();
  }

  /** "Should I take this trade?" An offer to all has no partner to judge it by. */
  function judge() {
    asking.abort();
    asking = new AbortController();
    const isParty = (isAgreed || isCounter) && [actor, terms.partner].includes(viewer);
    fill(verdict);
    if (!hints || !isParty || !sum(terms.give) || !sum(terms.take)) return;
    showVerdict(shell, verdict, viewer === actor ? terms : turned(terms, actor), asking.signal);
  }

  async function submit() {
    const { partner: value, ...cards } = terms;
    /** @type {Catan.Move} */
    const move = isAgreed
      ? { kind: "player_trade", value: isMany(position) ? value : undefined, ...cards }
      : { kind: "offer", seat: actor, ...cards };
    const replaces = isOpen(position) && !isCounter;
    const reason =
      !sum(terms.give) || !sum(terms.take)
        ? "click at least one card on each side"
        : !replaces && (await shell.ask("why_not", move));
    if (reason) return fill(find(element, ".problem"), `${capital(reason)}.`);
    shell.send({ type: "play", node, moves: replaces ? [WITHDRAW, move] : [move] });
    element.close();
  }

  rows.onchange = (event) => {
    terms.partner = Number(fieldOf(event).value);
    draw();
  };
  const mute = engine !== null && toggle("Mute their offers", null, muted);
  if (mute) mute.onchange = (event) => shell.configure({ muted: fieldOf(event).checked });
  const [title, verb] = isAgreed
    ? ["Trade between players", "Trade"]
    : isCounter
      ? [`Counter-offer to ${names[scene.turn]}`, "Counter"]
      : ["Offer a trade", "Offer"];
  /** @type {HTMLDialogElement} */
  const element = dialog(title, [rows, verdict, ideas, mute], { kind: "offer", submit: [verb, submit] });
  draw();
  if (hints)
    suggest(shell, ideas, (idea) => {
      Object.assign(terms, structuredClone(idea));
      draw();
    });
}

/** @param {Pick<Catan.Terms, "give" | "take">} terms @param {number} partner */
const turned = ({ give, take }, partner) => ({ give: take, take: give, partner });

/** @param {Catan.Shell} shell @param {HTMLElement} box @param {Catan.Terms} terms @param {AbortSignal} [signal] */
const showVerdict = (shell, box, terms, signal) =>
  shell.ask("judge_trade", terms, { signal }).then(
    ({ accept, words }) => fill(box, html("span", { class: accept ? "yes" : "no" }, words)),
    (error) => fill(box, `${capital(messageOf(error))}.`),
  );

/**
 * Who of `seats` has a resource: how many surely, and a question mark if there may be more.
 * @param {Catan.Position} position @param {number[]} seats @param {number} i
 */
function holders({ scene }, seats, i) {
  return seats.map((seat) => {
    const [least, more] = [scene.seats[seat].hand[i], Boolean(scene.seats[seat].count?.more[i])];
    return (least > 0 || more) && html("span", {}, dot(seat), least || "", more && (least ? "+" : "?"));
  });
}

/**
 * "What should I offer, and to whom?" `use` gets the terms as the seat to move sees them.
 * @param {Catan.Shell} shell @param {HTMLElement} box @param {(terms: Catan.Terms) => void} use
 */
async function suggest(shell, box, use) {
  const { position } = shell;
  const viewer = position.seat ?? position.actor;
  const found = await shell.ask("offers", null).catch(() => []);
  /** @param {Catan.Suggestion} suggestion */
  const row = ({ partner, give, take, gain, odds, words }) =>
    button(
      [
        chips(give),
        "for",
        chips(take),
        html("span", { class: "to" }, dot(partner), position.names[partner]),
        html("b", {}, `+${percent(gain, 1)}`),
        html("small", {}, `${percent(odds)} yes`),
      ],
      () => use(viewer === position.actor ? { give, take, partner } : turned({ give, take }, viewer)),
      { class: "idea", title: words, "aria-label": words, disabled: !canOffer(position) },
    );
  fill(
    box,
    found.length
      ? [html("h2", {}, "Worth offering"), found.map(row)]
      : html("small", {}, "No offer of up to three cards is worth making."),
  );
}

/**
 * For the advice: the offers that the person could make now, or an offer that they need not wait to answer.
 * @param {Catan.Shell} shell
 */
export function offerAdvice(shell) {
  const { position } = shell;
  const { scene, seat, actor } = position;
  if (scene.phase === "answer" && position.engine === null && ![null, actor, scene.turn].includes(seat)) {
    const [verdict, [take, give]] = [html("p", { class: "verdict-line" }), openOffer(scene)];
    showVerdict(shell, verdict, { give, take, partner: scene.turn });
    return verdict;
  }
  const mayTrade = position.engine === null || actor === seat;
  if (!isMany(position) || scene.phase !== "main" || !mayTrade) return null;
  const box = html("div", { class: "ideas" });
  suggest(shell, box, (terms) => offerDialog(shell, terms));
  return box;
}

/**
 * The open offer and each seat's answer.
 * @param {Catan.Shell} shell
 */
export function drawOffer(shell) {
  const { position } = shell;
  const { scene, names, moves } = position;
  byId("offer").hidden = !isOpen(position);
  if (!isOpen(position)) return;
  const [give, take] = openOffer(scene);
  /** @param {number} seat */
  const answer = (seat) => {
    const { offer, declined } = scene.seats[seat];
    const agrees = offer && `${offer}` === `${[take, give]}`;
    const says = declined ? "✕ No" : agrees ? "✓ Yes" : offer ? [chips(offer[0]), "for", chips(offer[1])] : "…";
    const content = [html("span", {}, dot(seat), names[seat]), html("b", {}, says)];
    const deal = moves.find(({ move }) => move.kind === "player_trade" && move.value === seat);
    const attributes = { class: `answer seat${seat} ${declined ? "declined" : ""}` };
    return deal
      ? button(content, () => shell.play(deal.move), {
          ...attributes,
          title: capital(deal.words),
          "aria-label": capital(deal.words),
          "data-key": `partner${seat}`,
          "data-kind": `player_trade${seat}`,
        })
      : html("div", attributes, content);
  };
  fill(
    byId("offer"),
    html(
      "p",
      {},
      html("b", {}, dot(scene.turn), names[scene.turn] === "You" ? "You offer" : `${names[scene.turn]} offers`),
      chips(give),
      "for",
      chips(take),
    ),
    html("div", { class: "answers" }, [...names.keys()].filter((seat) => seat !== scene.turn).map(answer)),
  );
}

/** @param {Catan.Position} position */
export function offerPrompt(position) {
  const { scene, moves } = position;
  if (scene.phase === "partner") return moves.length > 1 ? "Click the player to trade with" : "Nobody wants it";
  const [give, take] = openOffer(scene);
  return `Give ${called(position, scene.turn)} ${spell(take)} for ${spell(give)}?`;
}

/**
 * The buttons while an offer is open. `action` makes the one for a kind of move.
 * @param {Catan.Shell} shell @param {Catan.Action} action
 */
export function offerActions(shell, action) {
  const { scene, actor, engine } = shell.position;
  const [give, take] = openOffer(scene);
  if (actor === scene.turn)
    return [
      button("Change the offer", () => offerDialog(shell, { give, take })),
      action("withdraw", "Withdraw", { class: "primary", title: "D" }),
    ];
  return [
    engine !== null &&
      button("Mute", () => shell.configure({ muted: true }), { title: "Decline this and all later offers" }),
    button("Counter", () => offerDialog(shell, { give: take, take: give }), { title: "P" }),
    action("decline", "Decline", { class: "primary", title: "D" }),
    action("accept", "Accept", { class: "primary", title: "Y" }),
  ];
}
