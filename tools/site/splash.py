"""Prints what the page draws while it loads. It runs in the project's own environment."""

import json
from dataclasses import asdict

from catan.engine import Board
from catan.web.scene import CONSTANTS

if __name__ == "__main__":
    print(json.dumps({"constants": CONSTANTS, "board": Board.generate(5)}, default=asdict))
