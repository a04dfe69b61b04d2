// As on the site, the page says no to an offer when its time is up. A stored no stops the countdown,
// and so does a real click on one of the offer's buttons. A stored yes does not.
window.makeCountdowns = (send, seconds) => {
  const running = new Map(); // timers, by the offer's id
  const clicked = new Set();
  let colour;
  let offers = {};

  const merged = (old, diff) => {
    if (Object(diff) !== diff || Array.isArray(diff)) return diff;
    const changed = Object.entries(diff).map(([key, value]) => [key, merged(old?.[key], value)]);
    const all = { ...old, ...Object.fromEntries(changed) };
    return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null));
  };

  // `countdown` is not the site's: it tells the stand-in's judges who sent the no.
  const decline = (id, countdown) => {
    if (!running.get(id)) return;
    clearTimeout(running.get(id));
    running.set(id, null);
    send(50, { id, response: 1, countdown });
  };

  const update = () => {
    for (const id of new Set([...running.keys(), ...Object.keys(offers)])) {
      const stored = offers[id]?.creator === colour ? null : offers[id]?.playerResponses?.[colour];
      if (![0, 1].includes(stored) || clicked.has(id)) {
        clearTimeout(running.get(id));
        running.delete(id);
      } else if (!running.has(id)) {
        running.set(id, setTimeout(decline, 1000 * seconds, id, "ran out"));
      }
    }
  };

  return {
    follow(type, payload) {
      if (type === 4) [colour, offers] = [payload.playerColor, payload.gameState.tradeState.activeOffers];
      if (type === 91) offers = merged(offers, payload.diff.tradeState?.activeOffers ?? {});
      update();
    },
    stop(id) {
      clicked.add(id);
      update();
    },
    expire: (id) => decline(id, "cut short"),
  };
};
