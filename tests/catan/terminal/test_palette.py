from itertools import combinations

import numpy as np
import pytest
from rich.color import Color

from catan.terminal.drawing import palette

# Machado, Oliveira and Fernandes (2009): protanopia, deuteranopia and tritanopia.
SIGHTS = [
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]


@pytest.mark.parametrize("colours", [palette.SEATS, palette.ROAD_PAINT])
@pytest.mark.parametrize("sight", [np.eye(3), *SIGHTS])
def test_the_colour_blind_can_tell_the_seats_apart(colours, sight):
    def lab(colour):
        rgb = np.array(Color.parse(colour).get_truecolor().normalized)
        light = np.clip(
            sight @ np.where(rgb < 0.04, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4), 0, 1
        )
        white_is_1 = [[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]]
        x, y, z = np.cbrt(white_is_1 @ light)
        return np.array([116 * y, 500 * (x - y), 200 * (y - z)])

    assert min(np.linalg.norm(a - b) for a, b in combinations(map(lab, colours), 2)) > 20
