// Sends [action, payload] pairs through the page's own sender, which owns the sequence numbers.
// Returns false, with nothing sent, if the page has none.
(requests) => {
  const cache = Symbol.for("catan-nexus.manager");

  const isManager = (value) =>
    Object(value) === value && "socketGameSend" in value && "gameController" in value;

  // Module numbers change with every deployment, so the module is found by its text.
  const findManager = () => {
    for (const name of Object.keys(window).filter((key) => key.startsWith("webpackChunk"))) {
      let load;
      window[name].push([[Symbol()], {}, (loader) => { load = loader; }]);
      for (const [id, source] of Object.entries(load?.m ?? {})) {
        if (!String(source).includes("socketGameSend")) continue;
        try {
          const exports = load(id);
          const manager = [exports, ...Object.values(exports)].find(isManager);
          if (manager) return manager;
        } catch {
          // Other modules mention the sender too, and some cannot be loaded on their own.
        }
      }
    }
  };

  const sender = (window[cache] ??= findManager())?.socketGameSend;
  if (typeof sender?.send !== "function") return false;
  for (const [action, payload] of requests) sender.send(action, payload);
  return true;
}
