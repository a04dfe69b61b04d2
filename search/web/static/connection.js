// The socket to the server, questions that wait for an answer, and what is left when it closes.

import { closeDialogs } from "./dialogs.js";
import { button, byId, fill, find, html } from "./dom.js";

const REMEMBERED = ["session", "game"]; // by these a reload finds its game, even after a restart

/** @typedef {Omit<Board.Handlers, "backup" | "progress" | "answer">} Handlers */

/** @param {string} name @param {string | null} value */
export const remember = (name, value) => sessionStorage.setItem(`nexus-${name}`, value ?? "");

/** @param {Board.Download} file */
export function download({ name, text }) {
  const link = html("a", { href: URL.createObjectURL(new Blob([text])), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

export class Connection {
  #socket;
  /** @type {Map<number, Board.Asking & {resolve: (value: unknown) => void, reject: (error: Error) => void}>} */
  #questions = new Map();
  #asked = 0;
  /** @type {Board.Download | null} */
  #backup = null;
  #isStored = false;

  /** @param {Handlers} handlers */
  constructor(handlers) {
    const query = new URLSearchParams(REMEMBERED.map((name) => [name, sessionStorage.getItem(`nexus-${name}`) ?? ""]));
    query.set("token", new URLSearchParams(location.search).get("token") ?? "");
    const socket = new WebSocket(`ws://${location.host}/socket?${query}`);
    this.#socket = socket;
    /** @type {Board.Handlers} */
    const all = {
      ...handlers,
      backup: ({ file }) => (this.#backup = file),
      progress: ({ id, progress }) => this.#questions.get(id)?.onProgress?.(progress),
      answer: (answer) => this.#settle(answer),
    };
    // Messages wait their turn, since the first one loads the game's script.
    /** @type {Promise<unknown>} */
    let queue = Promise.resolve();
    socket.onmessage = ({ data }) => {
      /** @type {Board.Message} */
      const message = JSON.parse(data);
      if (message.type === "position") this.#isStored = message.key !== null && !message.unsaved;
      queue = queue.then(() => all[message.type](/** @type {never} */ (message))).catch(reportError);
    };
    socket.onclose = () => this.#lost();
    addEventListener("pagehide", () => {
      socket.onclose = null;
      socket.close();
    });
    addEventListener("pageshow", (event) => event.persisted && location.reload());
  }

  /** @param {Board.Command} command */
  send(command) {
    this.#socket.send(JSON.stringify(command));
  }

  /** @param {BufferSource} bytes */
  sendFile(bytes) {
    this.#socket.send(bytes);
  }

  /**
   * A promise of a service's answer. If `signal` aborts, the work stops and it never settles.
   * @param {string} topic @param {unknown} details @param {Board.Asking} asking
   */
  ask(topic, details, { onProgress, signal } = {}) {
    const id = this.#asked++;
    this.send({ type: "ask", id, topic, details });
    signal?.addEventListener("abort", () => this.#questions.delete(id) && this.send({ type: "cancel", id }));
    return new Promise((resolve, reject) => this.#questions.set(id, { resolve, reject, onProgress }));
  }

  save() {
    if (this.#socket.readyState === WebSocket.OPEN) this.send({ type: "save" });
    else if (this.#backup) download(this.#backup);
  }

  /** @param {Board.Answer} answer */
  #settle({ id, value, problem }) {
    const question = this.#questions.get(id);
    this.#questions.delete(id);
    if (problem === undefined) question?.resolve(value);
    else question?.reject(new Error(problem));
  }

  #lost() {
    closeDialogs();
    document.body.classList.add("closed");
    find(document, "main").inert = true;
    for (const control of find(document, "header").querySelectorAll("button"))
      control.disabled = control.id !== "save" || !this.#backup;
    const advice = html("p", {}, "Start its command again to go on.");
    const retry = () =>
      fetch(location.href).then(
        () => location.reload(),
        () =>
          fill(advice, "It does not answer at this address. Start its command again, and use the page that it opens."),
      );
    fill(
      byId("idle"),
      html("p", {}, "The connection to the board was lost. ", this.#isStored && "Your game is safe in My games."),
      advice,
      html("p", {}, button("Reconnect", retry, { class: "primary" })),
    );
  }
}
