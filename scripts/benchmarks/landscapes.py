"""Made-up minimaps of any size, of the kinds that are hard on a visibility graph."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from gamespace.arrays import Bools


def caves(side: int, blobs: int = 20) -> Bools:
    """Winding floor with about `blobs` bends across. Its outlines are stairs of pixels."""
    coarse = np.random.default_rng(0).normal(size=(blobs, blobs)).astype(np.float32)
    return np.asarray(Image.fromarray(coarse).resize((side, side), Image.Resampling.BICUBIC)) > -0.4


def forest(side: int, trees: int) -> Bools:
    """An open field with square trees of four pixels a side, so that most sight lines are long."""
    trunks = np.zeros((side, side), np.bool_)
    trunks[tuple(np.random.default_rng(0).integers(0, side, (2, trees)))] = True
    return ~ndimage.maximum_filter(trunks, 4)


def ragged(side: int, blobs: int = 20) -> Bools:
    """Caves whose outlines are torn by noise, as in a scan or a poor screenshot."""
    smooth = ndimage.uniform_filter(caves(side, blobs).astype(np.float32), 5)
    return np.asarray(smooth > np.random.default_rng(1).uniform(0.1, 0.9, smooth.shape))


def town(side: int, blocks: int = 20) -> Bools:
    """Square blocks between streets. More pixels add no corners."""
    is_street = (np.arange(side) * blocks / side + 0.15) % 1 < 0.3
    return is_street[:, None] | is_street


def write_map(folder: Path, draw: Callable[[], Bools], nodes: int) -> Path:
    """Two bases, three fronts, two defences and a resource for each ten nodes, on one floor."""
    floor = draw()
    folder.mkdir(parents=True, exist_ok=True)
    Image.fromarray(floor).save(folder / "minimap.png")
    islands = ndimage.label(floor)[0]
    pixels = np.flatnonzero(islands == np.bincount(islands[floor]).argmax())
    chosen = np.random.default_rng(0).choice(pixels, nodes, replace=False)
    spots = (np.column_stack(np.unravel_index(chosen, floor.shape)[::-1]) + 0.5).tolist()
    lines = ['source = { image = "minimap.png" }', "[nodes]"]
    for name, (x, y), keys in (
        ("blue_base", (0.1, 0.1), 'team = "blue", tags = ["base"]'),
        ("red_base", (0.9, 0.9), 'team = "red", tags = ["base"]'),
        ("blue_tower", (0.3, 0.3), 'team = "blue", tags = ["defense"]'),
        ("red_tower", (0.7, 0.7), 'team = "red", tags = ["defense"]'),
        ("top", (0.85, 0.15), 'tags = ["front"]'),
        ("middle", (0.5, 0.5), 'tags = ["front"]'),
        ("bottom", (0.15, 0.85), 'tags = ["front"]'),
    ):
        nearest = np.hypot(*(np.array(spots) / len(floor) - [x, y]).T).argmin()
        lines.append(f"{name} = {{ at = {spots.pop(nearest)}, {keys} }}")
    for at, spot in enumerate(spots):
        keys = f", value = {1 + at % 3}, respawn = 60" if at % 10 == 0 else ""
        lines.append(f"place{at} = {{ at = {spot}{keys} }}")
    (folder / "gamespace.toml").write_text("\n".join(lines), encoding="utf-8")
    return folder
