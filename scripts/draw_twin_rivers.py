"""Draw maps/twin_rivers/minimap.png: `python scripts/draw_twin_rivers.py`.

Only blue's half is set down here. Red's is the same, turned half round the middle.
"""

from pathlib import Path
from typing import Any

import numpy as np
import shapely
from PIL import Image, ImageColor
from shapely import LineString, Point, box

FOLDER = Path(__file__).resolve().parent.parent / "maps" / "twin_rivers"

# These three must agree with [source] in gamespace.toml. Lengths are in metres, and y points down.
WIDTH, HEIGHT = 120, 80
PIXELS_PER_METRE = 5
COLORS = {"floor": "#e9e2cc", "wall": "#2c3e44", "water": "#7db8d8", "brush": "#6aa564"}


def rock(radius: float, *spine: tuple[float, float]) -> Any:
    return LineString(spine).buffer(radius)


def blue_half() -> dict[str, Any]:
    """Each surface's area, in painting order."""
    y = np.linspace(0, HEIGHT, 81)
    river = LineString(np.c_[42 + 3.5 * np.sin(2 * np.pi * y / 52), y]).buffer(3)
    bridges = shapely.union_all([box(30, at - 3, 54, at + 3) for at in (13, 40, 67)])
    land = box(16, 16, WIDTH - 16, HEIGHT - 16).buffer(14)
    walls = [
        box(0, 0, WIDTH / 2, HEIGHT) - land,
        rock(2, (1, 28), (10, 28), (14, 30)),  # the base's two arms
        rock(2, (1, 52), (10, 52), (14, 50)),
        rock(3, (24, 30), (26, 24), (29, 22)),
        rock(3, (25, 50), (31, 53), (32, 57)),
        rock(2.5, (53, 23), (55, 29), (58, 31)),  # on the island
        rock(2.5, (50, 56), (54, 57)),
    ]
    brush = [Point(21, 6).buffer(4), Point(33, 74).buffer(4), rock(2.2, (48, 48), (51, 49))]
    return {
        "brush": shapely.union_all(brush),
        "water": river - bridges,
        "wall": shapely.union_all(walls),
    }


def draw() -> Image.Image:
    """The minimap, as a palette image with one colour for each surface."""
    row, column = np.indices((HEIGHT * PIXELS_PER_METRE, WIDTH * PIXELS_PER_METRE))
    x, y = (column + 0.5) / PIXELS_PER_METRE, (row + 0.5) / PIXELS_PER_METRE
    pixels = np.zeros(x.shape, dtype=np.uint8)
    for surface, area in blue_half().items():
        mask = shapely.contains_xy(area, x, y)
        pixels[mask | mask[::-1, ::-1]] = list(COLORS).index(surface)

    image = Image.fromarray(pixels)
    image.putpalette([channel for color in COLORS.values() for channel in ImageColor.getrgb(color)])
    return image


if __name__ == "__main__":
    draw().save(FOLDER / "minimap.png", optimize=True)
