// The shell: everything on the page that is the same for every game.
//
// A game's script exports mount(shell), which returns {draw(position), mark(marks)} and may add
// the optional members that docs/board.md lists.

import { Analysis } from "./analysis.js";
import { Connection, remember } from "./connection.js";
import { choicesDialog, closeDialogs, helpDialog, newGameDialog } from "./dialogs.js";
import { byId, download, fill, find, located, notify, paint, sure } from "./dom.js";
import { gamesDialog } from "./games.js";
import { Graph } from "./graph.js";
import { drawHistory } from "./history.js";
import { ignoreSecondClicks, listenForFiles, listenForKeys } from "./input.js";
import { drawMode, drawPrompt } from "./mode.js";
import { ReviewPanel } from "./review.js";

/** The other members come with the server's first messages. */
const shell = /** @type {Board.Shell} */ ({
  opening: null,
  send: (command) => connection.send(command),
  ask: (topic, details, asking) => connection.ask(topic, details, asking),
  play: (...moves) => shell.game.intercept?.(moves) || shell.send({ type: "play", node: shell.position.node, moves }),
  go: (node) => shell.send({ type: "go", node }),
  step: (way) => shell.send({ type: "step", way, seat: review.seat }),
  configure: (options) => shell.send({ type: "configure", options }),
  open(bytes, name) {
    shell.opening = name;
    connection.sendFile(bytes);
  },
});

const analysis = new Analysis(shell);
const graph = new Graph(shell);
const review = new ReviewPanel(shell);
shell.review = review;

const steps = [...byId("steps").querySelectorAll("button")];

/** @type {import("./connection.js").Handlers} */
const handlers = {
  async hello(about) {
    shell.about = about;
    remember("session", about.session);
    document.title = `${about.title} Nexus`;
    fill(byId("title"), about.title);
    byId("review-tab").hidden = !about.reviews;
    shell.game = await (await import(located(`/game/${about.script}`))).mount(shell);
    byId("new").onclick = () => newGameDialog(shell);
    byId("watch").onclick = () => shell.send({ type: "watch" });
    byId("games").hidden = !about.library;
    byId("games").onclick = () => {
      gamesDialog(shell);
      find(document, "dialog[open] footer").before(connection.transport.extras?.() ?? "");
    };
    byId("save").onclick = () => connection.save();
    byId("help").onclick = () => helpDialog(shell);
    for (const step of steps) step.onclick = () => shell.step(sure(step.dataset.way));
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
    document.body.dataset.node = `${position.node}`;
    document.documentElement.classList.toggle("many", position.names.length > 2); // the styles make room
    paint(document.documentElement, shell.game, position.names);
    shell.game.draw(position);
    drawPrompt(shell);
    drawMode(shell);
    drawHistory(shell);
    analysis.moved(before);
    review.draw(before?.game === position.game && before.node !== position.node);
    graph.draw();
    const [first, back, forward, last] = steps;
    first.disabled = back.disabled = position.node === position.game;
    forward.disabled = last.disabled = !position.history.some((step) => step.before === position.node);
  },
  analysis(report) {
    if (report.node !== shell.position.node || !shell.position.hints) return;
    analysis.update(report);
    graph.refine(report);
  },
  graph: (message) => graph.update(message),
  review: ({ progress }) => review.advance(progress),
  opened({ notes }) {
    shell.opening = null;
    closeDialogs();
    fill(byId("notices"));
    const { previous, previous_is_stored } = shell.position;
    if (notes.length) notify(notes.join(" "));
    else if (previous)
      notify(
        previous_is_stored ? "The game before this one is in My games." : "This replaces the game before.",
        "note",
        ["Go back", () => shell.send({ type: "previous" })],
      );
  },
  choices({ titles }) {
    choicesDialog(shell, titles);
    shell.opening = null;
  },
  file: download,
  note: ({ message }) => notify(message),
  error({ message }) {
    notify(shell.opening ? `Could not open ${shell.opening}: ${message}` : message, "error");
    shell.opening = null;
  },
};

const connection = new Connection(handlers);
shell.transport = connection.transport;
