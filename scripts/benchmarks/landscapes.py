"""Made-up maps of any size, of the kinds that are hard on a visibility graph."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image
from scipy import ndimage

from gamespace.arrays import Bools, Floats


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


def write_terrain(folder: Path, side: int) -> Path:
    """Bumpy hills of `side` metres square, with a vertex every 0.5 m, and a dozen nodes."""

    def positions(x: Floats, z: Floats) -> Floats:
        hills = 2 * np.sin(x / 7) * np.cos(z / 9) + 0.5 * np.sin(x / 2.1 + z / 3)
        return np.column_stack([x, hills + 0.15 * np.sin(1.1 * x) * np.sin(1.3 * z), z])

    count = 2 * side + 1
    first = np.arange(count**2).reshape(count, count)[:-1, :-1].reshape(-1, 1)
    faces = (first + np.array([0, 1, count, 1, count + 1, count])).reshape(-1, 3)
    vertices = positions(*np.indices((count, count)).reshape(2, -1) / 2)
    trimesh.Trimesh(vertices, faces, process=False).export(folder / "terrain.glb")

    spots = np.random.default_rng(0).uniform(0.05, 0.95, (12, 2))
    spots[:2] = [[0.1, 0.1], [0.9, 0.9]]
    roles = [f'team = "{team}", tags = ["base"]' for team in ("blue", "red")]
    roles += ['tags = ["front"]'] * 3 + ["value = 1, respawn = 60"] * 7
    lines = ['source = { mesh = "terrain.glb" }', "movement.run = { radius = 0.4, height = 1.8 }"]
    for at, (spot, role) in enumerate(zip(positions(*side * spots.T).tolist(), roles, strict=True)):
        lines.append(f"nodes.place{at} = {{ at = {spot}, {role} }}")
    (folder / "gamespace.toml").write_text("\n".join(lines), encoding="utf-8")
    return folder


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
