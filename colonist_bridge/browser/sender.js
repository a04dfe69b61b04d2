/**
 * Sends `requests`, which are [action, payload] pairs, through the page's own sender, which owns
 * the sequence numbers. With `restore`, the page's own routine for getting a snapshot is used
 * instead, if it has one. `standing` has the ids of offers to which this seat has said yes.
 * Returns false, with nothing sent, if the page has neither.
 * @param {{requests?: Array<[number, unknown]>, restore?: boolean, standing?: string[]}} order
 */
// biome-ignore lint/correctness/noUnusedVariables: page.py puts this file in brackets and calls it
function obey({ requests = [], restore = false, standing = [] }) {
  /** @typedef {Record<string | symbol, any>} Foreign an object of the site's, whose shape may change */
  /** @typedef {{id: string, response: number}} Answer */
  /** @type {Foreign} */
  const site = window;
  const [ANSWER_OFFER, YES, NO] = [50, 0, 1];
  const CLICK_MS = 500; // a no that comes this soon after a click or a key is the user's
  const ECHO_MS = 2000; // an answer may be on its way for this long, and a second would undo it
  const cache = Symbol.for("catan-nexus.exports");
  const guarded = Symbol.for("catan-nexus.guarded");

  /** @param {Foreign} value */
  const isManager = (value) => Object(value) === value && "socketGameSend" in value && "gameController" in value;

  // Module numbers change with every deployment, so the module is found by its text.
  const findExports = () => {
    for (const name of Object.keys(window).filter((key) => key.startsWith("webpackChunk"))) {
      /** @type {Foreign} */
      const chunk = {};
      site[name].push([[Symbol()], {}, (/** @type {unknown} */ loader) => (chunk.load = loader)]);
      const { load } = chunk;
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

  // The page's countdown says no over any yes that did not come from the page's own button.
  // From here on, a no to an offer that the bridge has answered goes out only if the user made it.
  /** @param {Foreign} sender */
  const guard = (sender) => {
    const send = sender.send.bind(sender);
    /** @type {Set<string>} */
    const answered = new Set();
    /** @type {Map<string, {response: number, at: number}>} */
    const pageSaid = new Map(); // the last answer that the page has sent, by the offer's id
    /** @param {number} action @param {any} payload @returns {payload is Answer} */
    const isAnswer = (action, payload) => action === ANSWER_OFFER && [YES, NO].includes(payload?.response);

    let touchedAt = -Infinity;
    /** @param {Event} event */
    const noteTouch = ({ isTrusted, type, target }) => {
      const typing = type.startsWith("key") && target instanceof Element && target.matches(":read-write");
      if (isTrusted && !typing) touchedAt = performance.now();
    };
    for (const type of ["pointerdown", "pointerup", "click", "keydown", "keyup"]) {
      window.addEventListener(type, noteTouch, true);
    }
    const isByHand = () =>
      (window.event instanceof UIEvent && window.event.isTrusted) || performance.now() < touchedAt + CLICK_MS;

    /** @param {number} action @param {unknown} payload @param {unknown[]} rest */
    sender.send = (action, payload, ...rest) => {
      if (isAnswer(action, payload)) {
        if (payload.response === NO && answered.has(payload.id) && !isByHand()) return;
        pageSaid.set(payload.id, { response: payload.response, at: performance.now() });
      }
      return send(action, payload, ...rest);
    };
    /** @param {number} action @param {unknown} payload */
    const sendOurs = (action, payload) => {
      if (!isAnswer(action, payload)) return send(action, payload);
      answered.add(payload.id);
      const said = pageSaid.get(payload.id);
      if (said && performance.now() < said.at + ECHO_MS) return;
      // A no that was lost on its way is sent again, and not overruled.
      send(action, said?.response === NO ? { ...payload, response: NO } : payload);
    };
    return { answered, sendOurs };
  };

  site[cache] ??= findExports();
  const exported = [site[cache], ...Object.values(site[cache] ?? {})];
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
  const { answered, sendOurs } = (sender[guarded] ??= guard(sender));
  for (const id of standing) answered.add(id);
  for (const [action, payload] of requests) sendOurs(action, payload);
  return true;
}
