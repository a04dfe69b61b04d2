"""Offering the review of a game that was only recorded."""

import os
import shlex
import subprocess
import sys
import threading
from pathlib import Path

from search.support import cli


class ReviewOffer:
    """On a terminal, Enter reviews the last game. The next game is recorded in the meantime."""

    def __init__(self, interactive: bool) -> None:
        self._path: Path | None = None
        self._answered = threading.Event()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._reviewing = threading.Lock()
        if interactive:
            self._listener.start()

    def make(self, path: Path) -> None:
        quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
        command = quote(["catan-nexus", "replay", str(path), "--review"])
        if self._listener.is_alive():
            self._answered.clear()
            self._path = path
            cli.note(f"Press Enter for its review (n declines), or run this later: {command}")
        else:
            cli.note(f"For its review, run: {command}")

    def settle(self) -> None:
        """Before the command ends, wait for the answer to an open offer, and for its review."""
        while self._path and self._listener.is_alive():
            self._answered.wait(0.2)  # with a time limit, so that Ctrl-C works on Windows
        with self._reviewing:
            pass

    def _listen(self) -> None:
        # Not sys.stdin, whose lock a thread must not hold as Python exits.
        while answer := os.read(sys.stdin.fileno(), 1024):
            with self._reviewing:
                path, self._path = self._path, None
                self._answered.set()
                if path and answer.strip().lower() in (b"", b"y", b"yes"):
                    review = [sys.executable, "-m", "catan.replay", str(path), "--review"]
                    subprocess.run(review, stdin=subprocess.DEVNULL, check=False)
