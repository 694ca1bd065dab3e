"""Board similarity by trying every permutation, in plain Python."""

import math
from itertools import permutations

import numpy as np

from tests.support.tictactoe import straight_times


def plain_score(a, b, mapping):
    total = 0.0
    for ours, place in zip(a, mapping, strict=True):
        total += math.dist(ours, [b[place][other] for other in mapping])
    return total / len(a)


def all_scores(a, b):
    return [plain_score(a, b, mapping) for mapping in permutations(range(len(b)), len(a))]


def random_times(random, count, kind):
    """On a "plane"; in "whole" numbers, with many ties; or "lawless", with no geometry at all."""
    if kind == "plane":
        return straight_times(random.uniform(0, random.uniform(50, 150), (count, 2)).tolist())
    shape = count, count
    times = random.integers(0, 4, shape) if kind == "whole" else random.uniform(1, 100, shape)
    return (times * (1.0 - np.eye(count))).tolist()
