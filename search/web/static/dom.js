// Building the page. Strings become text nodes, so a name from a file is never read as markup.

/**
 * A value that the page's own structure guarantees.
 * @type {<T>(value: T | null | undefined) => T}
 */
export function sure(value) {
  if (value === null || value === undefined) throw new Error("a part of the page is missing");
  return value;
}

/** @param {string} id */
export const byId = (id) => sure(document.getElementById(id));

/** @type {(within: ParentNode, selector: string) => HTMLElement} */
export const find = (within, selector) => sure(within.querySelector(selector));

/** @param {Event} event */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/**
 * The field that has changed.
 * @param {Event} event
 */
export const fieldOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/**
 * @type {<E extends HTMLElement | SVGElement>(element: E, attributes: Board.Attributes, children: Board.Content) => E}
 */
function build(element, { style = {}, ...attributes }, children) {
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, `${value}`);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else element.setAttribute(name, value === true ? "" : `${value}`);
  }
  element.append(...present(children));
  return element;
}

/** @type {(content: Board.Content) => Array<Node | string>} */
function present(content) {
  if (Array.isArray(content)) return content.flatMap(present);
  if (typeof content === "number") return [`${content}`];
  return content ? [content] : [];
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Board.Attributes} attributes @param {Board.Content[]} children
 */
export const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag @param {Board.Attributes} attributes @param {Board.Content[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Replace an element's content. The keyboard's focus stays on whatever has the same data-key.
 * @param {Element} element @param {Board.Content[]} children
 */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  element.replaceChildren(...present(children));
  if (key) focus(element.querySelector(`[data-key="${CSS.escape(key)}"]`));
}

/** @param {Node | null} node */
export function focus(node) {
  if (node instanceof HTMLElement || node instanceof SVGElement) node.focus({ preventScroll: true });
}

/**
 * The attributes that make a shape on the board act as a button.
 * @param {string} label @param {() => unknown} act
 */
export function pressable(label, act) {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    event.stopPropagation();
    act();
  };
  return { role: "button", tabindex: 0, "aria-label": label, "data-key": label, onclick: act, onkeydown };
}

/**
 * @param {Board.Content} label @param {(event: MouseEvent) => unknown} onclick
 * @param {Board.Attributes} [attributes]
 */
export const button = (label, onclick, attributes) =>
  html("button", { type: "button", "data-key": typeof label === "string" && label, onclick, ...attributes }, label);

/** @param {number} share */
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @param {unknown} value */
export const keyOf = (value) => JSON.stringify(value);
/** @param {number[]} figures */
export const highest = (figures) => figures.indexOf(Math.max(...figures));
/** @param {number} seat */
export const dot = (seat) => html("i", { class: `dot seat${seat}` });
export const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;
/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : `${error}`);

/**
 * Within `element`, give the seats the game's colours for these names.
 * @param {HTMLElement} element @param {Board.Script} game @param {string[]} names
 */
export function paint(element, game, names) {
  for (const [seat, colour] of game.colours?.(names).entries() ?? [])
    element.style.setProperty(`--seat${seat}`, colour);
  return element;
}

/**
 * The address of a `path` such as /game/art.svg. The static site may lie in any folder of its host.
 * @param {string} path
 */
export const located = (path) => (path.startsWith("/") ? new URL(`..${path}`, import.meta.url).href : path);

/** @param {string} path */
export const stylesheet = (path) =>
  new Promise((done) =>
    document.head.append(html("link", { rel: "stylesheet", href: located(path), onload: done, onerror: done })),
  );

/** @param {{name: string, text: BlobPart}} file */
export function download({ name, text }) {
  const link = html("a", { href: URL.createObjectURL(new Blob([text])), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// A notice gives way to the next click.
addEventListener("click", (event) => event.detail === 1 && fill(byId("notices")), { capture: true });

/** @param {string} message @param {[label: string, act: () => unknown]} [action] for a button in the notice */
export function notify(message, kind = "note", action) {
  const notice = html("p", { class: `notice ${kind}` }, capital(message), action && button(...action));
  // An open dialog covers the page, so it shows the notice itself.
  const inDialog = document.querySelector("dialog[open] .problem");
  if (inDialog) return fill(inDialog, capital(message));
  fill(byId("notices"), notice);
  setTimeout(() => notice.remove(), kind === "error" ? 15000 : 6000);
}
