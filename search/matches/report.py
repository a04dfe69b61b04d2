"""A tournament's results, as JSON and as text."""

import statistics
from collections.abc import Sequence
from typing import Any

from search.matches.scores import ELO_LIMIT, Interval, mean_interval, ratings, wilson
from search.matches.tournament import Tournament


def as_json(event: Tournament) -> dict[str, Any]:
    report: dict[str, Any] = {
        "game": event.game.name,
        "players": event.players,
        "seed": event.seed,
        "games": event.games,
        "capped": event.capped,
        "cpu_seconds": event.seconds,
        "decisions": event.decisions,
    }
    if event.game.num_seats > 2:
        report["seats"] = event.game.num_seats
    if event.judge:
        report["judge"] = event.judge
    if not event.tallies:
        report["figures"] = [_figures(own, event.figures[0]) for own in event.figures]
    elif len(event.tallies) == 1:
        report |= _match(event, (0, 1))
    else:
        rated = ratings(event.tallies, len(event.players))
        report["ratings"] = [{"elo": elo, "elo_interval": interval} for elo, interval in rated]
        report["matches"] = [
            {"players": [event.players[i] for i in pairing], **_match(event, pairing)}
            for pairing in event.tallies
        ]
    if sprt := event.sprt:
        tally = event.tallies[0, 1]
        report["sprt"] = {"elo0": sprt.elo0, "elo1": sprt.elo1, "bound": sprt.bound}
        report["sprt"] |= {"llr": sprt.llr(tally), "accepted": sprt.accepted(tally)}
    return report


def as_text(report: dict[str, Any]) -> str:
    players = report["players"]
    lines = [f"{report['game']}: {report['games']:,} games, seed {report['seed']}, 95% intervals"]
    if "judge" in report:
        lines.append(f"Luck is judged by {report['judge']}, and subtracted from the ratings.")
    if "figures" in report:
        for name, figures in zip(players, report["figures"], strict=True):
            lines += ["", name, *(_figure_line(key, figures[key], players[0]) for key in figures)]
    elif "ratings" in report:
        rated = sorted(zip(players, report["ratings"], strict=True), key=lambda row: -row[1]["elo"])
        width = max(map(len, players))
        lines += ["", *(f"{name:{width}}  {_elo(rating)}" for name, rating in rated), ""]
        lines += [_match_line(match) for match in report["matches"]]
    else:
        lines += [_match_line(report), _elo(report)]
    if sprt := report.get("sprt"):
        verdict = "undecided" if sprt["accepted"] is None else f"accepts {sprt['accepted']:+g}"
        test = f"SPRT {sprt['elo0']:+g} against {sprt['elo1']:+g} Elo"
        lines.append(f"{test}: {verdict} (LLR {sprt['llr']:.2f}, bound {sprt['bound']:.2f})")
    if report["capped"]:
        lines.append(f"stopped at the move limit: {report['capped']:,}")
    costs = zip(players, report["cpu_seconds"], report["decisions"], strict=True)
    each = [f"{name} {1000 * seconds / (count or 1):,.3f} ms" for name, seconds, count in costs]
    return "\n".join([*lines, "", "CPU time per decision: " + ", ".join(each)])


def _match(event: Tournament, pairing: tuple[int, int]) -> dict[str, Any]:
    tally, raw = event.tallies[pairing], event.raw_tallies[pairing]
    as_fell = {"raw_score": raw.score, "raw_score_interval": raw.score_interval}
    return {
        "games": tally.games,
        "wins": [tally.wins, tally.losses],
        "draws": tally.draws,
        "score": tally.score,
        "score_interval": tally.score_interval,
        "elo": tally.elo,
        "elo_interval": tally.elo_interval,
    } | (as_fell if event.judge else {})


def _figures(own: dict[str, list[float]], first: dict[str, list[float]]) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for name, samples in own.items():
        figures[name] = _mean(samples)
        if set(samples) <= {0, 1}:
            figures[name]["interval"] = wilson(figures[name]["mean"], len(samples))
        if own is not first and len(first.get(name, ())) == len(samples):
            gains = [mine - theirs for mine, theirs in zip(samples, first[name], strict=True)]
            figures[name]["gain"] = _mean(gains)  # over the first player, seed by seed
    return figures


def _mean(samples: Sequence[float]) -> dict[str, Any]:
    return {"mean": statistics.fmean(samples), "interval": mean_interval(samples)}


def _figure_line(name: str, figure: dict[str, Any], first: str) -> str:
    form = ",.0f" if abs(figure["mean"]) >= 100 else ".3f"
    line = f"  {name}: {figure['mean']:{form}}{_span(figure['interval'], form)}"
    if gain := figure.get("gain"):
        line += f"; {gain['mean']:+{form}}{_span(gain['interval'], '+' + form)} over {first}"
    return line


def _match_line(match: dict[str, Any]) -> str:
    (one, other), (won, lost) = match["players"], match["wins"]
    result = f"{won:,} won, {lost:,} lost, {match['draws']:,} drawn"
    score = f"{match['score']:.1%}{_span(match['score_interval'], '.1%')}"
    if "raw_score" in match:
        raw = f"{match['raw_score']:.1%}{_span(match['raw_score_interval'], '.1%')}"
        score = f"{raw}; with luck subtracted, {score}"
    if seats := match.get("seats"):
        other, score = f"{seats - 1} of {other}", f"{score}, where {1 / seats:.0%} is even"
    return f"{one} against {other}: {result}, {score}"


def _elo(rating: dict[str, Any]) -> str:
    ends = [end if abs(end) < ELO_LIMIT else end * float("inf") for end in rating["elo_interval"]]
    return f"Elo {rating['elo']:+z.0f}{_span((ends[0], ends[1]), '+z.0f')}"


def _span(interval: Interval | None, form: str) -> str:
    return f" ({interval[0]:{form}} to {interval[1]:{form}})" if interval else ""
