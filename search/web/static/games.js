// My games: everything that was played, to resume, review or delete.

import { dialog } from "./dialogs.js";
import { button, capital, dot, fill, html, messageOf, notify, paint } from "./dom.js";

const [FIRST_PAGE, LARGEST_PAGE] = [12, 400]; // games; one that was never listed is slow to read
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
/** @param {string} date */
const when = (date) => (Number.isNaN(Date.parse(date)) ? "" : WHEN.format(new Date(date)));

/** @param {Board.Shell} shell */
export async function gamesDialog(shell) {
  const extras = html("div");
  const list = html("ol", { class: "games" }, html("li", { class: "empty" }, "Reading your games…"));
  const closed = new AbortController();
  dialog("My games", [list, extras], { kind: "roomy" }).addEventListener("close", () => closed.abort());
  /** @type {string[]} */
  let keys = [];

  function summarise() {
    if (!keys.length)
      fill(list, html("li", { class: "empty" }, "No games yet. Each game is stored here as you play it."));
    fill(extras, shell.game.extras?.("games", keys));
  }

  async function load() {
    try {
      const all = (keys = await shell.ask("games", null));
      if (!all.length) summarise();
      for (
        let start = 0, size = FIRST_PAGE;
        start < all.length && !closed.signal.aborted;
        start += size, size = Math.min(2 * size, LARGEST_PAGE)
      ) {
        const entries = await shell.ask("entries", all.slice(start, start + size), { signal: closed.signal });
        if (!start) fill(list);
        list.append(...entries.map(row));
        if (!start) summarise();
      }
    } catch (error) {
      notify(messageOf(error), "error");
    }
  }

  /** @param {Board.Entry} entry */
  function row({ key, date, names, level, result, is_over }) {
    const choices = html("div", { class: "choices" });
    /** @returns {void} */
    const offer = () =>
      fill(
        choices,
        names.length > 0 &&
          button(is_over ? "Review" : "Resume", () => shell.send({ type: "resume", key }), {
            class: !is_over && "primary",
          }),
        button("Delete", confirm),
      );
    // Keep takes the place of Delete, so a double click deletes nothing.
    const confirm = () =>
      fill(
        choices,
        button("Delete for good", remove, { class: "danger" }),
        button("Keep", offer, { "data-key": "Delete" }),
      );
    /** @param {MouseEvent} event */
    const remove = (event) => {
      if (event.detail > 1) return;
      shell.send({ type: "delete", key });
      keys = keys.filter((other) => other !== key);
      item.remove();
      summarise();
    };
    offer();
    const players = names.length ? names.map((name, seat) => html("span", {}, dot(seat), name)) : "A damaged file";
    const facts = [when(date), level && capital(level), key === shell.position?.key && "on the board now"].filter(
      Boolean,
    );
    const item = html(
      "li",
      {},
      html(
        "div",
        {},
        paint(html("b", { class: "players" }, players), shell.game, names),
        html("small", {}, facts.join(" · ")),
      ),
      html("p", {}, result),
      choices,
    );
    return item;
  }

  await load();
}
