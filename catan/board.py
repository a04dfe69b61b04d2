"""python -m catan.board"""

from catan.commands.board import main
from search.support import cli

if __name__ == "__main__":
    cli.run(main)
