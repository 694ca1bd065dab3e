"""A large distance matrix, against Dijkstra's search over pixels."""

import json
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
from benchmarks.measure import Target, Time, peak_gib, timed
from gamespace.arrays import Bools, Floats, Ints

POINTS = 1000
SAMPLE = 40  # of the sources, for the peer: each of its searches covers the same pixels


def run(corpus: Path) -> Iterator[str | Target]:
    image = corpus / "grids" / "Aurora.png"
    islands = ndimage.label(_floor(image))[0]
    largest = np.flatnonzero(islands == np.bincount(islands[islands > 0]).argmax())
    pixels = np.random.default_rng(0).choice(largest, POINTS, replace=False)
    points = np.column_stack(np.unravel_index(pixels, islands.shape)[::-1]) + 0.5

    with TemporaryDirectory() as folder:
        text = f"[source]\nimage = {json.dumps(str(image))}\n"
        Path(folder, "gamespace.toml").write_text(text, encoding="utf-8")
        _matrix(folder, points[:2])  # compiles
        ours, exact = timed(partial(_matrix, folder, points), repeats=2)
        memory = peak_gib(partial(_matrix, folder, points))

    building, (graph, numbers) = timed(lambda: _pixel_graph(_floor(image)))
    stops = numbers[pixels]
    searching, rough = timed(lambda: dijkstra(graph, indices=stops[:SAMPLE])[:, stops])
    peer = Time(*np.add(building, np.multiply(searching, POINTS / SAMPLE)))
    apart = exact[:SAMPLE] > 0
    excess = rough[apart] / exact[:SAMPLE][apart] - 1

    yield f"{POINTS:,} x {POINTS:,} walks on {image.name}, loading included"
    yield f"  gamespace: {ours.elapsed:.2f} s, with {ours.processor:.2f} s of processor time"
    yield f"  scipy's Dijkstra, 8 neighbours: {peer.elapsed:.1f} s, scaled from {SAMPLE} sources"
    yield f"  its walks are too long by {excess.mean():.1%} on average, {excess.max():.1%} at worst"
    yield f"  core for core, gamespace is {peer.processor / ours.processor:.1f} times as fast"
    yield Target("times as fast as scipy", peer.elapsed / ours.elapsed, least=10)
    yield Target("peak memory in GiB", memory, most=1)


def _matrix(folder: str, points: Floats) -> Floats:
    return gamespace.load(folder).distances(sources=points)


def _floor(image: Path) -> Bools:
    with Image.open(image) as picture:
        return np.asarray(picture.convert("L")) > 127


def _pixel_graph(floor: Bools) -> "tuple[csr_array[np.float64], Ints]":
    """Steps between floor pixels that cut no corner, and each pixel's number in that graph."""
    numbers, padded = floor.ravel().cumsum() - 1, np.pad(floor, 1)
    y, x = np.nonzero(floor)
    tails, heads, lengths = [], [], []
    for down, right in np.argwhere([[1, 1, 1], [1, 0, 1], [1, 1, 1]]) - 1:
        row, column = y + 1 + down, x + 1 + right
        free = np.flatnonzero(padded[row, column] & padded[row, x + 1] & padded[y + 1, column])
        tails.append(free)
        heads.append(numbers[(y[free] + down) * floor.shape[1] + x[free] + right])
        lengths.append(np.full(len(free), np.hypot(down, right)))
    ends = np.concatenate(tails).astype(np.int32), np.concatenate(heads).astype(np.int32)
    return csr_array((np.concatenate(lengths), ends), shape=(len(y), len(y))), numbers
