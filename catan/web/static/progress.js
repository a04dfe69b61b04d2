// The top of My games: the error rate over time, the habits behind it, and ways to practise.

import { button, capital, fill, find, html, messageOf, notify, percent, svg } from "/shell/dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT] = [660, 130, 44, 66];
const LINE = 11; // the height of a label
const DATE_WIDTH = 80;
const HABITS = 3;

/** @param {Catan.Shell} shell @param {import("./practice.js").Practice} practice @param {string[]} games */
export function progressPanel(shell, practice, games) {
  const panel = html("section", { id: "progress", "aria-label": "Progress" });
  /** @type {string | null} */
  let phase = null; // the one that the chart shows; null for whole games

  /** @param {boolean} review */
  async function load(review) {
    const stopper = new AbortController();
    const bar = html("progress", { value: 0, "aria-label": "Going through your games" });
    const stop = () => {
      stopper.abort();
      load(false);
    };
    document.querySelector("dialog[open]")?.addEventListener("close", () => stopper.abort());
    if (review) fill(find(panel, ".ways"), bar, button("Stop", stop));
    else find(panel, ".ways").append(bar);
    try {
      draw(
        await shell.ask("progress", { review }, { signal: stopper.signal, onProgress: (share) => (bar.value = share) }),
      );
    } catch (error) {
      notify(messageOf(error), "error");
    }
  }

  /** @param {Catan.ProgressFound} found */
  function draw(found) {
    const { waiting, trend } = found;
    const habits = trend?.habits ?? [];
    /** @param {string | null} name @param {string} label */
    const pick = (name, label) =>
      button(
        label,
        () => {
          phase = name;
          draw(found);
        },
        { "aria-pressed": `${name === phase}`, "data-key": `phase ${name}` },
      );
    const worst = habits.slice(0, HABITS).map(({ topic, count }) => `${topic} (${count})`);
    fill(
      panel,
      trend && [
        html("p", {}, html("b", {}, `${trend.title}. `), trend.averages),
        html(
          "div",
          { class: "filter", role: "group", "aria-label": "Phase of the game" },
          pick(null, "Whole games"),
          Object.entries(trend.phases).map(([name, rate]) => pick(name, `${capital(name)} ${rate}`)),
        ),
        chart(trend, phase, (key) => shell.send({ type: "resume", key })),
        worst.length > 0 && html("p", {}, `What cost you most: ${worst.join(", ")}.`),
      ],
      html(
        "div",
        { class: "ways" },
        waiting > 0 &&
          button(`Review ${waiting} game${waiting > 1 ? "s" : ""} to see your progress`, () => load(true), {
            class: "primary",
          }),
        habits.length > 0 && button("Retry my mistakes", () => practice.retry()),
        button("Opening drill", () => practice.drill()),
      ),
    );
  }

  draw({ waiting: 0, trend: null });
  if (games.length) load(false);
  return panel;
}

/**
 * Loss a decision, oldest game first, on a square root's scale. The bands hold for whole games.
 * @param {Catan.Trend} trend @param {string | null} phase @param {(key: string) => void} open
 */
function chart({ games, bands }, phase, open) {
  const points = games
    .map((game) => ({ ...game, rate: phase ? game.phases[phase] : game.rate }))
    .filter(({ rate }) => rate !== undefined);
  const most = 1.2 * Math.max(0.001, 1.5 * Math.max(...Object.values(bands)), ...points.map(({ rate }) => rate));
  /** @param {number} rate */
  const y = (rate) => HEIGHT - 8 - LINE - (HEIGHT - 12 - LINE) * Math.sqrt(rate / most);
  /** @param {number} i */
  const x = (i) => LEFT + ((WIDTH - LEFT - RIGHT) * (i + 0.5)) / points.length;
  const every = Math.ceil((DATE_WIDTH * points.length) / (WIDTH - LEFT - RIGHT));
  const limits = Object.entries(bands);
  /** @param {number} i */
  const roomy = (i) => i === 0 || y(limits[i][1]) - y(limits[i - 1][1]) >= LINE;
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Loss a decision, game by game" },
    limits.map(([name, least], i) => [
      svg("path", { class: "limit", d: `M${LEFT} ${y(least)}H${WIDTH}` }),
      roomy(i) && svg("text", { x: 0, y: y(least) + 4 }, percent(least, 2)),
      !phase &&
        svg(
          "text",
          { x: WIDTH, y: (y(least) + y(limits[i - 1]?.[1] ?? most)) / 2 + 4, "text-anchor": "end" },
          capital(name),
        ),
    ]),
    limits.length === 0 && svg("text", { x: 0, y: y(most) + LINE }, percent(most, 2)),
    points.map(
      ({ date }, i) => date && i % every === 0 && svg("text", { x: x(i), y: HEIGHT, "text-anchor": "middle" }, date),
    ),
    svg("polyline", { points: points.map(({ rate }, i) => `${x(i)},${y(rate)}`).join(" ") }),
    points.map(({ key, date, result, rate }, i) =>
      svg(
        "circle",
        { class: result, cx: x(i), cy: y(rate), r: 5, onclick: () => open(key) },
        svg("title", {}, `${date ?? key}, ${result}: ${percent(rate, 2)}`),
      ),
    ),
  );
}
