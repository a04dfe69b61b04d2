"""The file of a game of Catan in progress."""

from pathlib import Path

from catan.analysis.records.folders import games_folder
from search.support.shared_file import SharedFile


class GameFile(SharedFile):
    """Without a `path`, the first write makes a file in the games folder."""

    def __init__(self, path: Path | None = None) -> None:
        super().__init__(games_folder, path)
