// The talk with the board: questions that wait for an answer, and what is left when it ends.

import { closeDialogs } from "./dialogs.js";
import { byId, download, fill, find } from "./dom.js";
import { Transport } from "./transport.js";

const REMEMBERED = ["session", "game"]; // by these a reload finds its game, even after a restart

/** @typedef {Omit<Board.Handlers, "backup" | "progress" | "answer">} Handlers */

/** @param {string} name @param {string | null} value */
export const remember = (name, value) => sessionStorage.setItem(`nexus-${name}`, value ?? "");

export class Connection {
  /** @type {Board.Transport} */
  transport;
  /** @type {Map<number, Board.Asking & {resolve: (value: unknown) => void, reject: (error: Error) => void}>} */
  #questions = new Map();
  #asked = 0;
  /** @type {Board.Download | null} */
  #backup = null;
  #isStored = false;

  /** @param {Handlers} handlers */
  constructor(handlers) {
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
    /** @param {Board.Message} message */
    const receive = (message) => {
      if (message.type === "position") this.#isStored = message.key !== null && !message.unsaved;
      queue = queue.then(() => all[message.type](/** @type {never} */ (message))).catch(reportError);
    };
    const place = Object.fromEntries(REMEMBERED.map((name) => [name, sessionStorage.getItem(`nexus-${name}`) ?? ""]));
    this.transport = new Transport(place, receive, () => this.#lost());
    addEventListener("pageshow", (event) => event.persisted && location.reload());
  }

  /** @param {Board.Command} command */
  send(command) {
    this.transport.send(JSON.stringify(command));
  }

  /** @param {ArrayBuffer | Uint8Array<ArrayBuffer>} bytes */
  sendFile(bytes) {
    this.transport.send(bytes instanceof ArrayBuffer ? bytes : bytes.slice().buffer);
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
    if (this.transport.isOpen) this.send({ type: "save" });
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
    fill(byId("idle"), this.transport.farewell(this.#isStored && "Your game is safe in My games."));
  }
}
