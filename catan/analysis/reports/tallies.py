"""What the dice and the robber did in a game, counted from its moves alone."""

from collections import Counter
from dataclasses import dataclass

from catan.analysis.records.record import Record
from catan.engine import Kind, Move, State
from catan.engine.board import pips
from catan.engine.geometry import HEX_CORNERS

_WAYS = {total: 6 - abs(total - 7) for total in range(2, 13)}  # out of 36


@dataclass(frozen=True)
class Roll:
    total: int
    rolled: int
    expected: float  # by the odds of two dice, which balanced dice keep to in the long run


@dataclass
class Cards:
    """One seat's resource cards."""

    income: int = 0  # from rolls
    expected_income: float = 0.0  # at those odds, with the robber where it stood
    blocked: int = 0  # not paid, because of the robber
    stolen: int = 0  # by the robber
    discarded: int = 0  # to 7s
    monopolised: int = 0  # by another seat

    def rows(self) -> dict[str, str]:
        return {
            "income from rolls": str(self.income),
            "expected income": f"{self.expected_income:.1f}",
            "blocked by the robber": str(self.blocked),
            "stolen by the robber": str(self.stolen),
            "discarded to 7s": str(self.discarded),
            "lost to monopolies": str(self.monopolised),
        }


@dataclass(frozen=True)
class Tallies:
    rolls: tuple[Roll, ...]  # 2 to 12
    cards: tuple[Cards, ...]


def tally(record: Record) -> Tallies:
    """Without the moves that were taken over from another game."""
    first, cards = record.played_from, tuple(Cards() for _ in record.names)
    states = record.states()[first:]
    rolled: Counter[int | None] = Counter()
    for move, before, after in zip(record.events[first:], states, states[1:], strict=False):
        if not isinstance(move, Move):
            continue
        rivals = [seat for seat in range(len(cards)) if seat != before.turn]
        if move.kind is Kind.DICE:
            rolled[move.value] += 1
            for seat, own in enumerate(cards):
                _count_roll(own, seat, move, before, after)
        elif move.kind is Kind.STEAL:
            for rival in rivals:
                cards[rival].stolen += _gain(rival, after, before)
        elif move.kind is Kind.DISCARD:
            cards[move.seat or 0].discarded += sum(move.give) + (move.value or 0)
        elif move.kind is Kind.MONOPOLY:
            for rival in rivals:
                cards[rival].monopolised += _gain(rival, after, before)
    rolls = (Roll(total, rolled[total], n * rolled.total() / 36) for total, n in _WAYS.items())
    return Tallies(tuple(rolls), cards)


def _count_roll(cards: Cards, seat: int, roll: Move, before: State, after: State) -> None:
    cards.income += _gain(seat, before, after)
    own, corners = before.holdings(seat), HEX_CORNERS[before.robber]
    number = before.board.numbers[before.robber]
    blocked = sum((c in own.settlements) + 2 * (c in own.cities) for c in corners)
    cards.expected_income += (sum(before.production(seat)) - blocked * pips(number)) / 36
    if number == roll.value:
        cards.blocked += blocked


def _gain(seat: int, before: State, after: State) -> int:
    return after.hand_size(seat) - before.hand_size(seat)
