// Under the island: the last round in brief, with what each roll paid to whom.

import { byId, dot, fill, html } from "/shell/dom.js";

/** @param {Catan.Position} position */
export function drawRecap({ scene, names, own, engine }) {
  /** @param {number} seat */
  const name = (seat) => (names[seat] === "You" ? "you" : names[seat]);
  /** @param {[number | null, string]} pair */
  const effect = ([seat, words]) =>
    seat === null ? words : html("b", { class: `seat${seat}` }, `${name(seat)} ${words}`);
  // A phone has no room for a whole round of what everyone got.
  const isCramped =
    scene.recap.length > 2 && own !== null && matchMedia("(max-width: 660px), (max-height: 500px)").matches;
  /** @param {Catan.RecapMove} move */
  function told({ words, effects, is_theft }) {
    const shown = effects.filter(([seat, what]) => !isCramped || seat === own || /^(took|discarded)/.test(what));
    return [
      is_theft ? html("span", { class: "theft" }, words) : words,
      shown.length > 0 && [" (", joined(shown.map(effect), "; "), ")"],
    ];
  }
  const lines = scene.recap.map(({ seat, moves }) => {
    // Players know what they built themselves, so that room goes to the opponent's turn.
    const news = moves.filter(({ is_news, effects }) => engine === null || seat !== own || effects.length || is_news);
    return news.length > 0 && html("p", {}, dot(seat), names[seat], " ", joined(news.map(told), ", "));
  });
  const recap = byId("recap");
  fill(recap, html("div", {}, lines));
  recap.scrollTop = 0;
}

/** @param {Board.Content[]} parts @param {string} between */
const joined = (parts, between) => parts.map((part, i) => [i > 0 && between, part]);
