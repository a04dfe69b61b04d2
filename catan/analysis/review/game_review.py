"""Was it me or the dice? Grades every decision and every chance event of a game."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from catan.analysis.records.record import Reason, Record
from catan.analysis.records.words import safe_names
from catan.analysis.review.grades import (
    SIMULATIONS,
    Decision,
    Ledger,
    PlayerReview,
    Review,
    Severity,
)
from catan.analysis.review.haggling import Haggling, dealings, grade_dealings
from catan.analysis.review.judge import Judge
from catan.analysis.review.knowledge import recording_seat
from catan.analysis.review.ledger import Fork, settle, weigh_outcomes
from catan.analysis.review.panel import Panel, Progress
from catan.analysis.review.runs import GradedRun, grade_run, runs
from catan.analysis.review.verdicts import verdict
from catan.engine import Move

WORST = 5


def review_game(
    record: Record,
    checkpoint: Path | None = None,
    *,
    simulations: int = SIMULATIONS,
    seed: int = 0,
    progress: Progress | None = None,
    threads: int | None = None,
) -> Review:
    """Grade a game's decisions and its luck. The same arguments always give the same review.

    Args:
        record: The game. One that was recorded from one seat of three or four is judged on what
            that seat knew.
        checkpoint: The net that judges it; by default nexus.
        simulations: The budget of each search.
        seed: Another seed gives a second opinion.
        progress: Called with (done, total) as the work goes on. It may raise to cancel it.
        threads: How many to work on; by default one for each core. It changes no result.
    """
    states, names = record.states(), safe_names(record.names)
    viewer = recording_seat(record, states)
    if viewer is not None:  # some recordings show cards that the seat itself did not see
        states = [state.view(viewer) for state in states]
    tasks: dict[int, Callable[[Judge], GradedRun | Fork | Haggling]] = {}
    for start, moves in runs(record.events, states):
        tasks[start] = partial(grade_run, states=states, start=start, moves=moves, names=names)
    for dealt in dealings(record.events, states):
        tasks[min(dealt)] = partial(
            grade_dealings, states=states, moves=dealt, names=names, viewer=viewer
        )
    for index, event in enumerate(record.events):
        if isinstance(event, Move) and event.is_chance:
            tasks[index] = partial(
                weigh_outcomes, state=states[index], index=index, actual=event, viewer=viewer
            )
    with Panel(checkpoint, simulations, seed, threads) as panel:
        found = panel.run([tasks[index] for index in sorted(tasks)], progress)
        (account,) = panel.run([lambda judge: settle(judge, record.events, states, found, viewer)])
    graded = (d for piece in found if not isinstance(piece, Fork) for d in piece.decisions)
    decisions = tuple(sorted(graded, key=lambda decision: decision.index))
    reason = record.ending.reason if record.ending else None
    forfeit = states[-1].winner is None and reason is Reason.FORFEIT
    return Review(
        win_chances=tuple(chances[0] for chances in account.graph),
        decisions=decisions,
        chances=account.chances,
        players=tuple(
            _player(record, forfeit, seat, decisions, ledger)
            for seat, ledger in enumerate(account.ledgers)
        ),
        seat_chances=account.graph,
        trades=tuple(t for piece in found if isinstance(piece, Haggling) for t in piece.trades),
        viewer=viewer,
    )


def _player(
    record: Record, forfeit: bool, seat: int, decisions: Sequence[Decision], ledger: Ledger
) -> PlayerReview:
    own = [d for d in decisions if d.seat == seat]
    errors = sorted((d for d in own if d.severity is not Severity.FINE), key=lambda d: -d.loss)
    winner, name = record.winner, safe_names(record.names)[seat]
    won = None if winner is None else winner == seat
    trades = ledger.trades if len(record.names) > 2 else None
    return PlayerReview(
        name=name,
        luck=ledger.luck,
        loss=ledger.loss,
        moves=len(own),
        errors=len(errors),
        worst=tuple(errors[:WORST]),
        verdict=verdict(name, won, forfeit, ledger.luck, ledger.loss, ledger.opponent_loss, trades),
        ledger=ledger,
        seats=len(record.names),
    )
