"""Baking Recast's sample levels, against native Recast and against pynavmesh.

Needs a C++ compiler, Debian's librecast-dev, and `pip install pynavmesh`.
"""

import subprocess
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import trimesh

from benchmarks.measure import Target, built_driver, timed
from gamespace.arrays import Floats
from gamespace.navmesh import NavMesh
from gamespace.sources.mesh.bake import Bake, Settings

LEVELS = ("dungeon", "nav_test", "undulating")
# In the order that both peers take them.
PEER_SETTINGS = CELL_SIZE, CELL_HEIGHT, HEIGHT, RADIUS, CLIMB, SLOPE = 0.3, 0.2, 2, 0.6, 0.9, 45
REPEATS = 5


def run(corpus: Path) -> Iterator[str | Target]:
    with TemporaryDirectory() as folder:
        driver = built_driver("recast_bake", folder)
        for name in LEVELS:
            scene = trimesh.load_scene(corpus / "meshes" / f"{name}.obj", process=False)
            faces = np.array(scene.to_mesh().triangles)
            ours = min(timed(partial(_bake, faces))[0].processor for _ in range(REPEATS))
            (native, polygons), python = _recast(driver, faces), _pynavmesh(faces)
            yield (
                f"{name}, processor seconds: gamespace {ours:.3f}, "
                f"Recast {native:.3f} ({polygons} polygons), pynavmesh {python:.1f}"
            )
            yield Target(f"{name}, time over Recast's", ours / native, most=5)
            yield Target(f"{name}, pynavmesh's time over ours", python / ours, least=20)


def _bake(faces: Floats) -> NavMesh:
    settings = Settings(CELL_SIZE, CELL_HEIGHT, HEIGHT, CLIMB, SLOPE, RADIUS)
    return Bake(faces[:, ::-1][..., [0, 2, 1]], settings, np.empty((0, 3))).navmesh(RADIUS)


def _recast(driver: Path, faces: Floats) -> tuple[float, int]:
    command = [str(word) for word in (driver, *PEER_SETTINGS, REPEATS)]
    said = subprocess.check_output(command, input=faces.astype(np.float32).tobytes())
    seconds, polygons = said.split()
    return float(seconds), int(polygons)


def _pynavmesh(faces: Floats) -> float:
    # No other section needs it installed.
    baker = import_module("pathfinder.navmesh_baker").NavmeshBaker()
    corners = faces.reshape(-1, 3)
    baker.add_geometry(corners.tolist(), np.arange(len(corners)).reshape(-1, 3).tolist())
    seconds, worked = timed(partial(baker.bake, *PEER_SETTINGS))
    if not worked:
        raise RuntimeError("pynavmesh could not bake the level")
    return seconds.processor
