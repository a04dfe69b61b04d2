"""What the commands print with --json. Seats are in order of play."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from catan.analysis.records.record import Record
from catan.analysis.records.words import move_words
from catan.analysis.reports.summary import Outing, Rate, Summary
from catan.analysis.reports.tallies import tally
from catan.analysis.review.advice import Option
from catan.analysis.review.grades import Decision, PlayedOut, Review
from catan.analysis.review.skill import band_of
from catan.analysis.review.verdicts import played_out_words
from catan.engine import Board


def record_json(record: Record) -> dict[str, Any]:
    end = record.states()[-1]
    return {
        "names": record.names,
        "rolls": record.rolls,
        "points": [end.points(seat) for seat in range(len(record.names))],
        "winner": record.winner,
        "ending": record.ending.reason if record.ending else None,
        "events": len(record.events),
    }


def review_json(record: Record, review: Review) -> dict[str, Any]:
    board, tallies = record.start.board, tally(record)
    players = [
        {
            "name": player.name,
            "luck": player.luck,
            "loss": player.loss,
            "unexplained": player.unexplained,
            "ledger": asdict(player.ledger),
            "moves": player.moves,
            "errors": player.errors,
            "error_rate": player.error_rate,
            "band": band_of(player.error_rate, player.moves),
            "cards": asdict(cards),
            "worst": [_decision(board, d) for d in player.worst],
            "verdict": player.verdict,
        }
        for player, cards in zip(review.players, tallies.cards, strict=True)
    ]
    chances = [
        {
            "index": c.index,
            "seat": c.seat,
            "turn": c.turn,
            "move": move_words(board, c.move),
            "luck": c.luck,
        }
        for c in review.chances
    ]
    return record_json(record) | {
        "players": players,
        "moves": [_decision(board, d) for d in review.decisions],
        "chances": chances,
        "win_chances": review.win_chances,
        "dice": [asdict(roll) for roll in tallies.rolls],
    }


def advice_json(
    board: Board, options: Sequence[Option], played_out: PlayedOut | None
) -> dict[str, Any]:
    advice = [
        {
            "move": move_words(board, option.move),
            "win_chance": option.win_chance,
            "line": [move_words(board, move) for move in option.line],
            "why": option.why,
        }
        for option in options
    ]
    return {"advice": advice, "played_out": _played_out(board, played_out)}


def summary_json(summary: Summary, skipped: dict[str, str]) -> dict[str, Any]:
    history = [
        {"file": o.file, "date": o.date, "result": o.result, "luck": o.luck} | _rates(o)
        for o in summary.history
    ]
    return {
        "player": summary.player,
        "games": len(summary.history),
        "wins": summary.results["won"],
        "losses": summary.results["lost"],
        "unfinished": summary.results["unfinished"],
        "luck": summary.luck,
        **_rates(summary),
        "history": history,
        "habits": [asdict(habit) for habit in summary.habits],
        "skipped": skipped,
    }


def _rates(whole: Outing | Summary) -> dict[str, Any]:
    def figures(rate: Rate) -> dict[str, Any]:
        return rate._asdict() | {"error_rate": rate.error_rate}

    phases = {stage: figures(rate) for stage, rate in whole.stages.items()}
    return figures(whole.overall) | {"band": whole.overall.band, "phases": phases}


def _played_out(board: Board, found: PlayedOut | None) -> dict[str, Any] | None:
    if found is None:
        return None
    lines = [
        {
            "line": [move_words(board, move) for move in line],
            "win_chance": asdict(chance),
            "gap": asdict(gap),
        }
        for line, chance, gap in zip(found.lines, found.win_chances, found.gaps, strict=True)
    ]
    return {"games": found.games, "lines": lines, "verdict": played_out_words(found)}


def _decision(board: Board, decision: Decision) -> dict[str, Any]:
    return {
        "index": decision.index,
        "seat": decision.seat,
        "turn": decision.turn,
        "move": move_words(board, decision.move),
        "best": move_words(board, decision.best),
        "line": [move_words(board, move) for move in decision.line],
        "played_line": [move_words(board, move) for move in decision.compared[1]],
        "win_chance": decision.win_chance,
        "loss": decision.loss,
        "severity": decision.severity,
        "topic": decision.topic,
        "phase": decision.stage,
        "why": decision.why,
        "facts": decision.facts,
        "played_out": _played_out(board, decision.played_out),
    }
