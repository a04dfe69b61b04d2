"""Facts about the island: production, ports, the robber's hex, and sites to settle."""

from collections import deque
from collections.abc import Iterator

from catan.analysis.records.words import corner_words, listed
from catan.analysis.review.reasons.lines import Fact, Line, counted
from catan.engine import Phase, Resource, State
from catan.engine.board import pips
from catan.engine.geometry import (
    CORNER_EDGES,
    CORNER_HEXES,
    CORNER_NEIGHBOURS,
    HEX_CORNERS,
    NUM_CORNERS,
    PORT_CORNERS,
)
from catan.engine.terms import MAX_ROADS, MAX_SETTLEMENTS, name_of

_REACH = 2  # roads: a site further away than this is nobody's yet
# A smaller difference explains no error: in cards of 36 rolls, and as a share of all production.
_TELLING, _TELLING_SHARE = 2, 0.06
_PORTS = frozenset(corner for pair in PORT_CORNERS for corner in pair)


def production(best: Line, other: Line) -> Iterator[Fact]:
    ours, theirs = (line.end.production(best.seat) for line in (best, other))
    gain = sum(ours) - sum(theirs)
    is_telling = gain >= max(_TELLING, _TELLING_SHARE * sum(theirs))
    if is_telling:
        clause = f"produces {sum(ours)} cards in 36 rolls instead of {sum(theirs)}"
        yield Fact("production", 0.9 * gain, clause)
    missing = [kind for kind in Resource if ours[kind] and not theirs[kind]]
    if missing:
        names = listed([*map(name_of, missing)])
        weight = sum(1 + ours[kind] / 2 for kind in missing)
        yield Fact(
            "missing resource", weight, f"gives you {names}, which the other line does not produce"
        )
    elif not is_telling:
        kind = max(Resource, key=lambda kind: (ours[kind] - theirs[kind]) / (theirs[kind] + 1))
        if ours[kind] >= theirs[kind] + _TELLING:
            yield Fact(
                "resource",
                3 * (ours[kind] - theirs[kind]) / ours[kind],
                f"produces {ours[kind]} {name_of(kind)} in 36 rolls instead of {theirs[kind]}",
            )


def ports(best: Line, other: Line) -> Iterator[Fact]:
    ours, theirs = (line.end.trade_rates(best.seat) for line in (best, other))
    made = best.end.production(best.seat)
    gains = {kind: made[kind] * (1 / ours[kind] - 1 / theirs[kind]) for kind in Resource}
    kind = max(gains, key=gains.__getitem__)
    if gains[kind] > 0:
        yield Fact(
            "port",
            1.5 * sum(gain for gain in gains.values() if gain > 0),
            f"gains a port, to trade {name_of(kind)} at {ours[kind]}:1 instead of {theirs[kind]}:1",
        )


def blocking(best: Line, other: Line) -> Iterator[Fact]:
    seat, hex = best.seat, best.end.robber
    if hex == other.end.robber:
        return
    ours, theirs = (blocked(line.end, seat) for line in (best, other))
    if ours + _TELLING <= theirs:
        clause = f"lets the robber block {ours} of your cards in 36 rolls instead of {theirs}"
        if not ours:
            clause = f"keeps the robber from blocking {theirs} of your cards in 36 rolls"
        yield Fact("unblocks", 0.5 * (theirs - ours), clause)
    for rival in best.rivals:
        yield from _rival_blocked(best, other, rival)
    if any(blocked(best.end, rival) for rival in best.rivals):
        odds, other_odds = (_next_odds(line) for line in (best, other))
        if best.start.rules.balanced_dice and odds > other_odds + 0.02:
            yield Fact(
                "due number",
                15 * (odds - other_odds),
                f"blocks the {best.end.board.numbers[hex]}, which the balanced dice now roll "
                f"{odds:.0%} of the time, against {other_odds:.0%} for the other hex",
            )


def _rival_blocked(best: Line, other: Line, rival: int) -> Iterator[Fact]:
    whose, threat = f"{best.name(rival)}'s", best.threat(rival)
    ours, theirs = (blocked(line.end, rival) for line in (best, other))
    kind, other_kind = (line.end.board.terrain[line.end.robber] for line in (best, other))
    if ours >= theirs + _TELLING:
        clause = f"blocks {ours} of {whose} cards in 36 rolls instead of {theirs or 'none'}"
        yield Fact("blocks", 0.5 * threat * (ours - theirs), clause)
    if ours and kind is not None:
        made = best.end.production(rival)
        share = ours / made[kind]
        other_share = theirs / made[other_kind] if theirs and other_kind is not None else 0
        if kind is not other_kind and (share > other_share or share >= 0.5):
            part = "all" if share == 1 else f"{share:.0%}"
            weight = 0.5 * share + 2 * max(share - other_share, 0)
            yield Fact("starves", threat * weight, f"shuts off {part} of {whose} {name_of(kind)}")


def contested_site(best: Line, other: Line) -> Iterator[Fact]:
    """The richest site near a rival's roads from which only the better line keeps that rival."""
    if best.start.phase is not Phase.SETUP_SETTLEMENT:
        facts = [fact for rival in best.rivals for fact in _site_denied(best, other, rival)]
        yield from sorted(facts, key=lambda fact: -fact.weight)[:1]


def _site_denied(best: Line, other: Line, rival: int) -> Iterator[Fact]:
    ours, theirs = (_sites(line.end, rival) for line in (best, other))
    lost = [site for site in theirs if site not in ours]
    if lost and _has_piece(best.end, rival):
        site = max(lost, key=lambda site: _worth(best.end, site, theirs[site]))
        place, roads = _site_words(best.end, site), theirs[site]
        verb = "takes" if site in best.own.settlements + best.own.cities else "shuts off"
        clause = f"{verb} {place}, which is {_away(roads)} for {best.name(rival)}"
        worth = _worth(best.end, site, roads)
        if detour := _sites(best.end, rival, MAX_ROADS).get(site):
            clause = f"leaves {best.name(rival)} {detour} roads from {place} instead of {roads}"
            worth -= _worth(best.end, site, detour)
        yield Fact("contested site", 0.6 * worth, clause, place)


def next_site(best: Line, other: Line) -> Iterator[Fact]:
    """The best site that the better line's roads bring nearer."""
    if best.start.phase is Phase.SETUP_SETTLEMENT or not _has_piece(best.end, best.seat):
        return
    ours, theirs = (_sites(line.end, best.seat) for line in (best, other))
    still_open = _open_sites(other.end)
    gains = {
        site: _worth(best.end, site, roads) - _worth(best.end, site, theirs.get(site, _REACH + 1))
        for site, roads in ours.items()
        if site in still_open and roads < theirs.get(site, _REACH + 1)
    }
    if gains:
        site = max(gains, key=gains.__getitem__)
        place = _site_words(best.end, site)
        if ours[site]:
            clause = f"brings you within {counted(ours[site], 'road')} of {place}"
        else:
            clause = f"reaches {place}"
        yield Fact("next site", 0.6 * gains[site], clause, place)


def can_settle(state: State, seat: int) -> bool:
    return _has_piece(state, seat) and 0 in _sites(state, seat).values()


def _has_piece(state: State, seat: int) -> bool:
    return len(state.holdings(seat).settlements) < MAX_SETTLEMENTS


def _site_words(state: State, site: int) -> str:
    return f"the site on {corner_words(state.board, site)}"


def _away(roads: int) -> str:
    return f"{counted(roads, 'road')} away" if roads else "in reach"


def blocked(state: State, seat: int) -> int:
    """The seat's cards in 36 rolls that the robber stops."""
    own = state.holdings(seat)
    share = sum((c in own.settlements) + 2 * (c in own.cities) for c in HEX_CORNERS[state.robber])
    return share * pips(state.board.numbers[state.robber])


def _next_odds(line: Line) -> float:
    return line.end.dice_odds().get(line.end.board.numbers[line.end.robber], 0.0)


def _worth(state: State, site: int, roads: int) -> float:
    yields = sum(pips(state.board.numbers[hex]) for hex in CORNER_HEXES[site])
    return (yields + 2 * (site in _PORTS)) / (1 + roads)


def _open_sites(state: State) -> set[int]:
    seats = [state.holdings(seat) for seat in range(state.rules.seats)]
    built = {corner for own in seats for corner in own.settlements + own.cities}
    return set(range(NUM_CORNERS)) - built - {n for c in built for n in CORNER_NEIGHBOURS[c]}


def _sites(state: State, seat: int, reach: int = _REACH) -> dict[int, int]:
    """The open sites within reach of a seat, each with the roads that it would take."""
    own = state.holdings(seat)
    rivals = [state.holdings(rival) for rival in range(state.rules.seats) if rival != seat]
    barred = {corner for rival in rivals for corner in rival.settlements + rival.cities}
    taken = {edge for owner in (own, *rivals) for edge in owner.roads}
    roads = {c: 0 for c in range(NUM_CORNERS) if not set(CORNER_EDGES[c]).isdisjoint(own.roads)}
    queue = deque(roads)
    while queue:
        corner = queue.popleft()
        if corner in barred or roads[corner] == min(reach, MAX_ROADS - len(own.roads)):
            continue
        for edge, beyond in zip(CORNER_EDGES[corner], CORNER_NEIGHBOURS[corner], strict=True):
            if edge not in taken and beyond not in roads:
                roads[beyond] = roads[corner] + 1
                queue.append(beyond)
    return {site: roads[site] for site in sorted(_open_sites(state)) if site in roads}
