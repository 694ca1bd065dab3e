"""Draw the manual's pictures: `python scripts/draw_manual.py [ID ...]`.

A check's shows its pair of maps/principles, the fair map beside the unfair one.
"""

import io
import sys
from functools import partial
from pathlib import Path

from PIL import Image

import gamespace
from gamespace.report import files
from gamespace.report.picture import views
from gamespace.report.picture.figure import compose

ROOT = Path(__file__).resolve().parent.parent
PAIRS = ROOT / "maps" / "principles"
IMAGES = ROOT / "docs" / "images" / "checks"

PANEL_INCHES = 4.0


def save(path: Path, png: bytes) -> None:
    """Writes a picture with a palette, which makes it about a third of the size."""
    small = io.BytesIO()
    with Image.open(io.BytesIO(png)) as image:
        colours = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
        colours.save(small, "png", optimize=True)
    files.write(path, small.getvalue())


def pair(check_id: str) -> bytes:
    spaces = [gamespace.load(PAIRS / check_id / name) for name in ("gamespace.toml", "unfair.toml")]
    results = [space.check(check_id) for space in spaces]
    panels = [
        (space.case, views.verdict(result, title))
        for space, result, title in zip(spaces, results, ("Fair", "Unfair"), strict=True)
    ]
    return compose(check_id, panels, results, "png", PANEL_INCHES)


def chokepoints() -> bytes:
    space = gamespace.load(ROOT / "maps" / "twin_rivers")
    return compose(
        space.name, [(space.case, views.layer("chokepoints"))], [], "png", 2 * PANEL_INCHES
    )


def skybridge() -> bytes:
    space = gamespace.load(ROOT / "maps" / "skybridge")
    return compose(
        space.name,
        [(space.case, views.cells_and_routes), (space.case, views.traffic_and_sight)],
        [],
        "png",
    )


def twin_rivers() -> bytes:
    space = gamespace.load(ROOT / "maps" / "twin_rivers")
    panels = [(space.case, views.cells_and_routes), (space.case, views.layer("traffic"))]
    return compose(space.name, panels, [], "png", 6.0)


OTHERS = {
    "twin_rivers": (IMAGES.parent, twin_rivers),
    "chokepoints": (IMAGES, chokepoints),
    "skybridge": (IMAGES.parent / "levels", skybridge),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or [*sorted(path.name for path in PAIRS.glob("*/")), *OTHERS]:
        folder, draw = OTHERS.get(name, (IMAGES, partial(pair, name)))
        save(folder / f"{name}.png", draw())
