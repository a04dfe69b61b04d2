"""The coach on the board: the review, rollouts, progress and practice."""

from collections.abc import Callable, Sequence
from functools import reduce

from catan.analysis import Record, format_position, parse_position
from catan.analysis.records.record import Event, turn_number
from catan.analysis.records.words import line_words, safe_names, turn_words
from catan.analysis.reports.summary import summarise
from catan.analysis.reports.tallies import tally
from catan.analysis.review import verdicts
from catan.analysis.review.advice import advise, distinct_runs
from catan.analysis.review.appraisal import OFFER_PHASES
from catan.analysis.review.coach import Coach
from catan.analysis.review.grades import SETUP, Decision, MadeTrade, PlayedOut, stage_of
from catan.analysis.review.judge import ready_for, run_goes_on
from catan.analysis.review.knowledge import is_shown
from catan.analysis.review.practice import can_retry, fresh_opening
from catan.analysis.review.reasons import explain, own_run
from catan.analysis.review.skill import band_limits, has_bands
from catan.engine import Board, Move, Phase, State
from catan.engine.moves import TRADING
from catan.engine.terms import check_int
from catan.web import protocol
from catan.web.library import GamesLibrary
from catan.web.progress import Digests
from search.web.view import Json, Mistake, Progress, Question, Review, Verdict, View

Asked = Question[State, Event]

_MOST_LINES = 4
_MOST_RETRIES = 50


class Coaching:
    def __init__(self, view: View[State, Event], library: GamesLibrary, coach: Coach) -> None:
        self._view, self._coach, self._digests = view, coach, Digests(library, coach)
        self.services: dict[str, Callable[[Asked, Progress], Json]] = {
            "play_out": self._play_out,
            "progress": self._progress,
            "past_mistakes": self._past_mistakes,
            "opening": self._opening,
            "mark": self._mark,
        }

    def review(self, record: Record, progress: Progress) -> Review:
        found, states, tallies = (
            self._coach.review(record, progress),
            record.states(),
            tally(record),
        )
        self._digests.keep(record, found)
        names, ledgers = safe_names(record.names), verdicts.ledger_columns(found)
        players = [
            Verdict(
                player.verdict,
                verdicts.figures(player),
                protocol.VerdictDetails(
                    ledger=ledgers[seat],
                    cards=cards.rows(),
                    rolls=tallies.rolls,
                    trades=[_trade(t, names) for t in found.trades if seat in (t.seat, t.partner)],
                    basis=verdicts.basis_words(found),
                ),
            )
            for seat, (player, cards) in enumerate(zip(found.players, tallies.cards, strict=True))
        ]
        luck = {chance.index: chance.luck for chance in found.chances}
        mistakes = [self._mistake(states[error.index], error, names) for error in found.errors]
        return Review(found.win_chances, luck, mistakes, players)

    def _mistake(self, state: State, error: Decision, names: Sequence[str]) -> Mistake:
        can_play_out = is_shown(state, error.seat) and not error.is_trading
        lines = [self._encoded(state, line) for line in (error.better, error.played)]
        rollouts = error.played_out
        details: protocol.MistakeDetails = {
            **_place(state, error.seat),
            "lines": lines if can_play_out else None,
            "played_out": _rollouts(state.board, rollouts, names) if rollouts else None,
        }
        return Mistake(
            step=error.index,
            seat=error.seat,
            grade=error.severity,
            loss=error.loss,
            played=verdicts.played_words(state, error, names),
            best=line_words(state.board, error.compared[0], names),
            why=f"{error.topic.capitalize()}. {error.why}",
            details=details,
        )

    def _play_out(self, question: Asked, progress: Progress) -> protocol.PlayedOut:
        """The `lines` of the details, from their `position` or else from the one on the board."""
        details = details_of(question)
        state = position_in(details) if "position" in details else question.state
        if "position" not in details and state.to_move != question.seat:
            raise ValueError("only a decision of the side whose cards you see can be played out")
        if state.phase in OFFER_PHASES:
            raise ValueError("rollouts make no trades, so an open offer cannot be played out")
        try:
            lines = [own_run(state, map(self._move, line)) for line in details["lines"]]
        except (KeyError, TypeError):
            raise ValueError("rollouts need lines of moves") from None
        if not (runs := distinct_runs(state, lines)[:_MOST_LINES]):
            raise ValueError("nobody has a move to choose here")
        return _rollouts(state.board, self._coach.play_out(state, runs, progress), question.names)

    def _progress(self, question: Asked, progress: Progress) -> protocol.ProgressFound:
        """With `review` in the details, the games that wait for one are reviewed first."""
        digests, review = self._digests, details_of(question).get("review")
        games = digests.review_the_rest(progress) if review else digests.own_games(progress)
        waiting = sum(game.outing is None for game in games)
        outings = [game.outing for game in games if game.outing and game.outing.overall.moves]
        if not outings:
            return {"waiting": waiting, "trend": None}
        summary = summarise("Reviewed", outings)
        trend: protocol.Trend = {
            "title": summary.title,
            "averages": summary.averages,
            "bands": band_limits() if has_bands(summary.rules) else {},
            "phases": {stage: str(rate) for stage, rate in summary.stages.items()},
            "habits": summary.habits,
            "games": [
                {
                    "key": outing.file,
                    "date": outing.date,
                    "result": outing.result,
                    "rate": outing.overall.error_rate,
                    "phases": {
                        stage: rate.error_rate
                        for stage, rate in outing.stages.items()
                        if rate.moves
                    },
                }
                for outing in summary.trend
            ],
        }
        return {"waiting": waiting, "trend": trend}

    def _past_mistakes(self, _: Asked, progress: Progress) -> Sequence[protocol.Exercise]:
        """The person's costliest errors in the games that have been reviewed."""
        games = self._digests.own_games(progress)
        slips = [(game, slip) for game in games if game.outing for slip in game.outing.slips]
        questions: list[protocol.Exercise] = []
        for game, slip in sorted(slips, key=lambda pair: -pair[1].loss)[:_MOST_RETRIES]:
            if (record := self._digests.record(game)) is None:
                continue
            state, names = record.states()[slip.step], safe_names(record.names)
            error = _error(state, game.seat, slip.better, slip.played, slip.loss, slip.why)
            if not (game.outing and can_retry(state, error)):
                continue
            where = " of ".join(filter(None, (turn_words(slip.turn), game.outing.date)))
            questions.append(
                {
                    **_place(state, game.seat),
                    "task": f"You lost {slip.loss:.1%} here ({where}). Find a better way.",
                    "played": verdicts.played_words(state, error, names),
                    "names": names,
                    "lesson": {
                        "better": self._encoded(state, slip.better),
                        "played": self._encoded(state, slip.played),
                        "loss": slip.loss,
                        "why": slip.why,
                    },
                }
            )
        return questions

    def _opening(self, question: Asked, _: Progress) -> protocol.Exercise:
        """For as many seats as the game on the board has."""
        seats = question.state.rules.seats
        start, moves = fresh_opening(self._coach.judge(), question.seed, seats)
        state = reduce(State.after, moves, start)
        task, place = "Place the best settlement and road.", _place(state, state.turn)
        return {**place, "task": task, "played": "", "names": None, "lesson": None}

    def _mark(
        self, question: Asked, progress: Progress
    ) -> protocol.Mark | protocol.Unfinished | None:
        """Grade the moves on the board as an answer to the details' position, if they are one."""
        details, names = details_of(question), question.names
        state = position_in(details)
        seat, error = state.to_move or 0, self._lesson(state, details.get("lesson"))
        if details.get("give_up"):
            if error:
                return {"best": line_words(state.board, error.better, names), "why": error.why}
            best = self._coach.judge().best_run(state, seat).moves
            why = self._praise(state, best, names)
            return {"best": line_words(state.board, best, names), "why": why}
        answer = own_run(state, (move for move in question.moves if isinstance(move, Move)))
        if not answer:
            return None
        end = reduce(State.after, answer, state)
        if run_goes_on(state, end, seat) and not any(move.kind in TRADING for move in answer):
            rest = "Finish your turn" if end.phase is Phase.MAIN else "Go on"
            so_far = line_words(state.board, answer, names)
            return {"unfinished": f"So far: {so_far}. {rest} to have your answer marked."}
        mark = self._coach.mark(state, answer, error, names, progress)
        return {
            "solved": mark.solved,
            "grade": mark.severity,
            "words": f"{mark.words}: {line_words(state.board, answer, names)}.",
            "best": line_words(state.board, mark.best, names) if mark.loss else "",
            "why": mark.why or (error.why if error else self._praise(state, answer, names)),
        }

    def _praise(self, state: State, run: Sequence[Move], names: Sequence[str]) -> str:
        """What speaks for a good opening, against the best one that starts elsewhere."""
        if state.phase not in SETUP:
            return ""
        options = advise(
            state, self._coach.checkpoint, simulations=self._coach.simulations // 5 + 1
        )
        rival = next((option.run for option in options if option.move != run[0]), None)
        if rival is None or not (reason := explain(state, run, rival, names=names)).facts:
            return ""
        return reason.words(f"Compared with “{line_words(state.board, rival, names)}”, it")

    def _lesson(self, state: State, lesson: Json) -> Decision | None:
        """The error that _past_mistakes() sent along with its question."""
        match lesson:
            case None:
                return None
            case {"better": [_, *_], "played": [_, *_], "loss": float() | int(), "why": str()}:
                better, played = ([*map(self._move, lesson[key])] for key in ("better", "played"))
                loss, why = lesson["loss"], lesson["why"]
                return _error(state, state.to_move or 0, better, played, loss, why)
        raise ValueError("a lesson is two lines of moves, a loss and a reason")

    def _encoded(self, state: State, line: Sequence[Move]) -> list[protocol.Move]:
        return [self._view.encode(state, move) for move in line]

    def _move(self, encoded: Json) -> Move:
        move = self._view.decode(encoded)
        if not isinstance(move, Move):
            raise ValueError("rollouts need lines of moves")
        return move


def position_in(details: Json) -> State:
    """The state that _place() wrote down."""
    text, seat = details.get("position"), details.get("seat")
    if not isinstance(text, str) or type(seat) is not int:
        raise ValueError("a place to study is a position's text and a seat")
    position = parse_position(text)
    check_int("the seat", seat, 0, position.rules.seats - 1)
    return ready_for(State.from_position(position), seat)


def _error(
    state: State, seat: int, better: Sequence[Move], played: Sequence[Move], loss: float, why: str
) -> Decision:
    turn, stage = turn_number(state), stage_of(state)
    return Decision(0, seat, turn, stage, tuple(played), tuple(better), loss, loss, why=why)


def _place(state: State, seat: int) -> protocol.Place:
    return {"position": format_position(state.view(seat).position()), "seat": seat}


def details_of(question: Asked) -> dict[str, Json]:
    return question.details if isinstance(question.details, dict) else {}


def _trade(trade: MadeTrade, names: Sequence[str]) -> protocol.ReviewedTrade:
    return {
        "step": trade.index,
        "turn": trade.turn,
        "words": verdicts.trade_words(trade, names),
        "gains": [(seat, trade.gains[seat]) for seat in (trade.seat, trade.partner)],
    }


def _rollouts(board: Board, found: PlayedOut, names: Sequence[str]) -> protocol.PlayedOut:
    rows = verdicts.played_out_rows(board, found, names)
    return {"verdict": verdicts.played_out_words(found), "rows": rows}
