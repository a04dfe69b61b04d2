// The moves of the current line, turn by turn, with the variations that branch from it.

import { slipButtons } from "./detour.js";
import { button, byId, capital, dot, fill, find, highest, html, keyOf, notify, percent } from "./dom.js";

const NOTABLE_LUCK = 0.03;
/** @param {Board.Step} step */
const isListed = ({ routine, mistake, others }) => !routine || mistake || others;
let drawn = "";

/** @param {Board.Shell} shell */
export function drawHistory(shell) {
  const { history, node, names, detour, is_picked, can_correct } = shell.position;
  const list = byId("history");
  const content = keyOf([history.map(({ move, ...step }) => step), names]);
  if (content !== drawn) {
    drawn = content;
    const listed = history.filter(isListed);
    fill(
      list,
      listed.length
        ? turns(listed).map((steps) => drawTurn(shell, steps))
        : html("p", { class: "empty" }, "No moves yet."),
    );
  }
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const made = history.slice(0, history.findIndex((step) => step.node === node) + 1);
  const latest = made.findLast(isListed);
  list.querySelector(".slip")?.remove();
  if (!latest) return;
  const current = find(list, `[data-key="step${latest.node}"]`);
  current.setAttribute("aria-current", "step");
  if (can_correct && latest.node === node && (is_picked || detour)) current.after(slipButtons(shell));
  showCurrent(list);
  if (is_picked) list.querySelector(".slip")?.scrollIntoView({ block: "nearest" });
}

/**
 * Scroll this list alone: scrollIntoView would move a narrow page as well.
 * @param {HTMLElement} list
 */
export function showCurrent(list) {
  const current = list.querySelector("[aria-current]");
  if (!current) return;
  const [inner, outer] = [current.getBoundingClientRect(), list.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom)
    list.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
}

/** @param {Board.Step[]} history */
function turns(history) {
  /** @type {Board.Step[][]} */
  const groups = [];
  for (const step of history) {
    const last = groups.at(-1);
    if (last?.[0].turn === step.turn && last[0].seat === step.seat) last.push(step);
    else groups.push([step]);
  }
  return groups;
}

/** @param {Board.Shell} shell @param {Board.Step[]} steps */
function drawTurn(shell, steps) {
  const { seat, turn } = steps[0];
  const label = html("span", { class: "number", title: shell.position.names[seat] }, dot(seat), turn);
  return html(
    "div",
    { class: "turn" },
    label,
    html(
      "div",
      {},
      steps.map((step) => drawStep(shell, step)),
    ),
  );
}

/** @param {Board.Shell} shell @param {Board.Step} step */
function drawStep(shell, { node, words, mistake, luck = [], effects, others, actor }) {
  const { names } = shell.position;
  const told = effects?.map(([seat, what]) =>
    html("small", {}, seat === null ? capital(what) : [dot(seat), `${names[seat]} ${what}`]),
  );
  const lucky = highest(luck);
  const tag = mistake
    ? html("em", { class: `tag ${mistake.grade}` }, `${mistake.grade} −${percent(mistake.loss)}`)
    : luck[lucky] >= NOTABLE_LUCK &&
      html("em", { class: "tag", title: `Luck for ${names[lucky]}` }, dot(lucky), `luck +${percent(luck[lucky])}`);
  const pick = () => {
    const { position } = shell;
    if (node === position.node && !position.can_correct)
      notify("The board already shows the position after this move.");
    else shell.send({ type: "go", node, pick: true });
  };
  return [
    // The arrow keys reach every move; hundreds of tab stops would only be in the way.
    button([actor === undefined ? capital(words) : [dot(actor), `${names[actor]}: ${words}`], tag, told], pick, {
      class: "step",
      "data-key": `step${node}`,
      tabindex: -1,
    }),
    others?.map((other) => button(`or ${other.words}`, () => shell.go(other.node), { class: "step other" })),
  ];
}
