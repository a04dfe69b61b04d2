"""colonist.io: its replays and socket traffic as game records, and live play through Chrome.

This folder holds `load_record` and the command. It may import `catan` and `search`.
"""

from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from catan.analysis.records.record import Record

__all__ = ["load_record"]


def load_record(data: bytes | BinaryIO) -> "Record":
    """The game in `data`, a file's bytes or the open file.

    It may be a record, a position, or one of the site's files: a replay, a capture of its messages,
    a lone snapshot or a browser's HAR export. An open file takes less memory if it is very long.

    A game that breaks the rules raises IllegalMove, and any other fault ValueError; both name the
    place. A file that can be read only in part gives a RecordWarning.
    """
    from colonist_bridge.files.loader import load  # here, so that a command's --help stays quick

    return load(data)
