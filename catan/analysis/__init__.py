"""Games as records, positions as text, moves in words, and the review of a game.

It may import `catan.agent`, `catan.engine` and `search`.
"""

from catan.analysis.records.record import Ending, Reason, Record, RecordWarning, Resync
from catan.analysis.records.record_format import format_record, read_record
from catan.analysis.records.recorder import Recorder
from catan.analysis.records.words import move_words
from catan.engine.position_text import format_position, parse_position

__all__ = [
    "Ending",
    "Reason",
    "Record",
    "RecordWarning",
    "Recorder",
    "Resync",
    "format_position",
    "format_record",
    "move_words",
    "parse_position",
    "read_record",
]
