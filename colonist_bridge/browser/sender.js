// Sends [action, payload] pairs through the page's own sender, which owns the sequence numbers.
// With `restore`, the page's own routine for getting a snapshot is used instead, if it has one.
// Returns false, with nothing sent, if the page has neither.
(requests, restore) => {
  const cache = Symbol.for("catan-nexus.exports");

  const isManager = (value) =>
    Object(value) === value && "socketGameSend" in value && "gameController" in value;

  // Module numbers change with every deployment, so the module is found by its text.
  const findExports = () => {
    for (const name of Object.keys(window).filter((key) => key.startsWith("webpackChunk"))) {
      let load;
      window[name].push([[Symbol()], {}, (loader) => { load = loader; }]);
      for (const [id, source] of Object.entries(load?.m ?? {})) {
        if (!String(source).includes("socketGameSend")) continue;
        try {
          const exports = load(id);
          if ([exports, ...Object.values(exports)].some(isManager)) return exports;
        } catch {
          // Other modules mention the sender too, and some cannot be loaded on their own.
        }
      }
    }
  };

  window[cache] ??= findExports();
  const exported = [window[cache], ...Object.values(window[cache] ?? {})];
  const listener = exported
    .map((value) => value?.gameListener)
    .find((value) => typeof value?.restoreGameClientWithoutClosingSocket === "function");
  if (restore && listener) {
    try {
      listener.restoreGameClientWithoutClosingSocket();
      return true;
    } catch {
      // The bare request below still brings a snapshot.
    }
  }
  const sender = exported.find(isManager)?.socketGameSend;
  if (typeof sender?.send !== "function") return false;
  for (const [action, payload] of requests) sender.send(action, payload);
  return true;
}
