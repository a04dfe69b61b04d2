"""Grades for offers, answers and trades between seats, and what each trade was worth.

Each is graded as if the trade that it asks for were made, against doing without and against the
other trades on the table. The figures of the advice find a loss, or a search if the seat on turn is
near the win, and rollouts must confirm it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from catan.analysis.records.record import Event, actor, turn_number
from catan.analysis.review.appraisal import (
    OFFER_PHASES,
    Rater,
    Trade,
    ready_to_answer,
    weigh,
    without_offer,
)
from catan.analysis.review.grades import NOISE, Decision, MadeTrade, stage_of
from catan.analysis.review.judge import Judge, is_sharp
from catan.analysis.review.knowledge import mildest
from catan.analysis.review.market import Market
from catan.analysis.review.playout import Contest
from catan.analysis.review.reasons.lines import rival_words
from catan.engine import Kind, Move, State
from catan.engine.moves import TRADING
from catan.engine.terms import Counts, spell

_EFFORT = 2  # glances for each side of a trade, near the win
_WITHDRAW = Move(Kind.WITHDRAW)
_BAD = {
    Kind.ACCEPT: "bad trade accepted",
    Kind.DECLINE: "good trade declined",
    Kind.WITHDRAW: "good trade declined",
    Kind.PLAYER_TRADE: "bad trade made",
}


@dataclass(frozen=True)
class TurnTrades:
    """What the seats said and traded in one turn."""

    indices: tuple[int, ...]
    decisions: tuple[Decision, ...]
    trades: tuple[MadeTrade, ...]
    undecided: Mapping[Decision, Contest]

    @property
    def contests(self) -> tuple[Contest, ...]:
        return tuple(self.undecided.values())

    def graded(self, judge: Judge, names: Sequence[str] = ()) -> "TurnTrades":
        contests = self.undecided
        found = (contests[d].verdict_on(d) if d in contests else d for d in self.decisions)
        return replace(self, decisions=tuple(found), undecided={})


class _Choice(NamedTuple):
    move: Move
    change: float  # in the seat's win chance
    trade: Trade | None = None  # None for doing without
    rival: Trade | None = None  # which is then made in its place


class _Grade(NamedTuple):
    market: Market
    played: _Choice
    best: _Choice

    @property
    def loss(self) -> float:
        return loss if (loss := self.best.change - self.played.change) > NOISE else 0.0


def trading_turns(events: Sequence[Event], states: Sequence[State]) -> Iterator[dict[int, Move]]:
    """For each turn that has any, its offers, answers and trades by index."""
    turns: defaultdict[int, dict[int, Move]] = defaultdict(dict)
    for index, (event, state) in enumerate(zip(events, states, strict=False)):
        is_open = state.rules.has_trading and not state.is_over
        if isinstance(event, Move) and event.kind in TRADING and is_open:
            turns[state.turns_done][index] = event
    yield from turns.values()


def search_trades(
    judge: Judge,
    states: Sequence[State],
    moves: Mapping[int, Move],
    names: Sequence[str] = (),
    viewer: int | None = None,
) -> TurnTrades:
    """The gains from trades are as `viewer` sees them, or else the seat on turn."""
    made = {i: move for i, move in moves.items() if move.kind is Kind.PLAYER_TRADE}
    trades = tuple(_made(judge, states[i], i, move, viewer) for i, move in made.items())
    charged: set[tuple[int, Counts, Counts]] = set()
    decisions, contests = list[Decision](), {}
    for index, state, move in _choices(states, moves):
        seat = actor(state, move)
        grade = partial(_grade, judge, seat=seat, move=move, names=names)
        found = mildest(state, seat, [move], grade, lambda g: g.loss if g else 0.0)
        if found is None:
            continue
        view, line = state.view(seat), (move,)
        now = judge.estimate(without_offer(view), seat)[seat]
        chance = min(max(now + found.played.change, 0.0), 1.0)
        decision = Decision(index, seat, turn_number(view), stage_of(view), line, line, chance)
        trade = found.played.trade or found.best.trade
        held_out = not found.played.trade and any(
            t.index > index and seat in (t.seat, t.partner) for t in trades
        )
        # To offer a trade, offer it again and then make it is one mistake.
        if trade and found.loss and not held_out and (seat, trade.give, trade.take) not in charged:
            charged.add((seat, trade.give, trade.take))
            decision = _doubted(judge, view, decision, found, names)
            ends = _end(found.best, trade), _end(found.played, trade)
            contests[decision] = Contest(seat, (decision.better, line), ends, found.loss)
        decisions.append(decision)
    return TurnTrades(tuple(moves), tuple(decisions), trades, contests)


def _end(choice: _Choice, at_stake: Trade) -> State:
    made = choice.trade or choice.rival
    return made.states[1] if made else at_stake.states[0]


def _choices(
    states: Sequence[State], moves: Mapping[int, Move]
) -> Iterator[tuple[int, State, Move]]:
    """Each move with the state before it, but for answers that were changed."""
    for index, move in moves.items():
        state = states[index]
        if move.kind is Kind.PLAYER_TRADE and state.phase not in OFFER_PHASES:
            # A trade that was entered without its offer was still a choice of both sides.
            asked = state.after(Move(Kind.OFFER, None, move.give, move.take, state.turn))
            agreed = Move(Kind.ACCEPT, seat=move.value)
            yield index, asked, agreed
            yield index, asked.after(agreed), move
        elif move.seat in (None, state.turn) or not _is_changed(states, moves, index):
            yield index, state, move


def _is_changed(states: Sequence[State], moves: Mapping[int, Move], index: int) -> bool:
    later = index + 1
    while later in moves and states[later].phase in OFFER_PHASES:
        if moves[later].seat == moves[index].seat:
            return True
        later += 1
    return False


def _rater(judge: Judge, view: State) -> Rater:
    is_near_win = is_sharp(view, view.turn)
    return partial(judge.outlook, effort=_EFFORT) if is_near_win else judge.trading_chances


def _made(judge: Judge, state: State, index: int, move: Move, viewer: int | None) -> MadeTrade:
    seat = state.turn
    eyes = seat if viewer is None else viewer
    view = without_offer(state.view(eyes))
    rate = _rater(judge, view)
    trade = weigh(lambda end: rate(end, eyes), view, seat, move.value or 0, move.give, move.take)
    assert trade is not None  # it was made
    return MadeTrade(index, seat, turn_number(state), move, trade.changes)


def _grade(judge: Judge, view: State, seat: int, move: Move, names: Sequence[str]) -> _Grade | None:
    """None if the seat had no choice."""
    judge.check_stop()
    view = view if seat == view.turn else ready_to_answer(view, seat)
    market = Market(_rater(judge, view), view, seat, names)
    passing, trades = _on_the_table(market, view, seat, move)
    if not trades:
        return None
    played = max((c for c in (passing, *trades) if c.move == move), key=lambda c: c.change)
    good = (c for c in trades if c.trade and c.trade.is_good)
    return _Grade(market, played, max((played, passing, *good), key=lambda c: c.change))


def _on_the_table(
    market: Market, view: State, seat: int, move: Move
) -> tuple[_Choice, list[_Choice]]:
    """Doing without, and the trades that the seat could ask for or make, `move` among them."""

    def choices(*asked: tuple[Move, int, Counts, Counts]) -> list[_Choice]:
        trades = ((move, market.trade(partner, give, take)) for move, partner, give, take in asked)
        return [_Choice(move, trade.gain, trade) for move, trade in trades if trade]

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
    trades, rival = choices((Move(Kind.ACCEPT, seat=seat), view.turn, give, take)), None
    if trades and trades[0].trade and any(view.holdings(r).offer == (give, take) for r in rivals):
        rival = market.rival_trade(trades[0].trade)
    change = rival.changes[seat] if rival else 0.0
    passing = _Choice(Move(Kind.DECLINE, seat=seat), change, None, rival)
    if move.kind is Kind.OFFER:  # a counter-offer that cannot be met amounts to a no
        trades += choices((move, view.turn, move.give, move.take)) or [passing._replace(move=move)]
    return passing, trades


def _why(grade: _Grade, names: Sequence[str]) -> str:
    """Without the net's figures, since the loss is the rollouts'."""

    def terms(trade: Trade) -> str:
        return f"{rival_words(trade.partner, names)} {spell(trade.give)} for {spell(trade.take)}"

    played, best, market = grade.played.trade, grade.best.trade, grade.market
    if best:
        words = [f"Giving {terms(best)} is better for you than"]
        words += [f"giving {terms(played)}." if played else "doing without.", *market.goods(best)]
        words += ["A rival had said yes, and that trade harms you."] * bool(grade.played.rival)
        return " ".join(words)
    assert played is not None
    helps = f", and helps {rival_words(played.partner, names)}"
    harm = f"Giving {terms(played)} harms you{helps * (played.changes[played.partner] > 0)}."
    return " ".join([harm, *market.goods(played)])


def _doubted(
    judge: Judge, view: State, found: Decision, grade: _Grade, names: Sequence[str]
) -> Decision:
    """With the better move and the reason, which stand if the rollouts agree."""
    move, topic = found.move, _BAD.get(found.move.kind, "bad counter-offer")
    better: tuple[Move, ...] = (grade.best.move,)
    if move.kind is Kind.OFFER and found.seat == view.turn:
        topic, better = "bad offer", judge.best_run(view, found.seat).moves
    elif move.kind is grade.best.move.kind:
        topic = "choice of partner"
    return replace(found, better=better, topic=topic, why=_why(grade, names), facts=("trade",))
