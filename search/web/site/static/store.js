// The lasting copy of the user's files, in IndexedDB. Every tab of the site shares it.

import { messageOf } from "/shell/dom.js";

const NAME = "catan-nexus";
const FULL = "The browser's storage is full. Free some space, or export and delete old games under My games.";

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Store {
  /** Why some changes are not stored yet. */
  problem = "";
  /** @type {IDBDatabase | null} */
  #database = null;
  /** @type {Map<string, Site.File>} */
  #waiting = new Map();
  /** @type {Map<string, string>} */
  #given = new Map(); // the revision of each file that the engine has
  #tabs = new BroadcastChannel(NAME);
  #give;

  /**
   * `give` hands files to the engine. No two of the methods may run at once, so `queue` gets those that start here.
   * @param {(files: Site.File[]) => void} give @param {(work: () => Promise<unknown>) => void} queue
   */
  constructor(give, queue) {
    this.#give = give;
    this.#tabs.onmessage = ({ data }) => queue(() => this.read(data));
  }

  /** Give the engine these files, or all, where it lacks their latest revision. @param {string[]} [names] */
  async read(names) {
    /** @type {Site.File[]} */
    let found;
    try {
      const files = (await this.#open()).transaction("files").objectStore("files");
      /** @param {string} name */
      const one = async (name) => (await resultOf(files.get(name))) ?? { name, time: 0, revision: "", base: "" };
      found = await (names ? Promise.all(names.map(one)) : resultOf(files.getAll()));
    } catch (error) {
      return this.#fail(error);
    }
    const news = found.filter(({ name, revision }) => revision !== (this.#given.get(name) ?? ""));
    for (const { name, revision } of news) this.#given.set(name, revision);
    this.#give(news);
  }

  /** Store these changes, and any earlier ones that could not be. @param {Site.File[]} changes */
  async write(changes) {
    for (const file of changes) {
      this.#waiting.set(file.name, { ...file, base: this.#waiting.get(file.name)?.base ?? file.base });
      this.#given.set(file.name, file.revision);
    }
    try {
      const names = this.#waiting.size ? await this.#commit([...this.#waiting.values()]) : [];
      const wasClash = names.length > this.#waiting.size;
      this.#waiting.clear();
      this.problem = "";
      if (names.length) this.#tabs.postMessage(names);
      if (wasClash) await this.read(names);
    } catch (error) {
      this.#fail(error);
    }
  }

  get isBehind() {
    return this.#waiting.size > 0;
  }

  /** All or nothing. A game that another tab has changed meanwhile is kept, and ours becomes a copy. @param {Site.File[]} changes */
  async #commit(changes) {
    const transaction = (await this.#open()).transaction("files", "readwrite", { durability: "strict" });
    const [files, names] = [transaction.objectStore("files"), changes.map(({ name }) => name)];
    for (const file of changes) {
      const stored = files.get(file.name);
      stored.onsuccess = () => {
        const clashes = stored.result && stored.result.revision !== file.base && !file.name.startsWith("cache/");
        if (!file.data) return files.delete(file.name);
        if (clashes) names.push(file.name.replace(/(\.\w+)?$/, `_${file.revision.slice(0, 6)}$1`));
        return files.put(clashes ? { ...file, name: names.at(-1) } : file);
      };
    }
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return names;
  }

  async #open() {
    if (this.#database) return this.#database;
    const request = indexedDB.open(NAME, 1);
    request.onupgradeneeded = () => request.result.createObjectStore("files", { keyPath: "name" });
    const database = await resultOf(request);
    database.onversionchange = () => database.close();
    return (this.#database = database);
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#database?.close(); // a phone may cut a tab off from its storage, so the next try starts afresh
    this.#database = null;
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    this.problem = isFull ? FULL : `The browser does not let this site store anything (${messageOf(error)}).`;
  }
}
