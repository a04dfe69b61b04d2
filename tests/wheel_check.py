"""Installs the package as a stranger would, without torch, and uses each command that needs none.

`python -m tests.wheel_check` tries a wheel built from the sdist; with `--git`, a git+file:// URL
of the last commit. It goes into a clean environment outside the checkout, on an awkward path.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

from catan.engine import Rules
from colonist_bridge.browser.chrome import find_chrome
from tests.standin import soak
from tests.standin.browser import Browser
from tests.standin.server import StandIn

ROOT = Path(__file__).resolve().parents[1]


class Install:
    def __init__(self, folder, requirement):
        self.folder = folder
        folder.mkdir()
        subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
        self.python = folder / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"
        self.environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
        self.environment["CATAN_NEXUS_HOME"] = str(folder / "home")
        self.run("pip", "install", "--quiet", requirement)

    def start(self, *words):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        command = [self.python, "-m", *words]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes)

    def run(self, *words, status=0):
        process = self.start(*words)
        output, errors = process.communicate(timeout=3000)
        assert process.returncode == status, f"{words} exited {process.returncode}:\n{errors}"
        return errors if status else output


def check_terminal(install):
    assert "torch" not in install.run("pip", "list")
    watch = ["--watch", "nexus:50", "heuristic:50", "--pace", "0", "--seed", "1", "--json"]
    game = json.loads(install.run("catan.play", *watch, "--record", "første spil.jsonl"))
    checked = json.loads(install.run("catan.replay", "første spil.jsonl", "--check", "--json"))
    assert checked["winner"] == game["winner"] is not None
    review = ["første spil.jsonl", "--review", "--sims", "50", "--json", "--html", "report.html"]
    assert len(json.loads(install.run("catan.replay", *review))["players"]) == 2
    assert "<svg" in (install.folder / "report.html").read_text("utf-8")
    match = json.loads(install.run("catan.arena", "nexus:20", "random", "--games", "4", "--json"))
    assert match["wins"] == [4, 0]
    assert "catan-nexus[train]" in install.run("catan.train", "--run", "run", status=2)


def check_board(install):
    server = install.start("catan.board", "--no-browser")
    try:
        address = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        files = re.findall(r'(?:src|href)="/?([^":]+)"', fetch(address).read().decode())
        assert files
        for name in files:
            assert fetch(f"{address}/{name}").read()
    finally:
        server.kill()
        server.communicate()


def check_bridge(install):
    game, _ = seating = soak.new_game(0, Rules(points=5))
    with (
        Browser(find_chrome(), install.folder / "profile") as browser,
        StandIn([seating], clock_scale=100) as site,
    ):
        live = ["--colonist", "--url", site.url, "--port", str(browser.port), "--games", "1"]
        result = json.loads(install.run("catan.play", *live, "--sims", "16", "--json"))
    assert soak.record_is_true(result["record"], game)


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        if "--git" in sys.argv:
            requirement = f"git+{ROOT.as_uri()}"
        else:
            subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
            requirement = next(folder.glob("*.whl"))
        install = Install(folder / "Zoë's files", requirement)
        for check in (check_terminal, check_board, check_bridge):
            check(install)
        print("every command works")


if __name__ == "__main__":
    main()
