"""python -m catan.arena"""

from catan.commands.arena import main
from search.support import cli

if __name__ == "__main__":
    cli.run(main)
