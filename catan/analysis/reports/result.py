"""A game's result for --json. It needs no review, so it is quick to import."""

from typing import Any

from catan.analysis.records.record import Record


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
