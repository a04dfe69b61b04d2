"""Facts about the cards in hand: what they pay for, what they risk, and what is won or kept."""

from collections.abc import Iterator
from operator import ge

from catan.analysis.records.words import card_words, hex_words, listed
from catan.analysis.review.reasons.island import blocked, can_settle
from catan.analysis.review.reasons.lines import Fact, Line, counted, outcome_odds
from catan.engine import Card, Kind, Move, Phase, Resource, State
from catan.engine.moves import CARD_PLAYS, COSTS
from catan.engine.terms import (
    MAX_CITIES,
    NOTHING,
    Counts,
    name_of,
    spell,
)

_LIKELY = 0.3  # the odds of a knight from which a card is bought for one
_HOME_STRETCH = 4  # points short of the win

# What can be bought: the move that buys it, and the weight of having the cards for it.
_GOODS: dict[str, tuple[Kind, float]] = {
    "a city": (Kind.CITY, 5),
    "a settlement": (Kind.SETTLEMENT, 4),
    "a development card": (Kind.BUY_CARD, 2),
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
    if best.end.phase is Phase.DRAW:  # card_bought() tells of it
        return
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
    for name, (kind, weight) in _GOODS.items():
        cost = COSTS[kind]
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
    doubt = any(best.start.holdings(rival).unknown_resources for rival in best.rivals)
    if ours > theirs and named:
        robbed = (r for r in best.rivals if best.end.hand_size(r) < best.start.hand_size(r))
        source = listed([*map(best.name, robbed)])
        clause = f"takes {'about ' * doubt}{ours} {name_of(Resource(named[0]))} from {source}"
        if theirs:
            clause += f" instead of {counted(theirs, 'card')}"
        yield Fact("monopoly", 1.2 * (ours - theirs), clause)
    spent = [move.value or 0 for move in other.moves if move.kind is Kind.MONOPOLY]
    if spent and not named:
        haul = f"{'about ' * doubt}{theirs} {name_of(Resource(spent[0]))}"
        yield Fact("monopoly", 3, f"keeps your monopoly card for a better haul than {haul}")
    if best.steals and not other.steals:
        whom = "" if best.end.victim is None else f" from {best.name(best.end.victim)}"
        yield Fact("steal", 1.8, f"steals a card{whom}")


def victim(best: Line, other: Line) -> Iterator[Fact]:
    """Why to rob one seat rather than another: its lead, and the cards that it may hold."""
    ours, theirs = best.end.victim, other.end.victim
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
    goods = [COSTS[kind] for kind, _ in _GOODS.values() if _has_room(best.end, best.seat, kind)]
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
        for name, (kind, _) in _GOODS.items()
        if all(map(ge, after, COSTS[kind]))
        and not all(map(ge, hand, COSTS[kind]))
        and _has_room(state, seat, kind)
    ]


def _held_by_rivals(line: Line, state: State) -> int:
    return sum(map(state.hand_size, line.rivals))


def card_bought(best: Line, other: Line) -> Iterator[Fact]:
    if best.end.phase is not Phase.DRAW or other.end.phase is Phase.DRAW:
        return
    odds = outcome_odds(best.end)
    point, knight = (odds.get(Move(Kind.DRAW, card), 0.0) for card in (Card.POINT, Card.KNIGHT))
    end, seat, buys = best.end, best.seat, "buys a development card"
    armies = {s: end.holdings(s).played[Card.KNIGHT] for s in best.rivals}
    rival = max(armies, key=armies.__getitem__)
    knights = best.own.played[Card.KNIGHT] + best.own.cards[Card.KNIGHT]
    needed, held = end.rules.points - end.points(seat), other.end.hand_size(seat)
    a_knight = f"{buys}, which {knight:.0%} of the time is a knight"
    facts = []
    if knight >= _LIKELY and (cards := blocked(end, seat)) and not best.own.cards[Card.KNIGHT]:
        clause = f"{a_knight} to move the robber off your {hex_words(end.board, end.robber)}"
        facts.append(Fact("card for the robber", 2 + 0.4 * cards, clause))
    if knight >= _LIKELY and knights and abs(knights - armies[rival]) <= 2:
        clause = (
            f"{a_knight} for the army race, in which you have {knights} "
            f"and {best.name(rival)} has played {armies[rival]}"
        )
        facts.append(Fact("card for the army", 3.5, clause))
    if point >= _LIKELY / 2 and 1 < needed <= _HOME_STRETCH:
        clause = (
            f"{buys}, which {point:.0%} of the time is one of the {needed} points that you lack"
        )
        facts.append(Fact("card for a point", 3 + 3 / needed, clause))
    if held > max(end.rules.discard_limit, end.hand_size(seat)):
        clause = (
            f"{buys} with cards that a 7 would put at risk: the other line keeps {held} in hand"
        )
        facts.append(Fact("card before a 7", 3, clause))
    buildings = [k for k in (Kind.CITY, Kind.SETTLEMENT) if _has_room(other.end, seat, k)]
    short = min((_cards_short(other.end, seat, COSTS[kind]) for kind in buildings), default=None)
    if (short is None or short > 1) and not other.count(Kind.CITY, Kind.SETTLEMENT):
        lack = f"is {short} cards short of any building" if short else "has nowhere to build"
        facts.append(
            Fact(
                "idle cards", 2, f"{buys} with cards that lie idle in the other line, which {lack}"
            )
        )
    plain = f"{buys}, which is a point {point:.0%} of the time and a knight {knight:.0%}"
    yield max(facts, key=lambda fact: fact.weight, default=Fact("development card", 1, plain))


def card_kept(best: Line, other: Line) -> Iterator[Fact]:
    for kind, card in CARD_PLAYS.items():
        name = card_words(card)
        if best.count(kind) > other.count(kind) and not other.turn_goes_on:
            gift = {Kind.ROAD_BUILDING: "free roads", Kind.YEAR_OF_PLENTY: "2 free cards"}
            if kind in gift:
                yield Fact("card played", 1.5, f"plays {name} now, for {gift[kind]}")
        elif other.count(kind) > best.count(kind) and kind is not Kind.MONOPOLY:
            clause = f"keeps your {name} card for later"
            rivals = [c for c in CARD_PLAYS.values() if c is not card and best.own.cards[c]]
            waits = best.end.phase is Phase.DICE and not best.count(*CARD_PLAYS)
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
        if sum(best.own.hand) > sum(other.own.hand) + 1:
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
