"""Grades for offers, answers and trades between seats, and what each trade was worth.

Each is graded as if the trade that it asks for were made, against doing without and against the
other trades on the table. The figures are those of the advice, and a search must confirm a loss.
When the seat on turn is near the win, the search alone decides.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from catan.analysis.records.record import Event, actor, turn_number
from catan.analysis.review.deals import TALKING, Deal, Rater, ready_to_answer, weigh, without_offer
from catan.analysis.review.grades import DEALING, NOISE, Decision, Trade, stage_of
from catan.analysis.review.judge import Judge, is_sharp
from catan.analysis.review.knowledge import mildest
from catan.analysis.review.reasons.lines import rival_words
from catan.analysis.review.trades import Market
from catan.engine import Kind, Move, State
from catan.engine.terms import Counts, spell

_EFFORT = 4  # of a glance that confirms a loss
_WITHDRAW = Move(Kind.WITHDRAW)
_BAD = {
    Kind.ACCEPT: "bad trade accepted",
    Kind.DECLINE: "good trade declined",
    Kind.WITHDRAW: "good trade declined",
    Kind.PLAYER_TRADE: "bad trade made",
}


@dataclass(frozen=True)
class Haggling:
    """What the seats said and traded in one turn."""

    indices: tuple[int, ...]
    decisions: tuple[Decision, ...]
    trades: tuple[Trade, ...]


class _Choice(NamedTuple):
    move: Move
    change: float  # in the seat's win chance
    deal: Deal | None = None  # None for doing without


class _Grade(NamedTuple):
    played: _Choice
    best: _Choice
    why: str = ""

    @property
    def loss(self) -> float:
        return loss if (loss := self.best.change - self.played.change) > NOISE else 0.0


def dealings(events: Sequence[Event], states: Sequence[State]) -> Iterator[dict[int, Move]]:
    """For each turn that has any, its offers, answers and trades by index."""
    turns: defaultdict[int, dict[int, Move]] = defaultdict(dict)
    for index, (event, state) in enumerate(zip(events, states, strict=False)):
        if isinstance(event, Move) and event.kind in DEALING and state.rules.seats > 2:
            turns[state.turns_done][index] = event
    yield from turns.values()


def grade_dealings(
    judge: Judge,
    states: Sequence[State],
    moves: Mapping[int, Move],
    names: Sequence[str] = (),
    viewer: int | None = None,
) -> Haggling:
    """The gains from trades are as `viewer` sees them, or else the seat on turn."""
    made = {i: move for i, move in moves.items() if move.kind is Kind.PLAYER_TRADE}
    trades = tuple(_trade(judge, states[i], i, move, viewer) for i, move in made.items())
    charged: defaultdict[tuple[int, Counts, Counts], float] = defaultdict(float)
    decisions = []
    for index, state, move in _choices(states, moves):
        seat = actor(state, move)
        grade = partial(_grade, judge, seat=seat, move=move, names=names)
        found = mildest(state, seat, [move], grade, lambda g: g.loss if g else 0.0)
        if found is None:
            continue
        loss = found.loss
        if not found.played.deal and any(
            t.index > index and seat in (t.seat, t.partner) for t in trades
        ):
            loss = 0.0  # it held out for another trade, and got one
        if loss and (deal := found.played.deal or found.best.deal):
            # To offer a trade, offer it again and then make it is one mistake.
            terms = (seat, deal.give, deal.take)
            loss = loss - charged[terms] if loss - charged[terms] > NOISE else 0.0
            charged[terms] += loss
        decisions.append(_decision(judge, state.view(seat), index, found, loss))
    return Haggling(tuple(moves), tuple(decisions), trades)


def _choices(
    states: Sequence[State], moves: Mapping[int, Move]
) -> Iterator[tuple[int, State, Move]]:
    """Each move with the state before it, but for answers that were changed."""
    for index, move in moves.items():
        state = states[index]
        if move.kind is Kind.PLAYER_TRADE and state.phase not in TALKING:
            # A trade that was entered without its offer was still a choice of both sides.
            asked = state.after(Move(Kind.OFFER, None, move.give, move.take, state.turn))
            agreed = Move(Kind.ACCEPT, seat=move.value)
            yield index, asked, agreed
            yield index, asked.after(agreed), move
        elif move.seat in (None, state.turn) or not _is_changed(states, moves, index):
            yield index, state, move


def _is_changed(states: Sequence[State], moves: Mapping[int, Move], index: int) -> bool:
    later = index + 1
    while later in moves and states[later].phase in TALKING:
        if moves[later].seat == moves[index].seat:
            return True
        later += 1
    return False


def _rater(judge: Judge, viewer: int, searched: bool) -> Rater:
    if searched:
        return partial(judge.outlook, viewer=viewer, effort=_EFFORT)
    return partial(judge.estimate, viewer=viewer)


def _trade(judge: Judge, state: State, index: int, move: Move, viewer: int | None) -> Trade:
    seat = state.turn
    viewer = seat if viewer is None else viewer
    view = without_offer(state.view(viewer))
    rate = _rater(judge, viewer, is_sharp(view, seat))
    deal = weigh(rate, view, seat, move.value or 0, move.give, move.take)
    assert deal is not None  # it was made
    return Trade(index, seat, turn_number(state), move, deal.changes)


def _grade(judge: Judge, view: State, seat: int, move: Move, names: Sequence[str]) -> _Grade | None:
    """None if the seat had no choice."""
    judge.check_stop()
    view = view if seat == view.turn else ready_to_answer(view, seat)

    def graded(searched: bool) -> _Grade | None:
        market = Market(judge.net(view), view, seat, names, _rater(judge, seat, searched))
        passing, deals = _on_the_table(market, view, seat, move)
        if not deals:
            return None
        played = max((c for c in (passing, *deals) if c.move == move), key=lambda c: c.change)
        good = (c for c in deals if c.deal and c.deal.is_good)
        found = _Grade(played, max((played, passing, *good), key=lambda c: c.change))
        return found._replace(why=_why(market, found, names)) if found.loss else found

    found = graded(sharp := is_sharp(view, view.turn))
    if found and found.loss and not sharp and (second := graded(True)):
        return min(found, second, key=lambda grade: grade.loss)
    return found


def _on_the_table(
    market: Market, view: State, seat: int, move: Move
) -> tuple[_Choice, list[_Choice]]:
    """Doing without, and the trades that the seat could ask for or make, `move` among them."""

    def choices(*asked: tuple[Move, int, Counts, Counts]) -> list[_Choice]:
        deals = ((move, market.deal(partner, give, take)) for move, partner, give, take in asked)
        return [_Choice(move, deal.gain, deal) for move, deal in deals if deal]

    rivals = [other for other in range(view.rules.seats) if other != seat]
    if seat == view.turn and move.kind is Kind.OFFER:
        return _Choice(_WITHDRAW, 0.0), choices(*((move, r, move.give, move.take) for r in rivals))
    if seat == view.turn:
        offers = {r: offer for r in rivals if (offer := view.holdings(r).offer)}
        return _Choice(_WITHDRAW, 0.0), choices(
            *(
                (Move(Kind.PLAYER_TRADE, r, give, take), r, give, take)
                for r, (take, give) in offers.items()
            )
        )
    take, give = view.holdings(view.turn).offer or ((), ())
    deals = choices((Move(Kind.ACCEPT, seat=seat), view.turn, give, take))
    taken = 0.0
    if deals and deals[0].deal and any(view.holdings(r).offer == (give, take) for r in rivals):
        rival = market.rival_deal(deals[0].deal)
        taken = rival.changes[seat] if rival else 0.0
    passing = _Choice(Move(Kind.DECLINE, seat=seat), taken)
    if move.kind is Kind.OFFER:  # a counter-offer that cannot be met amounts to a no
        deals += choices((move, view.turn, move.give, move.take)) or [passing._replace(move=move)]
    return passing, deals


def _why(market: Market, grade: _Grade, names: Sequence[str]) -> str:
    def terms(deal: Deal) -> str:
        partner = rival_words(deal.partner, names)
        return f"Giving {partner} {spell(deal.give)} for {spell(deal.take)}"

    played, best = grade.played.deal, grade.best.deal
    words = [market.effect(deal, terms(deal)) for deal in (best, played) if deal]
    if not played and grade.played.change:
        words.append(f"A rival had said yes, and that trade costs you {-grade.played.change:.1%}.")
    return " ".join(words)


def _decision(judge: Judge, view: State, index: int, grade: _Grade, loss: float) -> Decision:
    move = grade.played.move
    seat, plan = actor(view, move), (move,)
    found = Decision(
        index=index,
        seat=seat,
        turn=turn_number(view),
        move=move,
        best=move,
        plan=plan,
        line=plan,
        win_chance=judge.estimate(without_offer(view), seat)[seat],
        loss=0.0,
        topic="",
        stage=stage_of(view),
        played=plan,
    )
    if deal := (grade.best.deal if loss else None) or grade.played.deal:
        found = replace(found, win_chance=deal.before[seat])
    chance = min(max(found.win_chance + grade.played.change, 0.0) + loss, 1.0)
    if not loss:
        return replace(found, win_chance=chance)
    better: tuple[Move, ...] = (grade.best.move,)
    topic = _BAD.get(move.kind, "bad counter-offer")
    if move.kind is Kind.OFFER and seat == view.turn:
        topic, better = "bad offer", judge.plan(view, seat, view.turns_done, _EFFORT).moves
    elif move.kind is grade.best.move.kind:
        topic = "choice of partner"
    return replace(
        found,
        best=better[0],
        plan=better,
        line=better,
        win_chance=chance,
        loss=loss,
        topic=topic,
        why=grade.why,
        facts=("trade",),
    )
