// The Web Worker that is to the page what the server is on a computer.

import { loadPython } from "./python.js";

/** A further worker, for slow work. It is stopped by ending it. */
function startHelper() {
  const worker = new Worker(new URL("helper.js", import.meta.url), { type: "module" });
  return {
    /** @param {Uint8Array} request @param {(done: number, total: number) => void} progress */
    ask: (request, progress) =>
      new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => (data.reply ? resolve(data.reply) : progress(data.done, data.total));
        worker.onerror = (event) => {
          event.preventDefault();
          reject(new Error(event.message || "a helper did not start"));
        };
        worker.postMessage(request);
      }),
    close() {
      worker.onmessage = null;
      worker.terminate();
    },
  };
}

/** @param {Site.Reply} reply */
const post = (reply) => postMessage(reply);
let host = loadPython()
  .then((python) => python.pyimport("entry"))
  .then((entry) => entry.start(navigator.hardwareConcurrency || 1, post, startHelper));

// Letters are handled one at a time, and wait here until Python has started.
self.onmessage = ({ data }) => {
  host = host.then(async (engine) => {
    await engine.receive(data);
    return engine;
  });
};
