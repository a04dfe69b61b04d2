"""Installs the package as a stranger would, without torch, and uses each command that needs none.

`python -m tests.wheel_check` tries a wheel built from the sdist; with `--git`, a git+file:// URL
of the last commit. It goes into a clean environment outside the checkout, on an awkward path.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from catan.engine import Rules
from colonist_bridge.browser.chrome import find_chrome
from tests.smoke import Install, check_board, check_terminal
from tests.standin import soak
from tests.standin.browser import Browser
from tests.standin.server import StandIn

ROOT = Path(__file__).resolve().parents[1]


def install_into(folder, requirement):
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([scripts / "python", "-Im", "pip", "install", "-q", requirement], check=True)
    subprocess.run(
        [scripts / "python", "-Im", "catan.play", "--help"], check=True, capture_output=True
    )
    return Install(scripts, folder)


def check_bridge(install):
    game, _ = seating = soak.new_game(0, Rules(points=5))
    with (
        Browser(find_chrome(), install.folder / "profile") as browser,
        StandIn([seating], clock_scale=100) as site,
    ):
        live = ["--colonist", "--url", site.url, "--port", str(browser.port), "--games", "1"]
        result = json.loads(install.run("play", *live, "--sims", "16", "--json"))
    assert soak.record_is_true(result["record"], game)


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        if "--git" in sys.argv:
            requirement = f"git+{ROOT.as_uri()}"
        else:
            subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
            requirement = next(folder.glob("*.whl"))
        install = install_into(folder / "Zoë's files", requirement)
        for check in (check_terminal, check_board, check_bridge):
            check(install)
        print("every command works")


if __name__ == "__main__":
    main()
