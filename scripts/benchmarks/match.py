"""Matching nine places by branch and bound, against trying every permutation in plain Python."""

import math
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.measure import Target, timed
from gamespace.games import match
from tests.support.similarity import all_scores, random_times
from tests.support.tictactoe import CELLS, write_table

KINDS = {"plane": "points on a plane", "lawless": "random one-way times"}


def run(_corpus: Path) -> Iterator[str | Target]:
    yield "Matching 9 places to 9, on three seeded pairs of boards, in processor time"
    for kind, words in KINDS.items():
        random = np.random.default_rng(0)
        pairs = [_seconds(*(random_times(random, 9, kind) for _ in "ab")) for _ in range(3)]
        ours, peer = np.mean(pairs, axis=0)
        yield f"  {words}: {ours:.4f} s a pair, and by every permutation {peer:.1f} s"
        yield Target(f"{words}, times as fast", peer / ours, least=100)


def _seconds(a: list[list[float]], b: list[list[float]]) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        tables = [
            write_table(Path(folder, name), t, CELLS) for name, t in (("a.csv", a), ("b.csv", b))
        ]
        ours, found = timed(lambda: match(*tables), repeats=3)
    peer, least = timed(lambda: min(all_scores(a, b)))
    assert math.isclose(found.score, least)
    return ours.processor, peer.processor
