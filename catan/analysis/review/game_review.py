"""Was it me or the dice? Grades every decision and every chance event of a game."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from catan.analysis.records.record import Record
from catan.analysis.records.words import safe_names
from catan.analysis.review.grades import (
    SIMULATIONS,
    Decision,
    GameReview,
    Ledger,
    PlayerReview,
    Severity,
)
from catan.analysis.review.judge import Judge
from catan.analysis.review.knowledge import recording_seat
from catan.analysis.review.ledger import Fork, Piece, settle, weigh_outcomes
from catan.analysis.review.panel import WHOLE, Panel, Progress, part_of
from catan.analysis.review.playout import decide
from catan.analysis.review.runs import GradedRun, SearchedRun, runs, search_run
from catan.analysis.review.skill import Rate, band_of
from catan.analysis.review.trade_grades import TurnTrades, search_trades, trading_turns
from catan.analysis.review.verdicts import verdict
from catan.engine import Move

_SEARCHED = 0.35  # the share of the work that comes before the rollouts
WORST = 5


def review_game(
    record: Record,
    checkpoint: Path | None = None,
    *,
    simulations: int = SIMULATIONS,
    seed: int = 0,
    progress: Progress | None = None,
    threads: int | None = None,
) -> GameReview:
    """Grade a game's decisions and its luck. The same arguments always give the same review.

    Args:
        record: The game. One that was recorded from one seat is judged on what that seat knew.
            One that was taken over from other players is judged from there on.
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
    first = record.played_from
    tasks: dict[int, Callable[[Judge], SearchedRun | Fork | TurnTrades]] = {}
    for start, moves in runs(record.events[first:], states[first:]):
        tasks[first + start] = partial(search_run, states=states, start=first + start, moves=moves)
    for turn in trading_turns(record.events, states):
        if said := {index: move for index, move in turn.items() if index >= first}:
            tasks[min(said)] = partial(
                search_trades, states=states, moves=said, names=names, viewer=viewer
            )
    for index, event in enumerate(record.events[first:], first):
        if isinstance(event, Move) and event.is_chance and not states[index].is_over:
            tasks[index] = partial(
                weigh_outcomes, state=states[index], index=index, actual=event, viewer=viewer
            )
    with Panel(checkpoint, simulations, seed, threads) as panel:
        found = panel.run([tasks[i] for i in sorted(tasks)], part_of(progress, 0, _SEARCHED))
        searched = [piece for piece in found if not isinstance(piece, Fork)]
        graded = grade(panel, searched, names, part_of(progress, _SEARCHED, 1))
        pieces: list[Piece] = [*graded, *(piece for piece in found if isinstance(piece, Fork))]
        (account,) = panel.run([lambda j: settle(j, record.events, states, pieces, viewer, first)])
    if progress:
        progress(WHOLE, WHOLE)
    decisions = sorted((d for piece in graded for d in piece.decisions), key=lambda d: d.index)
    return GameReview(
        win_chances=account.graph,
        decisions=tuple(decisions),
        chances=account.chances,
        players=tuple(
            _player(record, seat, decisions, ledger) for seat, ledger in enumerate(account.ledgers)
        ),
        trades=tuple(t for piece in graded if isinstance(piece, TurnTrades) for t in piece.trades),
        viewer=viewer,
        first=first,
    )


def grade(
    panel: Panel,
    searched: Sequence[SearchedRun | TurnTrades],
    names: Sequence[str],
    progress: Progress | None = None,
) -> list[GradedRun | TurnTrades]:
    """Decide their contests, and give the reasons for the losses that stand."""
    decide(panel, [contest for piece in searched for contest in piece.contests], progress)
    tasks: list[Callable[[Judge], GradedRun | TurnTrades]] = [
        partial(piece.graded, names=names) for piece in searched
    ]
    return panel.run(tasks)


def _player(
    record: Record, seat: int, decisions: Sequence[Decision], ledger: Ledger
) -> PlayerReview:
    own = [d for d in decisions if d.seat == seat]
    errors = sorted((d for d in own if d.severity is not Severity.FINE), key=lambda d: -d.loss)
    name, rate = safe_names(record.names)[seat], Rate.of(d.loss for d in own)
    return PlayerReview(
        name=name,
        rate=rate,
        errors=len(errors),
        worst=tuple(errors[:WORST]),
        verdict=verdict(name, record.result_for(seat), record.is_forfeit, ledger),
        ledger=ledger,
        band=band_of(rate, record.start.rules),
    )
