"""python -m catan.play"""

from catan.commands.play import main
from search.support import cli

if __name__ == "__main__":
    cli.run(main)
