"""The sample of routes that stands for all on a map with very many ends."""

import numpy as np
import pytest
from pytest import approx

from gamespace.graph import sampling
from gamespace.graph.sampling import MOST_ROUTES, sampled_routes
from gamespace.navmesh import NavMesh, Places

# Its diagonal is a round 500.
ROOM = NavMesh(np.array([0, 400, 400 + 300j, 300j]), np.zeros(4), np.array([[0, 1, 2], [0, 2, 3]]))
COUNT = 600


def scattered(seed):
    return np.random.default_rng(seed).random((COUNT, 2)) @ [400, 300j]


LAYOUTS = {
    "scattered": scattered(0),
    "grid": (10 * np.arange(5, 35)[:, None] + 10j * np.arange(5, 25)).ravel(),
    "clusters": np.repeat(scattered(1)[:6], COUNT // 6) + scattered(2) / 100,
    "line": 50 + 150j + np.arange(COUNT) / 2,
}


def sample(points, weights=None):
    weights = 1 - np.eye(len(points)) if weights is None else weights
    ends = Places(points, np.zeros(len(points)), np.zeros(len(points), np.int64))
    return sampled_routes(weights, ends, ROOM)


def test_few_enough_routes_are_left_alone():
    weights = np.triu(np.random.default_rng(0).uniform(1, 9, (283, 283)), 1)
    assert (sample(scattered(0)[:283], weights) == weights).all()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_sample_counts_the_routes_across_any_line(layout):
    points = LAYOUTS[layout]
    kept = sample(points)
    assert np.count_nonzero(kept) == approx(MOST_ROUTES, rel=0.1)
    for along in (points.real, points.real + points.imag):
        for west in (200, 300, 400):
            is_west = np.argsort(np.argsort(along)) < west
            assert kept[is_west][:, ~is_west].sum() == approx(west * (COUNT - west), rel=0.05)


def test_heavy_routes_are_all_kept_and_missing_ones_stay_out():
    importance = np.r_[1000, 0, np.ones(COUNT - 2)]
    weights = np.triu(np.outer(importance, importance), 1)
    kept = sample(LAYOUTS["grid"], weights)
    assert (kept[0] == weights[0]).all()
    assert not kept[weights == 0].any()
    assert kept[2:].sum() == approx(weights[2:].sum(), rel=0.03)


def test_the_sample_follows_the_ends_in_any_order_and_in_a_mirror():
    points, order = scattered(3), np.random.default_rng(0).permutation(COUNT)
    mirrored = sample(400 - points.conj()[order])
    np.testing.assert_allclose(mirrored, sample(points)[np.ix_(order, order)], atol=1e-6)


def test_a_moving_end_changes_only_its_own_routes_and_with_no_step(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROUTES", 200)
    points, moved = scattered(4)[:30], np.arange(30) == 0
    kept = np.array([sample(points + moved * shift) for shift in np.linspace(0, 0.01, 200)])
    assert (kept[:, 1:, 1:] == kept[0, 1:, 1:]).all()
    assert np.ptp(kept, axis=0).max() == kept.max()  # some route has come or gone in full
    assert np.abs(np.diff(kept, axis=0)).max() < 0.2 * kept.max()  # a step would be all of it
