"""Maps with hops, and with slow and fast ground."""

from itertools import pairwise

import numpy as np
from PIL import Image
from scipy import ndimage


def hopping(distance, uses=1, **fields):
    """A [movement] table with one profile."""
    return {"flash": {"hop": {"distance": distance, "uses": uses}, **fields}}


def painted(maps, speeds, **tables):
    """A map from each pixel's speed. A speed of 0 is wall."""
    kinds, shades = np.unique(speeds, return_inverse=True)
    names = [f"ground{at}" if speed else "wall" for at, speed in enumerate(kinds)]
    return maps.load(
        Image.fromarray((shades.reshape(speeds.shape) * 40).astype(np.uint8)),
        source={"colors": {"#" + f"{40 * at:02x}" * 3: name for at, name in enumerate(names)}},
        surfaces={
            name: {"speed": speed} for name, speed in zip(names, kinds, strict=True) if speed
        },
        **tables,
    )


def terrain(kind, seed, size=(80, 60)):
    """Each pixel's speed, as a designer might paint it."""
    random, speeds = np.random.default_rng(seed), np.ones(size[::-1])
    y, x = np.indices(speeds.shape)

    def blobs(share):
        noise = ndimage.gaussian_filter(random.normal(size=speeds.shape), 4)
        return noise > np.quantile(noise, 1 - share)

    def strip(width):
        turn, (left, top) = random.uniform(0, np.pi), random.uniform(0.2, 0.8, 2) * size
        return np.abs((x - left) * np.cos(turn) + (y - top) * np.sin(turn)) < width / 2

    if kind in ("blobs", "everything"):
        speeds[blobs(0.3)] = 0.5
        speeds[blobs(0.15)] = 0.25
    for _ in range(3):
        if kind in ("strips", "everything"):
            speeds[strip(1.5)] = 0.2
        if kind in ("roads", "everything"):
            speeds[strip(3)] = 2
    if kind == "everything":
        speeds[blobs(0.15)] = 0
    return speeds


def pixels_on(speeds, seed, count):
    """Some (x, y) pixels of the largest stretch of floor."""
    islands = ndimage.label(speeds > 0)[0]
    pixels = np.argwhere(islands == np.bincount(islands[islands > 0]).argmax())[:, ::-1]
    return pixels[np.random.default_rng(seed).choice(len(pixels), count, replace=False)]


def retimed(route, speeds):
    """A route's length, from the pixels under it. Along an edge, the quicker side counts."""
    padded, total = np.pad(speeds, 1), 0.0
    for step, (start, end) in enumerate(pairwise(np.array(route.points))):
        length = np.linalg.norm(end - start)
        if step in route.jumps:
            total += length
            continue
        points = start + (np.arange(2000)[:, None] + 0.5) / 2000 * (end - start)
        nudges = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])[:, None] * 1e-6
        x, y = np.floor(points + nudges).astype(int).T + 1
        under = padded[y, x].max(axis=1)
        assert under.all(), f"the step from {start} to {end} goes through a wall"
        total += length * np.mean(1 / under)
    return total


class Overriding:
    """A MapMaker that lays some tables over those of every map."""

    def __init__(self, maps, **tables):
        self._maps, self._tables = maps, tables

    def load(self, floor, **tables):
        return self._maps.load(floor, **tables | self._tables)
