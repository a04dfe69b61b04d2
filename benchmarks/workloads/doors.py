"""Files and commands. A cost is CPU seconds, from start to end."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pexpect
import psutil

from colonist_bridge import load_record


def open_file(_: int, path: str) -> float:
    data, began = Path(path).read_bytes(), time.process_time()
    load_record(data)
    return time.process_time() - began


def check_file(_: int, path: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "catan.replay", path, "--check"]
    subprocess.run(command, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def first_prompt(seed: int, seats: int) -> float:
    """Until the question is drawn and the terminal takes single keys."""
    words = f"-m catan.play --seat first --seats {seats} --seed {seed}".split()
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"TERM": "xterm-256color", "CATAN_NEXUS_HOME": home}
        with pexpect.spawn(sys.executable, words, dimensions=(40, 120), env=env) as child:
            child.expect("(?i)settlement")
            while child.getecho():
                time.sleep(0.001)
            return sum(psutil.Process(child.pid).cpu_times()[:2])
