// The way to the board: a socket to its server. The static site has another file in this one's place.

import { button, fill, html } from "./dom.js";

/** @implements {Board.Transport} */
export class Transport {
  isLocal = true;
  linkBase = `${location.origin}/link`; // a link must not hold the secret
  #socket;

  /** @param {Record<string, string>} place @param {(message: Board.Message) => void} receive @param {() => void} lost */
  constructor(place, receive, lost) {
    // Only a page of this very port can read what is kept here.
    const token = new URLSearchParams(location.search).get("token") ?? localStorage.getItem("nexus-token") ?? "";
    localStorage.setItem("nexus-token", token);
    const socket = new WebSocket(`ws://${location.host}/socket?${new URLSearchParams({ ...place, token })}`);
    this.#socket = socket;
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = lost;
    addEventListener("pagehide", () => {
      socket.onclose = null;
      socket.close();
    });
  }

  get isOpen() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  /** @param {string | ArrayBuffer} data */
  send(data) {
    this.#socket.send(data);
  }

  /** @param {Board.Content} comfort */
  farewell(comfort) {
    const advice = html("p", {}, "Start its command again to go on.");
    const retry = () =>
      fetch(location.href).then(
        () => location.reload(),
        () =>
          fill(advice, "It does not answer at this address. Start its command again, and use the page that it opens."),
      );
    return [
      html("p", {}, "The connection to the board was lost. ", comfort),
      advice,
      html("p", {}, button("Reconnect", retry, { class: "primary" })),
    ];
  }
}
