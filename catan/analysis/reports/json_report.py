"""What the commands print with --json. Seats are in order of play."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from catan.analysis.records.record import Record
from catan.analysis.records.words import move_words, safe_names
from catan.analysis.reports.result import record_json
from catan.analysis.reports.summary import Outing, Summary
from catan.analysis.reports.tallies import tally
from catan.analysis.review.advice import Option
from catan.analysis.review.grades import Decision, GameReview, PlayedOut
from catan.analysis.review.market import Suggestion
from catan.analysis.review.skill import Rate
from catan.analysis.review.verdicts import played_out_words, trade_words
from catan.engine import Board


def review_json(record: Record, review: GameReview) -> dict[str, Any]:
    board, tallies, names = record.start.board, tally(record), safe_names(record.names)
    players = [
        {
            "name": player.name,
            "luck": player.luck,
            "unexplained": player.unexplained,
            "ledger": asdict(player.ledger),
            "errors": player.errors,
            **_rate(player.rate),
            "band": player.band,
            "cards": asdict(cards),
            "worst": [_decision(board, d, names) for d in player.worst],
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
            "luck": c.luck[c.seat],
            "lucks": c.luck,
        }
        for c in review.chances
    ]
    trades = [
        {
            "index": t.index,
            "seat": t.seat,
            "partner": t.partner,
            "turn": t.turn,
            "give": t.move.give,
            "take": t.move.take,
            "words": trade_words(t, names),
            "gains": t.gains,
        }
        for t in review.trades
    ]
    return record_json(record) | {
        "players": players,
        "moves": [_decision(board, d, names) for d in review.decisions],
        "chances": chances,
        "win_chances": [chances[0] for chances in review.win_chances],
        "seat_chances": review.win_chances,
        "trades": trades,
        "viewer": review.viewer,
        "played_from": review.first,
        "dice": [asdict(roll) for roll in tallies.rolls],
    }


def advice_json(
    board: Board, options: Sequence[Option], played_out: PlayedOut | None, names: Sequence[str] = ()
) -> dict[str, Any]:
    advice = [
        {
            "move": move_words(board, option.move, names),
            "win_chance": option.win_chance,
            "line": [move_words(board, move, names) for move in option.line],
            "why": option.why,
        }
        for option in options
    ]
    return {"advice": advice, "played_out": _played_out(board, played_out, names)}


def offers_json(offers: Sequence[Suggestion]) -> dict[str, Any]:
    found = [
        {
            "partner": offer.deal.partner,
            "give": offer.deal.give,
            "take": offer.deal.take,
            "gains": offer.deal.changes,
            "holds": offer.deal.holds,
            "agrees": offer.deal.agrees,
            "words": offer.words,
        }
        for offer in offers
    ]
    return {"offers": found}


def summary_json(summary: Summary, skipped: dict[str, str]) -> dict[str, Any]:
    history = [
        {"file": o.file, "date": o.date, "result": o.result, "luck": o.luck}
        | {"set_aside": summary.set_aside(o)}
        | _rates(o)
        for o in summary.history
    ]
    return {
        "player": summary.player,
        "games": len(summary.history),
        "wins": summary.results["won"],
        "losses": summary.results["lost"],
        "draws": summary.results["drawn"],
        "unfinished": summary.results["unfinished"],
        "luck": summary.luck,
        **_rates(summary),
        "history": history,
        "habits": [asdict(habit) for habit in summary.habits],
        "skipped": skipped,
    }


def _rate(rate: Rate) -> dict[str, Any]:
    return {
        "loss": rate.loss,
        "moves": rate.moves,
        "error_rate": rate.error_rate,
        "error_margin": rate.margin,
    }


def _rates(whole: Outing | Summary) -> dict[str, Any]:
    phases = {stage: _rate(rate) for stage, rate in whole.stages.items()}
    return _rate(whole.overall) | {"band": whole.band, "phases": phases}


def _played_out(
    board: Board, found: PlayedOut | None, names: Sequence[str]
) -> dict[str, Any] | None:
    if found is None:
        return None
    lines = [
        {
            "line": [move_words(board, move, names) for move in line],
            "win_chance": asdict(chance),
            "gap": asdict(gap),
        }
        for line, chance, gap in zip(found.lines, found.win_chances, found.gaps, strict=True)
    ]
    return {"games": found.games, "lines": lines, "verdict": played_out_words(found)}


def _decision(board: Board, decision: Decision, names: Sequence[str]) -> dict[str, Any]:
    return {
        "index": decision.index,
        "seat": decision.seat,
        "turn": decision.turn,
        "move": move_words(board, decision.move, names),
        "best": move_words(board, decision.best, names),
        "line": [move_words(board, move, names) for move in decision.better + decision.sequels[0]],
        "played_line": [
            move_words(board, move, names) for move in decision.played + decision.sequels[1]
        ],
        "win_chance": decision.win_chance,
        "loss": decision.loss,
        "severity": decision.severity,
        "topic": decision.topic,
        "phase": decision.stage,
        "why": decision.why,
        "facts": decision.facts,
        "played_out": _played_out(board, decision.played_out, names),
    }
