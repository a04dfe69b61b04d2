"""python -m catan.bench"""

from catan.commands.bench import main
from search.support import cli

if __name__ == "__main__":
    cli.run(main)
