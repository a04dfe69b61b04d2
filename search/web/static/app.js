// The shell: everything on the page that is the same for every game.
//
// A game's script exports mount(shell), which returns {draw(position), mark(marks)} and may add
// the optional members that docs/board.md lists.

import { Analysis } from "./analysis.js";
import { Connection, download, remember } from "./connection.js";
import { closeDialogs, helpDialog, newGameDialog } from "./dialogs.js";
import { byId, fill, notify, paint } from "./dom.js";
import { gamesDialog } from "./games.js";
import { Graph } from "./graph.js";
import { drawHistory } from "./history.js";
import { ignoreSecondClicks, listenForFiles, listenForKeys } from "./input.js";
import { drawMode, drawPrompt } from "./mode.js";
import { ReviewPanel } from "./review.js";

const shell = {
  about: null, // the server's greeting
  position: null,
  game: null,
  opening: null, // the name of the file that the server is reading
  send: (type, fields) => connection.send(type, fields),
  ask: (topic, details, options) => connection.ask(topic, details, options),
  play: (...moves) => shell.game.intercept?.(moves) || shell.send("play", { node: shell.position.node, moves }),
  go: (node) => shell.send("go", { node }),
  step: (way) => shell.send("step", { way, seat: review.seat }),
  configure: (options) => shell.send("configure", { options }),
  open(bytes, name) {
    shell.opening = name;
    connection.sendFile(bytes);
  },
};

const analysis = new Analysis(shell);
const graph = new Graph(shell);
const review = new ReviewPanel(shell);
shell.review = review;

const handlers = {
  async hello(about) {
    shell.about = about;
    remember("session", about.session);
    document.title = `${about.title} Nexus`;
    fill(byId("title"), about.title);
    byId("review-tab").hidden = !about.reviews;
    shell.game = await (await import(`/game/${about.script}`)).mount(shell);
    byId("new").onclick = () => newGameDialog(shell);
    byId("watch").onclick = () => shell.send("watch");
    byId("games").hidden = !about.library;
    byId("games").onclick = () => gamesDialog(shell);
    byId("save").onclick = () => connection.save();
    byId("help").onclick = () => helpDialog(shell);
    for (const step of byId("steps").children) step.onclick = () => shell.step(step.dataset.way);
    listenForKeys(shell, analysis);
    listenForFiles(shell);
    ignoreSecondClicks();
  },
  idle: () => fill(byId("idle"), "Waiting for a game to start. It will appear here by itself."),
  position(position) {
    const before = shell.position;
    shell.position = position;
    remember("game", position.key);
    document.body.classList.remove("idle");
    document.body.dataset.node = position.node;
    paint(document.documentElement, shell.game, position.names);
    shell.game.draw(position);
    drawPrompt(shell);
    drawMode(shell);
    drawHistory(shell);
    analysis.moved(before);
    review.draw(before?.game === position.game && before.node !== position.node);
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
    const { previous, previous_is_stored } = shell.position;
    if (notes.length) notify(notes.join(" "));
    else if (previous) notify(previous_is_stored ? "The game before this one is in My games." : "This replaces the game before.", "note", ["Go back", () => shell.send("previous")]);
  },
  file: download,
  note: ({ message }) => notify(message),
  error({ message }) {
    notify(shell.opening ? `Could not open ${shell.opening}: ${message}` : message, "error");
    shell.opening = null;
  },
};

const connection = new Connection(handlers);
