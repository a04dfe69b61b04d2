"""Measure, on fresh games, whether the review and the difficulty levels are what they claim."""

from catan.benchmarks.trials_command import main
from search.support import cli

if __name__ == "__main__":
    cli.run(main)
