"""Facts about the cards in hand: what they pay for, what they risk, and what is won or kept."""

from collections.abc import Iterator
from operator import ge

from catan.analysis.records.words import card_words
from catan.analysis.review.reasons.island import can_settle
from catan.analysis.review.reasons.lines import Fact, Line, counted
from catan.engine import Card, Kind, Move, Phase, Resource, State
from catan.engine.ages import card_odds
from catan.engine.terms import (
    CARD_COST,
    CITY_COST,
    MAX_CITIES,
    NOTHING,
    SETTLEMENT_COST,
    Counts,
    name_of,
    spell,
)

# What can be bought: its cost, the move that buys it, and the weight of having the cards for it.
_GOODS: dict[str, tuple[Counts, Kind, float]] = {
    "a city": (CITY_COST, Kind.CITY, 5),
    "a settlement": (SETTLEMENT_COST, Kind.SETTLEMENT, 4),
    "a development card": (CARD_COST, Kind.BUY_CARD, 2),
}
PLAYS = {
    Kind.KNIGHT: Card.KNIGHT,
    Kind.MONOPOLY: Card.MONOPOLY,
    Kind.ROAD_BUILDING: Card.ROAD_BUILDING,
    Kind.YEAR_OF_PLENTY: Card.YEAR_OF_PLENTY,
}


def starting_hand(best: Line, other: Line) -> Iterator[Fact]:
    """Only the second settlement of the setup pays its cards at once."""
    same_sites = {*best.own.settlements} == {*other.own.settlements}
    if (
        best.start.phase is Phase.SETUP_SETTLEMENT
        and same_sites
        and best.own.hand != other.own.hand
    ):
        yield Fact(
            "starting hand",
            3,
            f"takes the same two sites in the other order, to start with {spell(best.own.hand)} "
            f"instead of {spell(other.own.hand)}",
        )


def discard_risk(best: Line, other: Line) -> Iterator[Fact]:
    ours, theirs = sum(best.own.hand), sum(other.own.hand)
    limit, odds = best.start.rules.discard_limit, other.end.dice_odds()[7]
    if odds and ours <= limit < theirs and _roll_is_next(other) and not best.steals:
        yield Fact(
            "discard risk",
            1.5 * odds * theirs,
            f"leaves {counted(ours, 'card')} in hand instead of {theirs}, of which a 7 on the "
            f"next roll ({odds:.0%}) would cost {theirs // 2}",
        )


def spending(best: Line, other: Line) -> Iterator[Fact]:
    """The purchase that the better line's hand is nearest to, if the other did not just make it."""
    facts = []
    for name, (cost, kind, weight) in _GOODS.items():
        if other.count(kind) > best.count(kind) or not _has_room(best.end, best.seat, kind):
            continue
        if kind is Kind.BUY_CARD and best.count(kind):
            name = "another development card"
        stake = ""
        if best.end.points(best.seat) + 1 >= best.start.rules.points and (
            kind is not Kind.BUY_CARD or best.end.unseen_cards[Card.POINT]
        ):
            weight, stake = 3 * weight, ", and one more point wins"
        if _roll_is_next(best) and _roll_is_next(other):
            ours, theirs = (_odds_of_paying(line, cost) for line in (best, other))
            if ours >= theirs + 0.05:
                clause = (
                    f"leaves a hand that pays for {name} after the next roll {ours:.0%} of the "
                    f"time instead of {theirs:.0%}{stake}"
                )
                facts.append(Fact("next roll", weight * (ours - theirs), clause))
                continue
        short, shorter = (_cards_short(line.end, line.seat, cost) for line in (other, best))
        if shorter < short and shorter <= 2:
            clause = f"leaves you {counted(shorter, 'card')} short of {name} instead of {short}"
            if not shorter:
                clause = f"leaves a hand that pays for {name}, where the other is {short} short"
                weight *= 1 + best.turn_goes_on
            weight *= (short - shorter) / (3 + 3 * shorter)
            facts.append(Fact("saving", weight, clause + stake))
    yield from sorted(facts, key=lambda fact: -fact.weight)[:1]


def cards_taken(best: Line, other: Line) -> Iterator[Fact]:
    ours, theirs = (
        _held_by_rivals(best, best.start) - _held_by_rivals(best, line.end)
        for line in (best, other)
    )
    named = [move.value or 0 for move in best.moves if move.kind is Kind.MONOPOLY]
    if ours > theirs and named:
        doubt = any(best.start.holdings(rival).unknown_resources for rival in best.rivals)
        source = "the others" if len(best.rivals) > 1 else best.name(best.rivals[0])
        clause = f"takes {'about ' * doubt}{ours} {name_of(Resource(named[0]))} from {source}"
        if theirs:
            clause += f" instead of {counted(theirs, 'card')}"
        yield Fact("monopoly", 1.2 * (ours - theirs), clause)
    if best.steals and not other.steals:
        robbed = _victim_of(best)
        yield Fact(
            "steal", 1.8, "steals a card" + ("" if robbed is None else f" from {best.name(robbed)}")
        )


def victim(best: Line, other: Line) -> Iterator[Fact]:
    """Why to rob one seat rather than another: its lead, and the cards that it may hold."""
    ours, theirs = _victim_of(best), _victim_of(other)
    if ours is None or theirs is None or ours == theirs:
        return
    name, spared = best.name(ours), best.name(theirs)
    more, fewer = (best.start.visible_points(seat) for seat in (ours, theirs))
    if more > fewer:
        clause = f"robs {name}, who shows {more} points against {spared}'s {fewer}"
        yield Fact("victim's lead", 0.8 * (more - fewer), clause)
    more, fewer = (sum(best.start.production(seat)) for seat in (ours, theirs))
    if more > fewer + 2:
        clause = f"robs {name}, who produces {more} cards in 36 rolls against {spared}'s {fewer}"
        yield Fact("victim's income", 0.1 * (more - fewer), clause)
    more, fewer = (best.start.holdings(seat).unknown_cards for seat in (ours, theirs))
    if more > fewer:
        cards = counted(more, "unplayed development card")
        clause = f"robs {name}, who holds {cards} against {spared}'s {fewer}"
        yield Fact("victim's cards", 0.3 * (more - fewer), clause)
    odds, other_odds = ({m.value: p for m, p in line.end.outcomes()} for line in (best, other))
    made = best.end.production(best.seat)
    goods = [cost for cost, kind, _ in _GOODS.values() if _has_room(best.end, best.seat, kind)]
    nearest = min(goods, key=lambda cost: _cards_short(best.end, best.seat, cost), default=NOTHING)
    lacking = [kind for kind in Resource if best.own.hand[kind] < max(nearest[kind], 1)]
    gains = {k: (odds.get(k, 0) - other_odds.get(k, 0)) * (1 + 2 / (1 + made[k])) for k in lacking}
    if gains and gains[kind := max(gains, key=gains.__getitem__)] > 0.15:
        yield Fact(
            "victim's hand",
            gains[kind],
            f"gets {name_of(kind)}, which you need, {odds[kind]:.0%} of the time from "
            f"{name}, against {other_odds.get(kind, 0):.0%} from {spared}",
        )


def newly_affordable(state: State, seat: int, give: Counts, take: Counts) -> list[str]:
    """What a trade surely lets `seat` buy, for which the cards that it surely has fall short."""
    hand = state.hand(seat)
    after = [max(held - out, 0) + more for held, out, more in zip(hand, give, take, strict=True)]
    return [
        name
        for name, (cost, kind, _) in _GOODS.items()
        if all(map(ge, after, cost))
        and not all(map(ge, hand, cost))
        and _has_room(state, seat, kind)
    ]


def _victim_of(line: Line) -> int | None:
    if line.end.phase is not Phase.STEAL:
        return None
    return line.rivals[0] if len(line.rivals) == 1 else line.end.position().victim


def _held_by_rivals(line: Line, state: State) -> int:
    return sum(sum(own.hand) + own.unknown_resources for own in map(state.holdings, line.rivals))


def card_bought(best: Line, other: Line) -> Iterator[Fact]:
    if best.end.phase is not Phase.DRAW or other.end.phase is Phase.DRAW:
        return
    held = [pair for seat in best.rivals for pair in card_odds(best.end, seat).items()]
    point, knight = (
        max(0, best.end.unseen_cards[card] - sum(odds * cards[card] for cards, odds in held))
        / (sum(best.end.unseen_cards) - sum(odds * sum(cards) for cards, odds in held))
        for card in (Card.POINT, Card.KNIGHT)
    )
    yield Fact(
        "development card",
        3,
        f"buys a development card, which is a point {point:.0%} of the time and a knight "
        f"{knight:.0%}",
    )


def card_kept(best: Line, other: Line) -> Iterator[Fact]:
    for kind, card in PLAYS.items():
        name = card_words(card)
        if best.count(kind) > other.count(kind) and not other.turn_goes_on:
            gift = {Kind.ROAD_BUILDING: "free roads", Kind.YEAR_OF_PLENTY: "2 free cards"}
            if kind in gift:
                yield Fact("card played", 1.5, f"plays {name} now, for {gift[kind]}")
        elif other.count(kind) > best.count(kind):
            clause = f"keeps your {name} card for later"
            rivals = [c for c in PLAYS.values() if c is not card and best.own.cards[c]]
            waits = best.end.phase is Phase.DICE and not best.count(*PLAYS)
            if waits and rivals:
                clause = (
                    f"saves the turn's one card until after the roll, when it can be your "
                    f"{card_words(rivals[0])} instead of your {name}"
                )
            elif waits:
                clause = f"keeps your {name} card until you have seen the roll"
                if card is Card.KNIGHT and (odds := best.end.dice_odds()[7]) >= 0.1:
                    clause += f", and a 7 ({odds:.0%}) would move the robber without it"
            yield Fact("card kept", 1.4, clause)


def resources_kept(best: Line, other: Line) -> Iterator[Fact]:
    ours, theirs = (_bank_fee(line) for line in (best, other))
    if ours < theirs:
        clause = f"loses {counted(ours, 'card')} in bank trades instead of {theirs}"
        if not ours:
            clause = f"saves the {counted(theirs, 'card')} that trading with the bank costs"
        yield Fact("bank trades", 0.6 * (theirs - ours), clause)
    kept = tuple(max(a - b, 0) for a, b in zip(best.own.hand, other.own.hand, strict=True))
    if any(kept) and (ours >= theirs):
        made = best.end.production(best.seat)
        scarce = min((kind for kind in Resource if kept[kind]), key=made.__getitem__)
        if sum(best.own.hand) > sum(other.own.hand):
            extra = " and ".join(spell(kept).rsplit(", ", 1))
            yield Fact("cards kept", 0.3 * sum(kept), f"leaves an extra {extra} in your hand")
        elif made[scarce] < sum(made) / len(made) and _is_scarcer(scarce, best, other):
            yield Fact(
                "scarce card",
                0.4,
                f"leaves you more of a scarcer resource, {name_of(scarce)}, of which you produce "
                + (f"{made[scarce]} in 36 rolls" if made[scarce] else "none"),
            )


def _is_scarcer(kind: Resource, best: Line, other: Line) -> bool:
    """Whether the seat produces less of `kind` than of something that the other line keeps."""
    made = best.end.production(best.seat)
    return any(made[k] > made[kind] for k in Resource if other.own.hand[k] > best.own.hand[k])


def _bank_fee(line: Line) -> int:
    return sum(sum(move.give) - sum(move.take) for move in line.moves if move.kind is Kind.TRADE)


def _roll_is_next(line: Line) -> bool:
    return line.end.phase in (Phase.ROLL, Phase.DICE)


def _has_room(state: State, seat: int, kind: Kind) -> bool:
    own = state.holdings(seat)
    if kind is Kind.CITY:
        return bool(own.settlements) and len(own.cities) < MAX_CITIES
    if kind is Kind.SETTLEMENT:
        return can_settle(state, seat)
    return state.deck_size > 0


def _cards_short(state: State, seat: int, cost: Counts) -> int:
    """How many cards the hand lacks for `cost`, once its spare cards are traded with the bank."""
    rows = list(zip(state.hand(seat), cost, state.trade_rates(seat), strict=True))
    lacking = sum(max(price - held, 0) for held, price, _ in rows)
    return max(lacking - sum(max(held - price, 0) // rate for held, price, rate in rows), 0)


def _odds_of_paying(line: Line, cost: Counts) -> float:
    """A roll that forces a discard counts as a failure."""
    state = line.end if line.end.is_chance else line.end.after(Move(Kind.ROLL))
    rolled = ((state.after(roll), odds) for roll, odds in state.outcomes())
    return sum(
        odds
        for after, odds in rolled
        if not _cards_short(after, line.seat, cost) and not after.holdings(line.seat).discards_owed
    )
