"""The folders that hold the user's games and browser profile."""

import stat
from contextlib import suppress
from pathlib import Path

from catan.analysis.records.locks import is_withheld
from search.support.folders import user_folder


def games_folder() -> Path:
    return user_folder() / "games"


def profile_folder() -> Path:
    """The browser profile that is used for colonist.io."""
    return user_folder() / "browser"


def logged_games() -> list[Path]:
    """The user's own games, newest first, without one that --record-only is still recording.

    A dangling link, a folder or a pipe is not a game.
    """
    found = []
    for path in games_folder().glob("*.jsonl"):
        with suppress(OSError):
            if stat.S_ISREG((status := path.stat()).st_mode) and not is_withheld(path):
                found.append((status.st_mtime_ns, path.name, path))
    return [path for *_, path in sorted(found, reverse=True)]
