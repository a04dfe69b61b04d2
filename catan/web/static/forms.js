// The rules of a new game, and positions as text.

import { dialog, number, toggle } from "/shell/dialogs.js";
import { button, html, notify } from "/shell/dom.js";

/** @param {Omit<Catan.Rules, "seats">} rules */
export const ruleFields = (rules) =>
  html(
    "fieldset",
    { class: "rules" },
    html("legend", {}, "Rules"),
    number("Points to win", "points", rules.points, 3, 22),
    number("Cards safe from a 7", "discard_limit", rules.discard_limit, 1, 95),
    toggle("Friendly robber", "friendly_robber", rules.friendly_robber),
    toggle("Balanced dice", "balanced_dice", rules.balanced_dice),
  );

/** @param {Catan.Shell} shell @param {() => unknown} done */
export async function copyPosition(shell, done = () => notify("The position is on the clipboard.")) {
  try {
    await navigator.clipboard.writeText(shell.position.scene.text);
    done();
  } catch {
    notify("The browser would not copy it. Select the text under Position and copy that.", "error");
  }
}

/** @param {Catan.Shell} shell */
export function positionDialog(shell) {
  const field = html(
    "textarea",
    { rows: 6, required: true, spellcheck: "false", "aria-label": "The position as text" },
    shell.position.scene.text,
  );
  const copy = button("Copy this position", () => copyPosition(shell, () => (copy.textContent = "Copied")));
  dialog(
    "Position as text",
    [html("p", {}, "Share this text, or paste another here and open it. The terminal opens it too."), field, copy],
    { submit: ["Open", () => shell.open(new TextEncoder().encode(field.value), "the position")] },
  );
  field.select();
}
