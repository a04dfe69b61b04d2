"""What the commands print with --json. Seats are in order of play."""

from dataclasses import asdict
from typing import Any

from catan.analysis.records.record import Record
from catan.analysis.records.words import move_words
from catan.analysis.review.grades import Decision, Review
from catan.analysis.review.summary import Summary
from catan.engine import Board


def record_json(record: Record) -> dict[str, Any]:
    end = record.states()[-1]
    return {
        "names": record.names,
        "rolls": record.rolls,
        "points": [end.points(0), end.points(1)],
        "winner": record.winner,
        "ending": record.ending.reason if record.ending else None,
        "events": len(record.events),
    }


def review_json(record: Record, review: Review) -> dict[str, Any]:
    board = record.start.board
    players = [
        {
            "name": player.name,
            "luck": player.luck,
            "loss": player.loss,
            "moves": player.moves,
            "errors": player.errors,
            "error_rate": player.error_rate,
            "worst": [_decision(board, d) for d in player.worst],
            "verdict": player.verdict,
        }
        for player in review.players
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
    }


def summary_json(summary: Summary, skipped: dict[str, str]) -> dict[str, Any]:
    return asdict(summary) | {"skipped": skipped}


def _decision(board: Board, decision: Decision) -> dict[str, Any]:
    return {
        "index": decision.index,
        "seat": decision.seat,
        "turn": decision.turn,
        "move": move_words(board, decision.move),
        "best": move_words(board, decision.best),
        "line": [move_words(board, move) for move in decision.line],
        "win_chance": decision.win_chance,
        "loss": decision.loss,
        "severity": decision.severity,
        "topic": decision.topic,
    }
