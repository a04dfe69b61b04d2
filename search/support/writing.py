"""Writing a file whole or not at all."""

import errno
import os
import sys
import time
from pathlib import Path

PATIENCE = 2.0  # seconds


def write_atomic(path: str | os.PathLike[str], data: bytes | str) -> None:
    """Replace a file, or leave it as it was: after a crash or on a full disk too. Text is UTF-8."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))
    content = data.encode() if isinstance(data, str) else data
    if Path(path).exists() and not Path(path).is_file():  # a pipe or device cannot be replaced
        Path(path).write_bytes(content)
        return
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while a program has either file open, as a virus scanner has for a moment."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return os.replace(draft, target)
        except PermissionError:
            if sys.platform != "win32" or (target.exists() and not os.access(target, os.W_OK)):
                raise
            if time.monotonic() > deadline:
                raise OSError(errno.EBUSY, "Another program has this file open") from None
        time.sleep(0.02)


def append(path: Path, data: bytes) -> None:
    """Add to the end of a file. An OSError names the file, as one for a full disk would not."""
    try:
        with path.open("ab") as file:
            file.write(data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
