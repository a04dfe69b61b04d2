// The shell: the socket, and everything on the page that is the same for every game.
//
// A game's script exports mount(shell), which returns {draw(position), mark(marks)} and may add
// prompt(position), fields(), keys and paste(text). See docs/board.md.

import { Analysis } from "./analysis.js";
import { closeDialogs, helpDialog, newGameDialog } from "./dialogs.js";
import { byId, fill, html, notify } from "./dom.js";
import { Graph } from "./graph.js";
import { drawHistory } from "./history.js";
import { listenForFiles, listenForKeys } from "./input.js";
import { drawMode, drawPrompt } from "./mode.js";
import { ReviewPanel } from "./review.js";

const SESSION = "nexus-session";
const socket = new WebSocket(`ws://${location.host}/socket?session=${sessionStorage.getItem(SESSION) ?? ""}`);

const shell = {
  about: null, // the server's greeting
  position: null,
  game: null,
  opening: null, // the name of the file that the server is reading
  send: (type, fields) => socket.send(JSON.stringify({ type, ...fields })),
  play: (...moves) => shell.send("play", { node: shell.position.node, moves }),
  go: (node) => shell.send("go", { node }),
  step: (way) => shell.send("step", { way }),
  configure: (options) => shell.send("configure", { options }),
  open(bytes, name) {
    shell.opening = name;
    socket.send(bytes);
  },
};

const analysis = new Analysis(shell);
const graph = new Graph(shell);
const review = new ReviewPanel(shell);

const handlers = {
  async hello(about) {
    shell.about = about;
    sessionStorage.setItem(SESSION, about.session);
    document.title = `${about.title} Nexus`;
    fill(byId("title"), about.title);
    byId("review-tab").hidden = !about.reviews;
    shell.game = await (await import(`/game/${about.script}`)).mount(shell);
    byId("new").onclick = () => newGameDialog(shell);
    byId("watch").onclick = () => shell.send("watch");
    byId("save").onclick = () => shell.send("save");
    byId("help").onclick = () => helpDialog(shell);
    for (const step of byId("steps").children) step.onclick = () => shell.step(step.dataset.way);
    listenForKeys(shell, analysis);
    listenForFiles(shell);
  },
  idle: () => fill(byId("idle"), "Waiting for a game to start. It will appear here by itself."),
  position(position) {
    const before = shell.position;
    shell.position = position;
    document.body.classList.remove("idle");
    document.body.dataset.node = position.node;
    shell.game.draw(position);
    drawPrompt(shell);
    drawMode(shell);
    drawHistory(shell);
    analysis.moved(before);
    review.draw();
    graph.draw();
    const [first, back, forward, last] = byId("steps").children;
    first.disabled = back.disabled = position.node === position.game;
    forward.disabled = last.disabled = !position.history.some((step) => step.from === position.node);
  },
  analysis(report) {
    if (report.node !== shell.position.node || !shell.position.hints) return;
    analysis.update(report);
    graph.refine(report);
  },
  graph: ({ chances }) => graph.update(chances),
  review: ({ progress }) => review.advance(progress),
  opened({ notes }) {
    shell.opening = null;
    closeDialogs();
    fill(byId("notices"));
    if (notes.length) notify(notes.join(" "));
  },
  file({ name, text }) {
    const link = html("a", { href: URL.createObjectURL(new Blob([text])), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  },
  note: ({ message }) => notify(message),
  error({ message }) {
    notify(shell.opening ? `Could not open ${shell.opening}: ${message}` : message, "error");
    shell.opening = null;
  },
};

// Messages wait their turn, since the first one loads the game's script.
let queue = Promise.resolve();
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  queue = queue.then(() => handlers[message.type](message)).catch(reportError);
};
socket.onclose = () => {
  closeDialogs();
  document.body.classList.add("closed");
  for (const part of document.querySelectorAll("main, header")) part.inert = true;
  fill(byId("idle"), "The connection to the board was lost. If its command is still running, reload this page.");
};
addEventListener("pagehide", () => {
  socket.onclose = null;
  socket.close();
});
addEventListener("pageshow", (event) => event.persisted && location.reload());
