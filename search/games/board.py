"""What the games on a square board share: names of squares, drawing, and symmetries."""

from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray


def square_name(square: int, size: int) -> str:
    """As in chess: squares count row by row from the top left, and a1 is at the bottom left."""
    row, column = divmod(square, size)
    return f"{ascii_lowercase[column]}{size - row}"


def draw(marks: Sequence[str], size: int) -> str:
    """One character per square, with coordinates."""
    rows = [f"{size - r:2} " + " ".join(marks[r * size : (r + 1) * size]) for r in range(size)]
    return "\n".join([*rows, "   " + " ".join(ascii_lowercase[:size])])


def turns_and_mirrors(size: int) -> list[NDArray[np.intp]]:
    """The eight images of a board, each as the square that every square comes from."""
    squares = np.arange(size * size).reshape(size, size)
    return [np.rot90(side, turns).ravel() for side in (squares, squares.T) for turns in range(4)]


def on_planes(squares: NDArray[np.intp], planes: int) -> NDArray[np.intp]:
    """The same reordering of squares for each of several planes, flattened."""
    return (len(squares) * np.arange(planes)[:, None] + squares).ravel()
