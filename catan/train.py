"""python -m catan.train"""

from catan.commands.train import main
from search.support import cli

if __name__ == "__main__":
    cli.run(main)
