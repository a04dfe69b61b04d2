// Keeping the whole site in the browser, and changing over to a newer one.

import { notify } from "/shell/dom.js";

/** Settles once `worker` is in this state, or has failed. @param {ServiceWorker} worker @param {string} state */
const reaches = (worker, state) =>
  new Promise((resolve) => {
    const check = () => [state, "redundant"].includes(worker.state) && resolve(worker.state === state);
    worker.addEventListener("statechange", check);
    check();
  });

/** @param {ServiceWorkerRegistration} registration */
async function offerUpdate({ installing, waiting }) {
  const newer = installing ?? waiting;
  if (newer && (await reaches(newer, "installed")))
    notify("A new version is ready. Your games stay.", "note", ["Update", () => newer.postMessage("take over")]);
}

/**
 * On a first visit this settles when all is downloaded. Where that cannot be kept, the site runs from the network.
 * @param {(share: number) => void} onProgress
 */
export async function keepOffline(onProgress) {
  const workers = navigator.serviceWorker; // there is none without HTTPS
  if (!workers) return;
  const registering = workers.register("service-worker.js").catch(() => null);
  if (!workers.controller) {
    workers.onmessage = ({ data }) => onProgress(data);
    const first = await registering;
    const worker = first?.active ?? first?.waiting ?? first?.installing;
    if (worker) await reaches(worker, "activated");
  }
  // The old version's files are gone once a new one takes over, so every tab starts again.
  const current = workers.controller;
  workers.oncontrollerchange = () => current && workers.controller !== current && location.reload();
  registering.then((registration) => {
    if (!registration) return;
    registration.onupdatefound = () => offerUpdate(registration);
    offerUpdate(registration);
  });
}
