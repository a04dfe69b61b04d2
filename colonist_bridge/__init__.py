"""colonist.io: its replays and socket traffic as game records, and live play through Chrome.

This folder holds `load_games`, `load_record` and the command. It may import `catan` and `search`.
"""

import warnings
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from catan.analysis.records.found import Found
    from catan.analysis.records.record import Record

__all__ = ["load_games", "load_record"]


def load_games(data: bytes | BinaryIO) -> "list[Found]":
    """The games in `data`, a file's bytes or the open file, with the newest last.

    It may be a record, a position, or one of the site's files: a replay, a capture of its messages,
    a lone snapshot or a browser's HAR export. An open file takes less memory if it is very long.
    A file with no game raises ValueError. A fault of one game is raised by that game's open().
    """
    from colonist_bridge.files.loader import load  # here, so that a command's --help stays quick

    return load(data)


def load_record(data: bytes | BinaryIO) -> "Record":
    """The game in `data`, or the newest of several; see load_games().

    A game that breaks the rules raises IllegalMove, and any other fault ValueError; both name the
    place. A file that is read only in part gives a RecordWarning.
    """
    from catan.analysis.records.record import RecordWarning

    games = load_games(data)
    if len(games) > 1:
        message = f"the file holds {len(games)} games: opened the last. load_games() gives them all"
        warnings.warn(message, RecordWarning, stacklevel=2)
    return games[-1].open()
