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
      const send = (action, payload) => post(3, 1, serverId ?? "", { action, payload, sequence: ++sequence });

      const connect = () => {
        socket = new WebSocket(`ws://${location.host}/?version=2`);
        socket.binaryType = "arraybuffer";
        socket.onclose = () => setTimeout(connect, 50);
        socket.onmessage = ({ data }) => {
          if (typeof data !== "string") return receive(msgpack.decode(data));
          if (JSON.parse(data).type !== "SessionEstablished") return;
          post(2, 2, "lobby", { action: 1, payload: { fresh: !serverId } });
          if (serverId) {
            send(67, serverId);
            send(68);
          }
        };
      };
      const receive = ({ id, data }) => {
        if (id !== "130") return;
        if (data.type === 1) serverId = data.payload.serverId;
        if (data.type === 30 && data.payload.length) send(66, data.payload[0]);
        if (data.type === 76) send(61, true);
      };
      connect();
      setInterval(() => post(4, 8, "", { id: "136", data: { timestamp: Date.now() } }), 1000);

      // An unrelated socket, as the site has. Tests also use it to act as the person at the page.
      const other = new WebSocket(`ws://${location.host}/person`);
      other.onmessage = ({ data }) => {
        if (typeof data !== "string") return;
        const order = JSON.parse(data);
        if (order === "reload") location.reload();
        else if (order === "rewind") sequence -= 1;
        else send(...order);
      };

      const manager = deployment.sender
        ? { gameController: {}, socketGameSend: { send } }
        : { gameController: {}, outbox: { send } };
      Object.defineProperty(exports, "I", { enumerable: true, get: () => manager });
    },
  },
  (load) => load(deployment.module),
]);
