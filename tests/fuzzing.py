"""FUZZ=50 in the environment makes every fuzzer run 50 times as long."""

import os

SCALE = int(os.environ.get("FUZZ", "1"))
