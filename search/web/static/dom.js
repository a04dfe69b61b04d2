// Building the page. Strings become text nodes, so a name from a file is never read as markup.

export const byId = (id) => document.getElementById(id);

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export const html = (tag, attributes, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace an element's content. The keyboard's focus stays on whatever has the same data-key. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...present(children));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** The attributes that make a shape on the board act as a button. */
export function pressable(label, act) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    event.stopPropagation();
    act();
  };
  return { role: "button", tabindex: 0, "aria-label": label, "data-key": label, onclick: act, onkeydown };
}

export const button = (label, onclick, attributes) =>
  html("button", { type: "button", "data-key": typeof label === "string" && label, onclick, ...attributes }, label);

export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const keyOf = (value) => JSON.stringify(value);
/** A chance is seat 0's, or with more than two seats a list by seat. */
export const forSeat = (chance, seat) => (Array.isArray(chance) ? chance[seat] : seat ? 1 - chance : chance);
export const highest = (figures) => figures.indexOf(Math.max(...figures));
export const dot = (seat) => html("i", { class: `dot seat${seat}` });
export const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;

/** Within `element`, give the seats the game's colours for these names, and shapes if they are many. */
export function paint(element, game, names) {
  element.classList.toggle("many", names.length > 2);
  for (const [seat, colour] of game.colours?.(names).entries() ?? []) element.style.setProperty(`--seat${seat}`, colour);
  return element;
}

export const stylesheet = (href) =>
  new Promise((done) => document.head.append(html("link", { rel: "stylesheet", href, onload: done, onerror: done })));

// A notice gives way to the next click.
addEventListener("click", (event) => event.detail === 1 && fill(byId("notices")), { capture: true });

/** `action` is [label, act], for a button in the notice. */
export function notify(message, kind = "note", action = null) {
  const notice = html("p", { class: `notice ${kind}` }, capital(message), action && button(...action));
  // An open dialog covers the page, so it shows the notice itself.
  const inDialog = document.querySelector("dialog[open] .problem");
  if (inDialog) return fill(inDialog, capital(message));
  fill(byId("notices"), notice);
  setTimeout(() => notice.remove(), kind === "error" ? 15000 : 6000);
}
