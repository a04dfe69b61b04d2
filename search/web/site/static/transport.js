// The site's way to the board: a Web Worker in place of the server. It stands in for shell/transport.js.

import { button, byId, download, fill, html, located, notify } from "/shell/dom.js";
import { askToPersist, keepingPanel } from "./keeping.js";
import { keepOffline } from "./offline.js";
import { Store } from "./store.js";

const RETRY = 2000; // milliseconds between attempts to store what could not be stored
const DOWNLOAD = 0.9; // of the progress bar; the rest is for starting
const LOCK = "nexus-game ";

/** @param {HTMLElement} bar */
async function showSplash(bar) {
  const [script, response] = await Promise.all([import(located("/game/splash.js")), fetch("splash.json")]);
  const picture = await script.draw(await response.json());
  if (bar.isConnected) byId("idle").prepend(picture);
}

/** The games that other tabs have on their boards. */
async function takenGames() {
  const { held = [] } = (await navigator.locks?.query().catch(() => null)) ?? {};
  return held.flatMap(({ name }) => (name?.startsWith(LOCK) ? name.slice(LOCK.length) : []));
}

/** @implements {Board.Transport} */
export class Transport {
  isOpen = true;
  isLocal = false;
  linkBase = new URL("./", location.href).href;
  /** @type {Worker | null} */
  #engine = null;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #store = new Store(
    (files) => this.#post({ files }),
    (work) => this.#engine && this.#later(work),
  );
  /** @type {Board.Position | null} */
  #position = null;
  #release = () => {};
  #failure = "";
  #limit = 0;
  #receive;

  /** @param {Record<string, string>} place @param {(message: Board.Message) => void} receive @param {() => void} lost */
  constructor(place, receive, lost) {
    this.#receive = receive;
    /** @param {unknown} cause */
    const fail = (cause) => {
      [this.isOpen, this.#failure] = [false, `${cause}`.trim().split("\n").at(-1) ?? ""];
      this.#engine?.terminate();
      lost();
    };
    this.#start(place, fail).catch(fail);
    setInterval(() => this.#store.isBehind && this.#later(() => this.#take({ changes: [] })), RETRY);
    addEventListener("beforeunload", (event) => this.#store.problem && this.#store.isBehind && event.preventDefault());
  }

  /** @param {string | ArrayBuffer} data */
  send(data) {
    this.#post({ command: typeof data === "string" ? data : new Uint8Array(data) });
  }

  /** @param {Board.Content} comfort */
  farewell(comfort) {
    return [
      html("p", {}, "Nexus has stopped. ", comfort),
      html("p", {}, `It needs a recent browser, and a network until it has loaded once. (${this.#failure})`),
      html(
        "p",
        {},
        button("Start again", () => location.reload(), { class: "primary" }),
      ),
    ];
  }

  extras() {
    return keepingPanel((letter) => this.#post(letter), this.#limit);
  }

  /** @param {Record<string, string>} place @param {(cause: unknown) => void} fail */
  async #start(place, fail) {
    const bar = html("progress", { "aria-label": "Loading" });
    fill(byId("idle"), html("label", { class: "loading" }, "Loading nexus…", bar));
    const splash = showSplash(bar);
    if (!navigator.serviceWorker?.controller) await splash; // before the large files fill the line
    await keepOffline((share) => (bar.value = DOWNLOAD * share));
    this.#engine = new Worker(new URL("engine.js", import.meta.url), { type: "module" });
    this.#engine.onerror = (event) => fail(event.message || "its files did not load");
    this.#engine.onmessage = ({ data }) => this.#later(() => this.#take(data));
    import(located("/game/view.js")).catch(fail); // while Python starts
    this.#later(async () => {
      await this.#store.read();
      this.#post({ place, taken: await takenGames() });
    });
  }

  /** @param {Site.Letter} letter */
  #post(letter) {
    this.#engine?.postMessage(letter);
  }

  /** @param {() => Promise<unknown>} work */
  #later(work) {
    this.#queue = this.#queue.then(work).catch(reportError);
  }

  /** A position is shown only once it is stored, or together with the reason why it is not. @param {Site.Reply} reply */
  async #take({ changes, message, exported, imported }) {
    const before = this.#unstored;
    if (changes.length || !message) await this.#store.write(changes);
    /** @type {Board.Message | undefined} */
    const news = message && JSON.parse(message);
    if (news?.type === "hello") this.#limit = news.largest_file;
    if (news?.type === "position") this.#show(news);
    else if (news) this.#receive(news);
    if (news?.type !== "position" && this.#position && before !== this.#unstored) this.#show(this.#position);
    if (exported) download({ name: `nexus-games-${new Date().toISOString().slice(0, 10)}.zip`, text: exported });
    if (imported) {
      byId("games").click();
      notify(this.#unstored ? `The games are not stored. ${this.#unstored}` : imported);
    }
  }

  get #unstored() {
    return this.#store.isBehind ? this.#store.problem : "";
  }

  /** @param {Board.Position} position */
  #show(position) {
    if (position.key !== (this.#position?.key ?? null)) this.#hold(position.key);
    this.#position = position;
    this.#receive({ ...position, unsaved: position.unsaved || this.#unstored });
    if (position.key && !this.#unstored) askToPersist();
  }

  /** Tell tabs that open later to leave this game alone. @param {string | null} key */
  #hold(key) {
    this.#release();
    const released = new Promise((resolve) => (this.#release = () => resolve(null)));
    if (key) navigator.locks?.request(LOCK + key, { mode: "shared" }, () => released).catch(() => {});
  }
}
