"""What no single view shows: the rolls so far, and how long the rivals have kept their cards."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from catan.engine import Card, Holdings, Phase, Position, Resource, State
from catan.engine.geometry import CORNER_HEXES, PORT_CORNERS
from catan.engine.state import dice_after
from catan.engine.terms import CARD_COST, CITY_COST, ROAD_COST, SETTLEMENT_COST

Cards = NDArray[np.int64]
TOTALS = range(2, 13)
MOST_UNSEEN = 3  # rolls between two views that are worked out; more are only assumed
DOUBT = 4.0  # the log-odds that one card unaccounted for takes off a roll


class Memory:
    """Follows one game for one seat, through whichever views it is shown."""

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.rolls: list[tuple[int, int]] = []  # the seat and the total, for each turn
        self._last: Position | None = None  # the last view
        self._last_own: Position | None = None  # the first view of the seat's last turn
        self._ages: dict[int, tuple[int, ...]] = {}

    def recall(self, position: Position, total: int | None) -> Position:
        """Take in a view, and the `total` on its dice. Returns it with all that is remembered."""
        seats = position.rules.seats
        if position.rules.balanced_dice:
            self._note_rolls(position, total)
            position = replace(position, dice=dice_after(self.rolls, seats))
        before = self._last_own
        if position.turn == self.seat and (not before or before.turns_done < position.turns_done):
            self._ages = self._aged(before, position) if before else {}
            self._last_own = position
        self._last = position
        aged = (replace(held, card_ages=self._ages.get(i)) for i, held in enumerate(position.seats))
        return replace(position, seats=tuple(aged))

    def _aged(self, before: Position, after: Position) -> dict[int, tuple[int, ...]]:
        """One round later. As in the engine, a card that is played is taken to be the youngest."""
        found = {}
        for seat, (then, now) in enumerate(zip(before.seats, after.seats, strict=True)):
            ages = self._ages.get(seat, (0,) * then.unknown_cards)
            ages = ages[:-1] if now.played != then.played else tuple(age + 1 for age in ages)
            found[seat] = (*ages, *[0] * now.unknown_cards)[: now.unknown_cards]
        return {seat: ages for seat, ages in found.items() if seat != self.seat}

    def _note_rolls(self, position: Position, total: int | None) -> None:
        seats = position.rules.seats
        over = max(position.turns_done - 2 * seats, 0)
        shown = [(position.turn, total)] if total and len(self.rolls) <= over else []
        rollers = [(position.turn - back) % seats for back in range(over - len(self.rolls), 0, -1)]
        if rollers and self._last and len(rollers) <= MOST_UNSEEN:
            change = Change(self._last, position, self.seat)
            odds = [self._odds(position, roller) for roller in rollers]

            def weight(totals: Sequence[int]) -> float:
                prior = sum(math.log(each[n] + 1e-6) for each, n in zip(odds, totals, strict=True))
                return prior - DOUBT * change.misfit([*totals, *(n for _, n in shown)])

            best = max(itertools.product(TOTALS, repeat=len(rollers)), key=weight)
            self.rolls += zip(rollers, best, strict=True)
        else:
            for roller in rollers:  # so that the deck is at least refilled at the right time
                chances = self._odds(position, roller)
                self.rolls.append((roller, max(chances, key=chances.__getitem__)))
        self.rolls += shown

    def _odds(self, position: Position, roller: int) -> dict[int, float]:
        dice = dice_after(self.rolls, position.rules.seats)
        empty = Position(board=position.board, rules=position.rules, dice=dice)
        return State.from_position(empty).dice_odds(roller)


class Change:
    """What happened between two views, by which to judge the rolls that neither shows."""

    def __init__(self, before: Position, after: Position, seat: int) -> None:
        pairs = list(zip(before.seats, after.seats, strict=True))
        played = sum(np.subtract(now.played, then.played) for then, now in pairs)
        knights, monopolies, plenty = (
            int(np.take(played, card)) for card in (Card.KNIGHT, Card.MONOPOLY, Card.YEAR_OF_PLENTY)
        )
        self._gain = _in_hands(after) - _in_hands(before) + sum(_spent(*pair) for pair in pairs)
        self._own_gain = np.subtract(pairs[seat][1].hand, pairs[seat][0].hand) + _spent(
            *pairs[seat]
        )
        self._plenty, self._may_lose = 2 * plenty, math.inf if monopolies else knights
        self._robber_moved, self._knights = before.robber != after.robber, knights
        self._robber_was_due = before.phase in (Phase.DISCARD, Phase.ROBBER)
        self._may_discard = _in_hands(before).sum() > before.rules.discard_limit
        built = {corner for held in after.seats for corner in held.settlements + held.cities}
        built -= {*after.seats[seat].settlements, *after.seats[seat].cities}
        ports = [k for k, at in zip(after.board.ports, PORT_CORNERS, strict=True) if built & {*at}]
        self._rates = [{4, 4 - (None in ports), 2 if kind in ports else 4} for kind in Resource]
        # A knight before the roll moves the robber first.
        self._yields = [
            [_yields(before, held, robber) for held in before.seats]
            for robber in {before.robber, after.robber if knights else before.robber}
        ]
        self._seat = seat

    def misfit(self, totals: Sequence[int]) -> float:
        """About how many cards and moves of the robber these rolls leave unexplained."""
        sevens = totals.count(7)
        movers = sevens + self._knights + self._robber_was_due
        robber = 3 * (not movers if self._robber_moved else movers == 1)
        return robber + min(self._unexplained(each, totals, sevens) for each in self._yields)

    def _unexplained(self, yields: list[Cards], totals: Sequence[int], sevens: int) -> float:
        got = [each[list(totals)].sum(0) for each in yields]
        own, everyone = self._own_gain - got[self._seat], self._gain - sum(got)
        lost = -own.clip(None, 0).sum() - self._may_lose - sevens
        misfit = float(own.clip(0).sum() + max(lost, 0))
        # The rest is trades with the bank, a Year of Plenty, or discards.
        lots, bought = 0, int(everyone.clip(0).sum()) - self._plenty
        for paid, rates in zip(-everyone.clip(None, 0), self._rates, strict=True):
            rate = min(rates, key=lambda rate: (paid % rate, rate))
            lots, misfit = lots + paid // rate, misfit + min(paid % rate, 1) / 2
        if sevens and self._may_discard:
            return max(misfit - 2.5, 0) / 2 + max(bought - lots, 0)
        return misfit + abs(bought - lots) + lots / 10


def _in_hands(position: Position) -> Cards:
    hands = [position.unseen_resources, *(held.hand for held in position.seats)]
    found: Cards = np.sum(hands, 0)
    return found


def _spent(then: Holdings, now: Holdings) -> Cards:
    def cards(held: Holdings) -> int:
        return sum(held.cards) + held.unknown_cards + sum(held.played)

    cities = len(now.cities) - len(then.cities)
    free_roads = 2 * (now.played[Card.ROAD_BUILDING] - then.played[Card.ROAD_BUILDING])
    bought = (
        max(len(now.roads) - len(then.roads) - free_roads, 0),
        len(now.settlements) - len(then.settlements) + cities,
        cities,
        cards(now) - cards(then),
    )
    spent: Cards = np.dot(bought, (ROAD_COST, SETTLEMENT_COST, CITY_COST, CARD_COST))
    return spent


def _yields(position: Position, held: Holdings, robber: int | None) -> Cards:
    """By total and resource."""
    found, board = np.zeros((13, 5), np.int64), position.board
    for corner in (*held.settlements, *held.cities, *held.cities):
        for hex in CORNER_HEXES[corner]:
            if (resource := board.terrain[hex]) is not None and hex != robber:
                found[board.numbers[hex], resource] += 1
    return found
