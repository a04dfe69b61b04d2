"""What the dice and the robber did in a game, counted from its moves alone."""

from collections import Counter
from dataclasses import dataclass

from catan.analysis.records.record import Record
from catan.engine import Kind, Move, State
from catan.engine.geometry import HEX_CORNERS


@dataclass(frozen=True)
class Roll:
    total: int
    rolled: int
    expected: float  # the sum of its odds at each roll, which balanced dice change as they go


@dataclass
class Cards:
    """One seat's resource cards."""

    income: int = 0  # from rolls
    expected_income: float = 0.0  # at the odds of each roll, with the robber where it stood
    blocked: int = 0  # not paid, because of the robber
    stolen: int = 0  # by the robber
    discarded: int = 0  # to 7s
    monopolised: int = 0  # by the opponent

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
    cards: tuple[Cards, Cards]


def tally(record: Record) -> Tallies:
    states, cards = record.states(), (Cards(), Cards())
    rolled: Counter[int | None] = Counter()
    expected = dict.fromkeys(range(2, 13), 0.0)
    for move, before, after in zip(record.events, states, states[1:], strict=False):
        if not isinstance(move, Move):
            continue
        rival = 1 - before.turn
        if move.kind is Kind.DICE:
            rolled[move.value] += 1
            for total, odds in before.dice_odds().items():
                expected[total] += odds
            for seat, own in enumerate(cards):
                _count_roll(own, seat, move, before, after)
        elif move.kind is Kind.STEAL:
            cards[rival].stolen += 1
        elif move.kind is Kind.DISCARD:
            cards[move.seat or 0].discarded += sum(move.give)
        elif move.kind is Kind.MONOPOLY:
            cards[rival].monopolised += _gain(rival, after, before)
    return Tallies(tuple(Roll(total, rolled[total], n) for total, n in expected.items()), cards)


def _count_roll(cards: Cards, seat: int, roll: Move, before: State, after: State) -> None:
    cards.income += _gain(seat, before, after)
    for other, odds in before.outcomes():
        cards.expected_income += odds * _gain(seat, before, before.after(other))
    if before.board.numbers[before.robber] == roll.value:
        own, corners = before.holdings(seat), HEX_CORNERS[before.robber]
        cards.blocked += sum((c in own.settlements) + 2 * (c in own.cities) for c in corners)


def _gain(seat: int, before: State, after: State) -> int:
    return sum(after.hand(seat)) - sum(before.hand(seat))
