"""Draw maps/summoners_rift/minimap.png from the outlines beside it.

Run it after editing outlines.toml: `python scripts/draw_rift.py`.
"""

# The layout is Riot Games'; positions are mostly from the LeagueSandbox project.

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageColor

FOLDER = Path(__file__).resolve().parent.parent / "maps" / "summoners_rift"

# These three must agree with [source] in gamespace.toml.
SIDE = 14820
UNITS_PER_PIXEL = 20
COLORS = {
    "floor": "#e9e2cc",
    "wall": "#2c3e44",
    "brush": "#6aa564",
    "blue_gate": "#3f83d9",
    "red_gate": "#d9544a",
    "structure": "#c9973a",
}

Outline = NDArray[np.int64]
Mask = NDArray[np.bool_]

# A pixel takes the surface at its centre. With whole numbers that test is exact, so the picture
# does not depend on how a drawing library rounds.
CENTRES = np.arange(UNITS_PER_PIXEL // 2, SIDE, UNITS_PER_PIXEL, dtype=np.int64)
X, Y = np.meshgrid(CENTRES, CENTRES[::-1])


def inside(outline: Outline) -> Mask:
    """The pixels within a polygon."""
    return shapely.contains_xy(shapely.Polygon(outline), X, Y)


def shapes(outlines: dict[str, Any]) -> Iterator[tuple[str, Mask]]:
    """Each shape's surface and pixels, in painting order."""
    pivot = np.array(outlines["pivot"])

    def turned(outline: Outline) -> Outline:
        return 2 * pivot - outline

    def both_halves(group: dict[str, Any]) -> Iterator[Outline]:
        for outline in map(np.array, group["paired"].values()):
            yield outline
            yield turned(outline)
        yield from map(np.array, group["single"].values())

    for brush in both_halves(outlines["brushes"]):
        yield "brush", inside(brush)
    for gate in map(np.array, outlines["gates"].values()):
        yield "blue_gate", inside(gate)
        yield "red_gate", inside(turned(gate))
    for structure in outlines["structures"].values():
        for x, y in structure["at"]:
            yield "structure", (X - x) ** 2 + (Y - y) ** 2 <= structure["radius"] ** 2

    # Walls come last, because they trim the brushes and gates that run under them.
    for wall in both_halves(outlines["walls"]):
        yield "wall", inside(wall)
    yield "wall", ~inside(np.concatenate(list(outlines["edge"].values())))


def draw() -> Image.Image:
    """The minimap, as a palette image with one colour for each surface."""
    outlines = tomllib.loads((FOLDER / "outlines.toml").read_text(encoding="utf-8"))
    index = {surface: i for i, surface in enumerate(COLORS)}
    pixels = np.full(X.shape, index["floor"], dtype=np.uint8)
    for surface, mask in shapes(outlines):
        pixels[mask] = index[surface]

    image = Image.fromarray(pixels)
    image.putpalette([channel for color in COLORS.values() for channel in ImageColor.getrgb(color)])
    return image


if __name__ == "__main__":
    draw().save(FOLDER / "minimap.png", optimize=True)
