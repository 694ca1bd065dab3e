"""A large distance matrix on each large map, against Dijkstra's search over pixels and Detour.

Needs a C++ compiler and Debian's librecast-dev.
"""

import json
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import gamespace
from benchmarks.measure import Target, Time, built_driver, in_new_process, timed
from gamespace.arrays import Bools, Floats, Ints

LARGE = 384  # pixels each way, at least
POINTS = 1000
SOURCES = 40  # timed for scipy: each of its searches covers the same pixels
PAIRS = 4000  # timed for Detour

TIMES_SCIPY = 100
# Where the last release was quicker than that, on the machine of docs/performance.md.
RELEASED = {
    "BigGameHunters": 173,
    "gnollwood": 140,
    "losttemple": 133,
    "Sirocco": 172,
    "TheFrozenSea": 146,
    "WheelofWar": 124,
}


def run(corpus: Path) -> Iterator[str | Target]:
    yield f"{POINTS:,} x {POINTS:,} walks between seeded points of each map's largest island."
    yield "  gamespace: the quickest of three runs, loading included."
    yield f"  scipy: Dijkstra on 8 neighbours, loading included, scaled from {SOURCES} sources."
    yield f"  Detour: scaled from {PAIRS:,} of the pairs, with its navmesh given for free."
    yield "    Finding each walk one way only would halve its time, and the ratio."
    yield "  Errors are against gamespace's exact lengths; a walk that is too short cuts a wall."
    images = sorted((corpus / "grids").glob("*.png"), key=lambda image: image.name.lower())
    images = [image for image in images if min(_floor(image).shape) >= LARGE]
    with TemporaryDirectory() as folder:
        driver = built_driver("detour_paths", folder)
        for image in images:
            yield from _compare(image, folder, driver)
        largest = max(images, key=lambda image: _floor(image).sum())
        memory = in_new_process(partial(_matrix, _map_file(largest, folder), _points(largest)))[1]
    yield Target(f"{largest.stem}, which has most floor: peak memory in GiB", memory, most=1)


def _compare(image: Path, folder: str, driver: Path) -> Iterator[str | Target]:
    path, points = _map_file(image, folder), _points(image)
    ours, exact = timed(partial(_matrix, path, points), repeats=3)  # the first may compile
    scipy, rough = _scipy(image, points)
    pairs = np.random.default_rng(0).choice(np.argwhere(exact > 0), PAIRS, replace=False)
    detour, lengths, polygons = _detour(driver, image, points[pairs])

    yield f"{image.stem}: gamespace {ours.elapsed:.2f} s ({ours.processor:.2f} s of processor time)"
    yield f"  scipy {_beside(scipy, ours)}; {_errors(rough, exact[:SOURCES])}"
    yield (
        f"  Detour {_beside(detour, ours)}; {_errors(lengths, exact[tuple(pairs.T)])}; "
        f"{np.isnan(lengths).sum()} partial or failed; {polygons:,} polygons"
    )
    least = RELEASED.get(image.stem, TIMES_SCIPY)
    yield Target(f"{image.stem}, times as fast as scipy", scipy.elapsed / ours.elapsed, least)
    yield Target(f"{image.stem}, times as fast as Detour", detour.elapsed / ours.elapsed, least=10)


def _beside(peer: Time, ours: Time) -> str:
    return f"{peer.elapsed:.1f} s, {peer.processor / ours.processor:.1f} times core for core"


def _errors(lengths: Floats, exact: Floats) -> str:
    is_found = (exact > 0) & ~np.isnan(lengths)
    errors = lengths[is_found] / exact[is_found] - 1
    return f"off by {abs(errors).mean():.1%} on average, {errors.min():+.1%} to {errors.max():+.1%}"


def _points(image: Path) -> Floats:
    """The middles of some pixels that can all reach each other."""
    islands = ndimage.label(_floor(image))[0]
    largest = np.flatnonzero(islands == np.bincount(islands[islands > 0]).argmax())
    pixels = np.random.default_rng(0).choice(largest, POINTS, replace=False)
    return np.column_stack(np.unravel_index(pixels, islands.shape)[::-1]).astype(np.float64) + 0.5


def _map_file(image: Path, folder: str) -> Path:
    path = Path(folder, f"{image.stem}.toml")
    path.write_text(f"[source]\nimage = {json.dumps(str(image))}\n", encoding="utf-8")
    return path


def _matrix(path: Path, points: Floats) -> Floats:
    return gamespace.load(path).distances(sources=points)


def _detour(driver: Path, image: Path, pairs: Floats) -> tuple[Time, Floats, int]:
    """The time for a whole matrix, the pairs' lengths (NaN if incomplete), and the polygons."""
    floor = _floor(image)
    command = [str(word) for word in (driver, *floor.shape[::-1])]
    given = floor.astype(np.uint8).tobytes() + pairs.astype(np.float32).tobytes()
    said = np.array(subprocess.check_output(command, input=given).split(), np.float64)
    return Time(*said[1:3] * POINTS**2 / len(pairs)), said[3:], int(said[0])


def _scipy(image: Path, points: Floats) -> tuple[Time, Floats]:
    """The time for the whole matrix, and its first rows."""
    building, (graph, numbers) = timed(lambda: _pixel_graph(_floor(image)))
    stops = numbers[tuple(points.astype(int).T[::-1])]
    searching, rows = timed(lambda: dijkstra(graph, indices=stops[:SOURCES])[:, stops])
    return Time(*np.add(building, np.multiply(searching, POINTS / SOURCES))), rows


def _floor(image: Path) -> Bools:
    with Image.open(image) as picture:
        return np.asarray(picture.convert("L")) > 127


def _pixel_graph(floor: Bools) -> "tuple[csr_array[np.float64], Ints]":
    """Steps between floor pixels that cut no corner, and each pixel's number in that graph."""
    numbers, padded = floor.cumsum().reshape(floor.shape) - 1, np.pad(floor, 1)
    y, x = np.nonzero(floor)
    tails, heads, lengths = [], [], []
    for down, right in np.argwhere([[1, 1, 1], [1, 0, 1], [1, 1, 1]]) - 1:
        row, column = y + 1 + down, x + 1 + right
        free = np.flatnonzero(padded[row, column] & padded[row, x + 1] & padded[y + 1, column])
        tails.append(free)
        heads.append(numbers[y[free] + down, x[free] + right])
        lengths.append(np.full(len(free), np.hypot(down, right)))
    ends = np.concatenate(tails).astype(np.int32), np.concatenate(heads).astype(np.int32)
    return csr_array((np.concatenate(lengths), ends), shape=(len(y), len(y))), numbers
