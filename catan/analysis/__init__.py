"""Games as records, positions as text, moves in words, and the review of a game."""

from catan.analysis.position_text import format_position, parse_position
from catan.analysis.record import Ending, Reason, Record, RecordWarning, Resync
from catan.analysis.record_format import format_record, read_record
from catan.analysis.recorder import Recorder
from catan.analysis.words import move_words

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
