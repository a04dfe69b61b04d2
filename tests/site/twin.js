// Runs before the site's page. It borrows an engine, and keeps the storage the same as the user's folder.

function call(method, body) {
  const request = new XMLHttpRequest();
  request.open(method, "/user", false);
  request.send(JSON.stringify(body));
  return request.responseText;
}

if (location.protocol === "http:") {
  delete Navigator.prototype.serviceWorker; // each test would fill a cache of its own
  navigator.storage.persist = navigator.storage.persisted = async () => true;

  const reported = new Map();
  window.Worker = class {
    #door = new BroadcastChannel(loan.name);
    #visit = crypto.randomUUID();
    constructor() {
      this.#door.onmessage = ({ data }) => data.visit === this.#visit && this.onmessage({ data: data.reply });
      this.#door.postMessage({ visit: this.#visit, settings: loan.settings });
    }
    postMessage(letter) {
      // A test may damage a cache between two looks at My games.
      if (`${letter.command}`.includes('"topic":"games"')) {
        const caches = JSON.parse(call("GET")).filter(({ name, text }) => name.startsWith("cache/") && text !== reported.get(name));
        const files = caches.map(({ name, text, time }) => ({ name, data: new TextEncoder().encode(text), time, revision: "" }));
        this.postMessage({ files });
      }
      this.#door.postMessage({ visit: this.#visit, letter });
    }
  };

  const { put, delete: remove } = IDBObjectStore.prototype;
  const report = (name, text) => reported.set(name, text) && call("POST", { name, text });
  IDBObjectStore.prototype.put = function (file) {
    report(file.name, new TextDecoder().decode(file.data));
    return put.call(this, file);
  };
  IDBObjectStore.prototype.delete = function (name) {
    report(name);
    return remove.call(this, name);
  };

  const onDisk = JSON.parse(call("GET"));
  const opening = indexedDB.open("catan-nexus", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "name" });
  opening.onsuccess = () => {
    opening.result.onversionchange = () => opening.result.close();
    const files = opening.result.transaction("files", "readwrite").objectStore("files");
    for (const { name, text, time } of onDisk) {
      const stored = files.get(name);
      stored.onsuccess = () => {
        if (stored.result && new TextDecoder().decode(stored.result.data) === text) return;
        put.call(files, { name, data: new TextEncoder().encode(text), time, revision: `${time}` });
      };
    }
  };
}
