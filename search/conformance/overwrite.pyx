"""Lets the conformance suite reach copy_from, which only native code calls."""

from search.game cimport Game


def overwrite(Game target not None, Game source not None):
    """Make `target` become `source`. One must descend from the other by copy()."""
    if type(target) is not type(source) or target.num_actions != source.num_actions:
        raise TypeError("a game can only become one of its own copies")
    target.copy_from(source)
