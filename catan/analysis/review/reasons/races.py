"""Facts about points: the win, the two awards, and the friendly robber's shelter."""

from collections.abc import Iterator

from catan.analysis.review.reasons.lines import Fact, Line, counted, outcome_odds
from catan.engine import Card, Kind, Move, Phase

_SHELTERED = 2  # the friendly robber spares a seat that shows no more points than this
_LONGEST_ROAD, _LARGEST_ARMY = 5, 3  # the least that wins each award


def victory(best: Line, other: Line) -> Iterator[Fact]:
    seat, target = best.seat, best.start.rules.points
    if other.end.winner == seat:
        return
    if best.end.winner == seat:
        yield Fact("win", 1000, "wins this turn")
    elif (odds := _winning_draw(best)) > _winning_draw(other):
        yield Fact("winning draw", 100 * odds, f"draws the winning point {odds:.0%} of the time")
    elif (ours := best.end.points(seat)) > (theirs := other.end.points(seat)):
        weight = (ours - theirs) * (1 + 4 * (ours / target) ** 2)
        yield Fact("points", weight, f"takes you to {ours} points instead of {theirs}")


def likely_win(odds: float) -> Fact:
    """For odds that a search has reached. A longer one might find better, so they are a floor."""
    clause = f"wins this turn at least {int(100 * odds + 1e-4)}% of the time"
    return Fact("win" if odds > 0.9999 else "likely win", 100 * odds, clause)


def shelter(best: Line, other: Line) -> Iterator[Fact]:
    ours, theirs = (line.end.visible_points(best.seat) for line in (best, other))
    if best.start.rules.friendly_robber and ours <= _SHELTERED < theirs:
        yield Fact(
            "shelter",
            20,
            f"keeps the friendly robber's shelter: at {ours} points you cannot be robbed, "
            f"and at {theirs} you can",
        )


def awards(best: Line, other: Line) -> Iterator[Fact]:
    for name, award in (("Longest Road", "longest_road"), ("Largest Army", "largest_army")):
        before, ours, theirs = (getattr(s, award) for s in (best.start, best.end, other.end))
        if ours == best.seat != theirs:
            source = f" from {best.name(before)}" if before in best.rivals else ""
            yield Fact(name.lower(), 12, f"takes {name}{source}")


def road_race(best: Line, other: Line) -> Iterator[Fact]:
    seat = best.seat
    ours, theirs = (line.end.road_length(seat) for line in (best, other))
    for owner in best.rivals:
        cut, uncut = (line.end.road_length(owner) for line in (best, other))
        if cut < uncut and uncut >= _LONGEST_ROAD - 1:
            clause = f"cuts {best.name(owner)}'s longest road from {uncut} to {cut}"
            yield Fact("road cut", 5 * best.threat(owner), clause)
    foremost = max(best.rivals, key=best.end.road_length)
    rival = best.end.road_length(foremost)
    same_holder = best.end.longest_road == other.end.longest_road
    close = ours >= max(rival - 2, _LONGEST_ROAD - 2) and theirs <= rival + 3
    if ours > theirs and same_holder and close:
        yield Fact(
            "road race",
            (ours - theirs) * min(ours / 4, 2),
            f"makes your longest road {ours} instead of {theirs}, "
            f"against {best.name(foremost)}'s {rival}",
        )


def army_race(best: Line, other: Line) -> Iterator[Fact]:
    ours, theirs = (line.own.played[Card.KNIGHT] for line in (best, other))
    armies = {seat: best.end.holdings(seat).played[Card.KNIGHT] for seat in best.rivals}
    foremost = max(armies, key=armies.__getitem__)
    rival = armies[foremost]
    same_holder = best.end.largest_army == other.end.largest_army
    if ours > theirs and same_holder and abs(ours - rival) <= 2:
        yield Fact(
            "army race",
            1.5 if ours >= _LARGEST_ARMY - 1 else 0.6,
            f"brings your army to {counted(ours, 'knight')}, "
            f"against {best.name(foremost)}'s {rival}",
        )


def _winning_draw(line: Line) -> float:
    end = line.end
    if end.phase is not Phase.DRAW or end.points(line.seat) + 1 < end.rules.points:
        return 0.0
    return outcome_odds(end).get(Move(Kind.DRAW, Card.POINT), 0.0)
