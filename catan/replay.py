"""python -m catan.replay"""

from catan.commands.replay import main
from search.support import cli

if __name__ == "__main__":
    cli.run(main)
