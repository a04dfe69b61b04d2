"""Uses each command of an installed package that needs no extra: `python tests/smoke.py`.

It imports nothing of the project, so that it sees only what was installed beside this Python.
"""

import json
import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
import urllib.request
from pathlib import Path


class Install:
    """The programs in the folder `scripts`, run in `folder` as by a new user."""

    def __init__(self, scripts, folder):
        self.folder, self.command = folder, shutil.which("catan-nexus", path=scripts)
        assert self.command, f"catan-nexus is not in {scripts}"
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        self.environment |= {"CATAN_NEXUS_HOME": str(folder / "home")}

    def start(self, *words):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "locale"}
        command = [self.command, *words]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes)

    def run(self, *words, status=0):
        process = self.start(*words)
        output, errors = process.communicate(timeout=3000)
        assert process.returncode == status, f"{words} exited {process.returncode}:\n{errors}"
        return errors if status else output


def check_terminal(install):
    watch = ["--watch", "nexus:50", "heuristic:50", "--pace", "0", "--seed", "1", "--json"]
    game = json.loads(install.run("play", *watch, "--record", "første spil.jsonl"))
    checked = json.loads(install.run("replay", "første spil.jsonl", "--check", "--json"))
    assert checked["winner"] == game["winner"] is not None
    review = ["første spil.jsonl", "--review", "--sims", "50", "--json", "--html", "report.html"]
    assert len(json.loads(install.run("replay", *review))["players"]) == 2
    assert "<svg" in (install.folder / "report.html").read_text("utf-8")
    match = json.loads(install.run("arena", "nexus:20", "random", "--games", "4", "--json"))
    assert match["wins"] == [4, 0]
    table = ["nexus:20", "random", "--seats", "4", "--games", "4", "--seed", "1", "--json"]
    assert json.loads(install.run("arena", *table))["wins"] == [4, 0]
    assert "catan-nexus[train]" in install.run("train", "--run", "run", status=2)


def check_board(install):
    server = install.start("board", "--no-browser")
    try:
        printed = re.search(r"(http://127\.0\.0\.1:\d+)/\?token=\w+", server.stderr.readline())
        address, site = printed.group(0, 1)
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        files = re.findall(r'(?:src|href)="/?([^":]+)"', fetch(address).read().decode())
        assert files
        for name in files:
            assert fetch(f"{site}/{name}").read()
    finally:
        server.kill()
        server.wait()


def main():
    with tempfile.TemporaryDirectory(prefix="Zoë's files", ignore_cleanup_errors=True) as folder:
        install = Install(sysconfig.get_path("scripts"), Path(folder))
        check_terminal(install)
        check_board(install)
    print("every command works")


if __name__ == "__main__":
    main()
