// Shaped like the site's client: a webpack bundle with one module that exports the game's manager.
(() => {
  const modules = {};
  const loaded = {};
  const load = (id) => {
    if (!loaded[id]) modules[id]((loaded[id] = { exports: {} }), loaded[id].exports, load);
    return loaded[id].exports;
  };
  load.m = modules;
  const chunks = (window.webpackChunkkatan = []);
  chunks.push = ([, more, runtime]) => {
    Object.assign(modules, more);
    runtime?.(load);
  };
})();

window.webpackChunkkatan.push([
  [1],
  {
    // Modules that mention the sender without exporting it, as many of the site's do.
    [deployment.module - 2]: (module, exports) => {
      exports.roll = (manager) => manager.socketGameSend.send(2, true);
    },
    [deployment.module - 1]: () => {
      throw new Error("socketGameSend is not ready");
    },
    [deployment.module]: (module, exports) => {
      let socket, serverId;
      let sequence = 1; // carries on across reconnects
      const post = (route, family, recipient, body) => {
        const name = new TextEncoder().encode(recipient);
        const frame = [route, family, name.length, ...name, ...msgpack.encode(body)];
        if (socket.readyState === WebSocket.OPEN) socket.send(new Uint8Array(frame));
      };
      const sender = {
        send: (action, payload) => post(3, 1, serverId ?? "", { action, payload, sequence: ++sequence }),
      };
      const send = (action, payload) => sender.send(action, payload);
      const countdowns = window.makeCountdowns(send, deployment.answerTime);

      // The server numbers its messages, and starts again at 1 when it answers action 67.
      const held = new Map();
      let expected = 1;
      let asked = false; // whether the page waits for an answer, and will recognise it
      let pending; // the timer of its request for a snapshot, during which it makes no other
      let gapTimer;
      let over = false;
      const say = (text) => {
        document.getElementById("connection").textContent = text;
      };
      const resetOrdering = () => {
        held.clear();
        gapTimer = void clearTimeout(gapTimer);
        expected = 1;
      };
      const settle = () => {
        pending = void clearTimeout(pending);
        asked = false;
      };
      const restore = () => {
        resetOrdering();
        asked = !pending;
        if (pending) return;
        pending = setTimeout(settle, 13000);
        send(67, serverId);
      };
      const reconnect = () => {
        say("Reconnecting");
        restore();
      };
      const order = (message) => {
        if (message.type === 1 && (asked || over)) {
          resetOrdering();
          settle();
          [expected, over] = [message.sequence, false];
        } else if (pending && !asked) {
          if (message.type === 1) fetch("/stalled", { method: "POST" });
          return;
        } else if (asked || (over && message.sequence !== expected)) {
          return;
        } else if (message.sequence < expected) {
          if (message.type !== 1 || !message.payload.isReconnectingSession) return;
          fetch("/stalled", { method: "POST" });
        }
        held.set(message.sequence, message);
        for (; held.has(expected); expected += 1) {
          receive(held.get(expected));
          held.delete(expected);
        }
        if (held.size > 10) reconnect();
        else if (held.size) gapTimer ??= setTimeout(reconnect, 500);
        else gapTimer = void clearTimeout(gapTimer);
      };

      const connect = () => {
        socket = new WebSocket(`ws://${location.host}/?version=2`);
        socket.binaryType = "arraybuffer";
        socket.onclose = ({ code }) => {
          resetOrdering();
          settle();
          if (code === 4019) say("Verify that you are human");
          else if (code === 4007 || code === 4018) say("You cannot connect");
          else setTimeout(connect, 50);
        };
        socket.onmessage = ({ data }) => {
          if (typeof data !== "string") {
            const message = msgpack.decode(data);
            if (message.id === "130") order(message.data);
          } else if (JSON.parse(data).type === "SessionEstablished") {
            post(2, 2, "lobby", { action: 1, payload: { fresh: !serverId } });
            asked = !serverId;
            if (serverId) {
              restore();
              send(68);
            }
          }
        };
      };
      const receive = ({ type, payload }) => {
        if (type === 1) serverId = payload.serverId;
        if (type === 4) say("");
        if (type === 30 && payload.length) send(66, payload[0]);
        if (type === 45) over = true;
        if (type === 76) send(61, true);
        countdowns.follow(type, payload);
        window.showControls(send, countdowns.stop);
      };
      connect();
      setInterval(() => post(4, 8, "", { id: "136", data: { timestamp: Date.now() } }), 1000);

      // An unrelated socket, as the site has. Tests also use it to act as the person at the page.
      const other = new WebSocket(`ws://${location.host}/person`);
      other.onmessage = ({ data }) => {
        if (typeof data !== "string") return;
        const wish = JSON.parse(data);
        if (wish === "reload") location.reload();
        else if (wish === "rewind") sequence -= 1;
        else if (wish.expire) countdowns.expire(wish.expire);
        else send(...wish);
      };

      const manager = deployment.sender
        ? { gameController: {}, socketGameSend: sender }
        : { gameController: {}, outbox: sender };
      Object.defineProperty(exports, "I", { enumerable: true, get: () => manager });
      if (deployment.routine) exports.J = { gameListener: { restoreGameClientWithoutClosingSocket: restore } };
    },
  },
  (load) => load(deployment.module),
]);
