"""python -m catan.analyse"""

from catan.commands.analyse import main
from search.support import cli

if __name__ == "__main__":
    cli.run(main)
