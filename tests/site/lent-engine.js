// As the site's engine.js, but for one page after another. See twin.py.

import { loadPython } from "./site/python.js";

const door = new BroadcastChannel(self.name);
const python = loadPython();
let [queue, engine, current] = [python, null, null];
const later = (work) => (queue = queue.then(work).catch((error) => console.error(`${error}`)));

door.onmessage = ({ data: { visit, settings, letter } }) =>
  later(async () => {
    if (settings) {
      current = visit;
      engine = await (await python).runPython(settings).start(1, (reply) => door.postMessage({ visit, reply }), null);
    } else if (visit === current) await engine.receive(letter);
  });
self.onmessage = ({ data }) => later(async () => (await python).runPython(data));
postMessage("listening");
