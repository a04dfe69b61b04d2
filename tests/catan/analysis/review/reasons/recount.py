"""Reads the figures out of a reason's words, and works each out again by playing on the engine."""

import re
from collections import Counter
from dataclasses import replace
from functools import reduce
from itertools import product

import pytest

from catan.agent import CatanGame
from catan.analysis.records.words import card_words, corner_words, hex_words
from catan.analysis.review.reasons import outcome_odds
from catan.engine import Card, Kind, Move, Phase, Resource, State
from catan.engine.board import pips
from catan.engine.terms import CARD_COST, CITY_COST, NOTHING, SETTLEMENT_COST, spell

COSTS = {"city": CITY_COST, "settlement": SETTLEMENT_COST, "development card": CARD_COST}
CARDS = {card_words(card): card for card in Card}
WINNERS = (Kind.CITY, Kind.SETTLEMENT, Kind.MONOPOLY)
CHECKS = {}


class Case:
    def __init__(self, state, better, other):
        self.seat, self.rival = state.to_move, 1 - state.to_move
        self.start = state.view(self.seat)
        self.lines = better, other
        self.ends = self.best, self.other = [reduce(State.after, x, self.start) for x in self.lines]

    def both(self, measure):
        return [measure(end) for end in self.ends]


def recount(case, clause):
    """Fails unless the clause is one that is known here, and true."""
    clause, stake = re.subn(", and one more point wins$", "", clause)
    assert not stake or case.best.points(case.seat) + 1 == case.start.rules.points
    for pattern, check in CHECKS.items():
        if found := re.fullmatch(pattern, clause):
            check(case, *map(_read, found.groups()))
            return pattern
    pytest.fail(f"no check for {clause!r}")


def _read(word):
    if word in (None, "", "none"):
        return 0
    if word.upper() in Resource.__members__:
        return Resource[word.upper()]
    return int(word) if word.isdigit() else word


def says(pattern):
    return lambda check: CHECKS.setdefault(pattern, check)


def percent(share):
    return pytest.approx(100 * share, abs=0.501)


def staged(state, seat, phase, hand=NOTHING, **changes):
    """The same island with empty hands, in a turn of `seat`, and with the win out of reach."""
    position = state.position()
    seats = [
        replace(own, hand=hand if i == seat else NOTHING, discards_owed=0, new_cards=NOTHING)
        for i, own in enumerate(position.seats)
    ]
    seats = tuple(replace(own, new_unknown_cards=0) for own in seats)
    turns = max(position.turns_done, 4)
    rules = replace(position.rules, points=22, balanced_dice=False)
    position = replace(
        position, seats=seats, phase=phase, turn=seat, turns_done=turns + (turns + seat) % 2,
        rules=rules, free_roads=0, rolled=phase is Phase.MAIN, card_played=False,
        dice=type(position.dice)(), **changes,
    )  # fmt: skip
    return State.from_position(position)


def blocked(state, seat):
    """What 36 rolls pay without the robber, less what they pay with it."""
    rolling = staged(state, seat, Phase.DICE)
    paid = sum(pips(m.value) * sum(rolling.after(m).hand(seat)) for m, _ in rolling.outcomes())
    return sum(state.production(seat)) - paid


def roads_to(state, seat, place, most=2):
    """How many roads the engine needs before it allows a settlement there; None past `most`."""
    (corner,) = (c for c in range(54) if corner_words(state.board, c) == place)
    states, tried = [staged(state, seat, Phase.MAIN, SETTLEMENT_COST)], set()
    for roads in range(most + 1):
        if any(Move(Kind.SETTLEMENT, corner) in s.legal_moves() for s in states):
            return roads
        if roads == most:
            break
        steps = {m: s for s in states for m in s.legal_moves() if m.kind is Kind.ROAD}
        fresh = [s.after(m) for m, s in steps.items() if m not in tried]
        states = [staged(s, seat, Phase.MAIN, SETTLEMENT_COST) for s in fresh]
        tried |= set(steps)
    return None


def short(state, seat, cost):
    """The fewest cards lacking after any set of bank trades."""
    hand, rates = state.hand(seat), state.trade_rates(seat)
    return min(
        max(sum(max(c - h + n * r, 0) for c, h, n, r in rows) - sum(lots), 0)
        for lots in product(*(range(h // r + 1) for h, r in zip(hand, rates, strict=True)))
        for rows in [zip(cost, hand, lots, rates, strict=True)]
    )


def rolls(state):
    state = state if state.is_chance else state.after(Move(Kind.ROLL))
    return [(roll.value, odds, state.after(roll)) for roll, odds in state.outcomes()]


def can_win(state, seat, turn, known):
    """The odds of winning in this turn, by trying every move and every outcome."""
    key = state.position()
    if key not in known:
        if state.winner is not None or state.turns_done != turn:
            return float(state.winner == seat)
        if state.is_chance:
            after = ((state.after(move), odds) for move, odds in outcome_odds(state).items())
            known[key] = sum(odds * can_win(s, seat, turn, known) for s, odds in after)
            return known[key]
        known[key] = 0.0
        for move in sorted(state.legal_moves(), key=lambda m: m.kind not in WINNERS):
            known[key] = max(known[key], can_win(state.after(move), seat, turn, known))
            if known[key] > 0.9999:
                break
    return known[key]


@says(r"wins this turn at least (\d+)% of the time")
def _(c, odds):
    assert 100 * can_win(c.best, c.seat, c.start.turns_done, {}) > odds - 0.01


@says("wins this turn")
def _(c):
    assert c.best.winner == c.seat != c.other.winner


@says(r"draws the winning point (\d+)% of the time")
def _(c, odds):
    assert odds == drawn(c, Card.POINT)
    assert c.best.after(Move(Kind.DRAW, Card.POINT)).winner == c.seat


@says(r"takes you to (\d+) points? instead of (\d+)")
def _(c, *points):
    assert [*points] == c.both(lambda end: end.points(c.seat))


@says(r"keeps the .* shelter: at (\d) points you cannot be robbed, and at (\d+) you can")
def _(c, *points):
    assert [*points] == c.both(lambda end: end.visible_points(c.seat))
    for end, exposed in zip(c.ends, (False, True), strict=True):
        robbing = staged(end, c.rival, Phase.ROBBER, robber=None)
        assert any(blocked(robbing.after(m), c.seat) for m in robbing.legal_moves()) == exposed


@says(r"takes (Longest Road|Largest Army)( from the opponent)?")
def _(c, name, robbed):
    before, best, other = (getattr(s, name.lower().replace(" ", "_")) for s in (c.start, *c.ends))
    assert best == c.seat != other and bool(robbed) == (before == c.rival)


@says(r"cuts the opponent's longest road from (\d+) to (\d+)")
def _(c, uncut, cut):
    assert [cut, uncut] == c.both(lambda end: end.road_length(c.rival))


@says(r"makes your longest road (\d+) instead of (\d+), against the opponent's (\d+)")
def _(c, *lengths):
    assert [*lengths] == [*c.both(lambda end: end.road_length(c.seat)), c.best.road_length(c.rival)]


@says(r"brings your army to (\d+) knights?, against the opponent's (\d+)")
def _(c, *knights):
    assert [*knights] == [c.best.holdings(seat).played[Card.KNIGHT] for seat in (c.seat, c.rival)]


@says(r"produces (\d+) (\w+) in 36 rolls instead of (\d+)")
def _(c, ours, kind, theirs):
    made = c.both(lambda end: end.production(c.seat))
    assert ours > theirs + 1
    assert [ours, theirs] == [sum(m) if kind == "cards" else m[kind] for m in made]


@says(r"gives you (.+), which the other line does not produce")
def _(c, names):
    for kind in [names] if isinstance(names, Resource) else map(_read, re.split(", | and ", names)):
        assert c.best.production(c.seat)[kind] > 0 == c.other.production(c.seat)[kind]


@says(r"gains a port, to trade (\w+) at (\d):1 instead of (\d):1")
def _(c, kind, *rates):
    assert [*rates] == c.both(lambda end: end.trade_rates(c.seat)[kind])


@says(r"keeps the robber from ()blocking (\d+) of your cards in 36 rolls")
@says(r"lets the robber block (\d+) of your cards in 36 rolls instead of (\d+)")
def _(c, *cards):
    assert [*cards] == c.both(lambda end: blocked(end, c.seat))


@says(r"blocks (\d+) of the opponent's cards in 36 rolls instead of (\w+)")
def _(c, *cards):
    assert [*cards] == c.both(lambda end: blocked(end, c.rival))


@says(r"shuts off (all|\d+)%? of the opponent's (\w+)")
def _(c, part, kind):
    assert c.best.board.terrain[c.best.robber] is kind
    share = blocked(c.best, c.rival) / c.best.production(c.rival)[kind]
    assert (100 if part == "all" else part) == percent(share)


@says(r"blocks the (\d+), which the balanced dice now roll (\d+)% of the time, against (\d+)% .*")
def _(c, number, *odds):
    assert number == c.best.board.numbers[c.best.robber] and blocked(c.best, c.rival)
    due = c.both(lambda end: end.dice_odds().get(end.board.numbers[end.robber], 0))
    assert [*odds] == [percent(p) for p in due]


@says(r"(takes|shuts off) the site on (.+), which is (\d|in reach).*")
def _(c, verb, place, away):
    assert roads_to(c.other, c.rival, place) == (0 if away == "in reach" else away)
    assert roads_to(c.best, c.rival, place, 15 * (verb != "takes")) is None
    built = {corner_words(c.best.board, m.value) for m in c.lines[0] if m.kind is Kind.SETTLEMENT}
    assert (verb == "takes") == (place in built)


@says(r"leaves the opponent (\d+) roads from the site on (.+) instead of (\d)")
def _(c, detour, place, roads):
    assert [detour, roads] == c.both(lambda end: roads_to(end, c.rival, place, detour))


@says(r"takes the same two sites in the other order, to start with (.+) instead of (.+)")
def _(c, *hands):
    best, other = c.both(lambda end: sorted(end.holdings(c.seat).settlements))
    assert best == other and [*hands] == c.both(lambda end: spell(end.hand(c.seat)))


@says(r"(?:reaches|brings you within (\d) roads? of) the site on (.+)")
def _(c, roads, place):
    best, other = c.both(lambda end: roads_to(end, c.seat, place))
    assert best == roads and (other is None or other > roads)


@says(r"leaves (\d+) cards? in hand instead of (\d+), of which a 7 .* \((\d+)%\) would cost (\d+)")
def _(c, ours, theirs, odds, cost):
    assert [ours, theirs] == c.both(lambda end: sum(end.hand(c.seat)))
    ((chance, after),) = [(p, after) for total, p, after in rolls(c.other) if total == 7]
    assert (odds, cost) == (percent(chance), after.holdings(c.seat).discards_owed)
    assert ours <= c.start.rules.discard_limit


@says(r"leaves a hand that pays for a(?:nother)? (.+) after the next roll (\d+)% .* (\d+)%")
def _(c, good, *odds):
    def pays(state):
        return not (short(state, c.seat, COSTS[good]) or state.holdings(c.seat).discards_owed)

    assert [*odds] == c.both(lambda end: percent(sum(p for _, p, s in rolls(end) if pays(s))))


@says(r"leaves you (\d) cards? short of a(?:nother)? (.+) instead of (\d)")
def _(c, ours, good, theirs):
    assert [ours, theirs] == c.both(lambda end: short(end, c.seat, COSTS[good]))


@says(r"leaves a hand that pays for a(?:nother)? (.+), where the other is (\d) short")
def _(c, good, theirs):
    assert [0, theirs] == c.both(lambda end: short(end, c.seat, COSTS[good]))


@says(r"takes (\d+) (\w+) from the opponent(?: instead of (\d+) cards?)?")
def _(c, ours, kind, theirs):
    held = c.start.hand(c.rival)
    assert ours == held[kind] and not c.best.hand(c.rival)[kind]
    assert theirs == sum(held) - sum(c.other.hand(c.rival))


@says("steals a card from the opponent")
def _(c):
    assert c.best.outcomes()[0][0].kind is Kind.STEAL and c.other.phase is not Phase.STEAL


def drawn(c, card):
    """How often the search's own deals put that card on top of the deck."""
    game, draws = CatanGame(c.best), Counter()
    for seed in range(1000):
        game.redeal(c.best.turn, seed)
        draws.update({card: chance / 10 for card, chance in game.outcomes()})
    return pytest.approx(draws[card], abs=2.5)


BUYS = "buys a development card"


@says(rf"{BUYS}, which is a point (\d+)% of the time and a knight (\d+)%")
def _(c, *odds):
    assert [*odds] == [drawn(c, Card.POINT), drawn(c, Card.KNIGHT)]


@says(rf"{BUYS}, which (\d+)% of the time is a knight to move the robber off your (.+)")
def _(c, odds, place):
    assert odds == drawn(c, Card.KNIGHT) and blocked(c.best, c.seat)
    assert place == hex_words(c.best.board, c.best.robber)


@says(rf"{BUYS}, which (\d+)% .* army race, in which you have (\d+) and .* has played (\d+)")
def _(c, odds, ours, theirs):
    own, rival = (c.best.holdings(seat) for seat in (c.seat, c.rival))
    assert odds == drawn(c, Card.KNIGHT) and theirs == rival.played[Card.KNIGHT]
    assert ours == own.played[Card.KNIGHT] + own.cards[Card.KNIGHT]


@says(rf"{BUYS}, which (\d+)% of the time is one of the (\d) points that you lack")
def _(c, odds, needed):
    assert odds == drawn(c, Card.POINT) and needed == c.best.rules.points - c.best.points(c.seat)


@says(rf"{BUYS} with cards that a 7 would put at risk: the other line keeps (\d+) in hand")
def _(c, held):
    assert held == sum(c.other.hand(c.seat)) > c.start.rules.discard_limit


@says(rf"{BUYS} with cards that lie idle in the other line, which (?:is (\d) cards|has nowhere) .*")
def _(c, lacking):
    rich = staged(c.other, c.seat, Phase.MAIN, (1, 1, 1, 2, 3))
    open_to = {move.kind.value for move in rich.legal_moves()} & {"city", "settlement"}
    assert lacking == min((short(c.other, c.seat, COSTS[good]) for good in open_to), default=0)


@says(r"keeps your monopoly card for a better haul than (\d+) (\w+)")
def _(c, haul, kind):
    assert haul == c.start.hand(c.rival)[kind] and Move(Kind.MONOPOLY, kind) in c.lines[1]
    assert c.best.holdings(c.seat).cards[Card.MONOPOLY]


@says(r"plays (.+) now, for (?:free roads|2 free cards)")
def _(c, name):
    best, other = c.both(lambda end: end.holdings(c.seat).played[CARDS[name]])
    assert best == other + 1


@says(r"keeps your (.+?) card (?:for later|until you have seen the roll(?:, and a 7 \((\d+)%.*)?)")
def _(c, name, odds):
    best, other = c.both(lambda end: end.holdings(c.seat).cards[CARDS[name]])
    assert best == other + 1
    assert not odds or odds == percent(sum(p for total, p, _ in rolls(c.best) if total == 7))


@says(
    r"saves the turn's one card until after the roll, when it can be your (.+) instead of your (.+)"
)
def _(c, kept, spent):
    assert c.best.holdings(c.seat).cards[CARDS[kept]] and not c.best.position().card_played
    assert c.other.holdings(c.seat).played[CARDS[spent]] and c.other.position().card_played


@says(r"saves the ()(\d+) cards? that trading with the bank costs")
@says(r"loses (\d+) cards? in bank trades instead of (\d+)")
def _(c, *fees):
    for line, fee in zip(c.lines, fees, strict=True):
        state, lost = c.start, 0
        for move in line:
            before, state = state, state.after(move)
            lost += (sum(state.bank) - sum(before.bank)) * (move.kind is Kind.TRADE)
        assert fee == lost


@says(r"leaves an extra (.+) in your hand")
def _(c, cards):
    best, other = c.both(lambda end: end.hand(c.seat))
    assert cards.replace(" and", ",") == spell(
        tuple(max(a - b, 0) for a, b in zip(best, other, strict=True))
    )


@says(r"leaves you more of a scarcer resource, (\w+), of which you produce (\w+).*")
def _(c, kind, made):
    assert c.best.hand(c.seat)[kind] > c.other.hand(c.seat)[kind]
    assert made == c.best.production(c.seat)[kind]
