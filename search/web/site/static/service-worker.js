// Downloads one version of the whole site, and then serves it with or without a network.

/** The build fills these in. @type {{version: string, files: Record<string, [size: number, sha256: string]>}} */
const BUILD = { version: "", files: {} };

/** @type {any} */
const worker = self; // the types of a service worker clash with those of a page
const PREFIX = `nexus ${worker.registration.scope} `; // other sites may share the host
const CACHE = PREFIX + BUILD.version;

/** @param {Blob} content */
async function digestOf(content) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await content.arrayBuffer()));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** From an older version if it has not changed. @param {string} name @param {(bytes: number) => void} count */
async function obtain(name, count) {
  const digest = BUILD.files[name][1];
  const kept = await caches.match(name);
  if (kept?.headers.get("Digest") === digest) return kept;
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok || !response.body) throw new Error(`${name} gave the status ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, output) {
      count(chunk.length);
      output.enqueue(chunk);
    },
  });
  const content = await new Response(response.body.pipeThrough(counter)).blob();
  // A host in mid-update may mix two versions. Some hosts add to a page, so those are not checked.
  if (!name.endsWith(".html") && (await digestOf(content)) !== digest) throw new Error(`${name} is of another version`);
  const type = name.endsWith(".wasm") ? "application/wasm" : (response.headers.get("Content-Type") ?? "");
  return new Response(content, { headers: { "Content-Type": type, Digest: digest } });
}

async function install() {
  const pages = await worker.clients.matchAll({ includeUncontrolled: true });
  const total = Object.values(BUILD.files).reduce((sum, [size]) => sum + size, 0);
  let [done, told] = [0, 0];
  /** @param {number} bytes */
  function count(bytes) {
    done += bytes / total;
    if (done - told < 0.01) return;
    told = done;
    for (const page of pages) page.postMessage(done);
  }
  const cache = await caches.open(CACHE);
  await Promise.all(Object.keys(BUILD.files).map(async (name) => cache.put(name, await obtain(name, count))));
}

async function activate() {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {Request} request */
async function respond(request) {
  const address = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  return (await caches.match(address, { cacheName: CACHE })) ?? fetch(request);
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(install());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(activate());
worker.onfetch = (/** @type {any} */ event) => event.respondWith(respond(event.request));
worker.onmessage = () => worker.skipWaiting();
