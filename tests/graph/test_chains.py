"""The best rounds, against trying every order and every way to spend the hops."""

from dataclasses import replace
from itertools import pairwise, permutations, product

import numpy as np
import pytest
from pytest import approx

from gamespace.graph import chains
from gamespace.graph.chains import ChainProblem, best_chains


def errands_of(seed, count, hops):
    """Points in the plane with some legs dearer one way, and some that a hop shortens."""
    random = np.random.default_rng(seed)
    points = random.uniform(0, 10, count + 1) + 1j * random.uniform(0, 10, count + 1)
    if seed % 3 == 0:  # ties, and resources on one spot
        points = (points / 4).round() * 4
    straight = np.abs(points[:, None] - points)
    on_foot = straight * random.choice([1, 1, 3], straight.shape)
    if seed % 4 == 1:
        on_foot[-1, :-1] = np.inf  # a pit
    for via in range(count + 1):
        on_foot = np.minimum(on_foot, on_foot[:, via, None] + on_foot[via])
    hop, walks = np.where(random.random(straight.shape) < 0.3, straight, np.inf), [on_foot]
    for _ in range(hops):
        landed = (walks[-1][:, :, None] + hop).min(axis=1)
        walks.append(np.minimum(walks[-1], (landed[:, :, None] + on_foot).min(axis=1)))
    claims, values = random.choice([0.0, 0.5, 3.0], count), random.integers(1, 7, count) * 1.0
    legs = np.array(walks)[:, :, 1:] + claims
    return ChainProblem(legs[:, 0], legs[:, 1:], claims, values, random.uniform(8, 35))


def time_of(errands, order):
    hops = len(errands.legs) - 1
    legs = [errands.first_legs[:, order[0]], *(errands.legs[:, a, b] for a, b in pairwise(order))]
    return min(
        sum(leg[used] for leg, used in zip(legs, spent, strict=True))
        for spent in product(range(hops + 1), repeat=len(legs))
        if sum(spent) <= hops
    )


def brute_force(errands, moments):
    count = len(errands.values)
    orders = [order for size in range(count) for order in permutations(range(count), size + 1)]
    times = np.array([time_of(errands, order) for order in orders])
    values = np.array([errands.values[list(order)].sum() for order in orders])
    return np.array([values[times <= moment].max(initial=0) for moment in moments])


def assert_rounds_can_be_walked(errands, result):
    for time, value, order in zip(
        result.found.times, result.found.values, result.orders, strict=True
    ):
        assert len(set(order)) == len(order)
        assert errands.values[order].sum() == value
        assert (time_of(errands, order) if order else 0) == approx(time)


@pytest.mark.parametrize("hops", range(3))
@pytest.mark.parametrize("seed", range(12))
def test_the_best_haul_at_each_moment_is_that_of_the_best_order(seed, hops):
    errands = errands_of(seed, 6 - bool(hops), hops)
    moments, result = np.linspace(0.0123, errands.horizon, 300), best_chains(errands)
    assert result.found.at(moments).tolist() == brute_force(errands, moments).tolist()
    assert result.most.at(moments).tolist() == result.found.at(moments).tolist()
    assert_rounds_can_be_walked(errands, result)


@pytest.mark.parametrize("hops", range(2))
@pytest.mark.parametrize("seed", range(20))
def test_beyond_the_exact_limit_the_bounds_bracket_the_truth(monkeypatch, seed, hops):
    errands = errands_of(seed, 10, hops)
    moments = np.linspace(0.0123, errands.horizon, 300)
    truth = best_chains(errands).found.at(moments)  # exact, as the test above shows
    monkeypatch.setattr(chains, "EXACT", 1 + seed % 4)
    result = best_chains(errands)
    assert (result.found.at(moments) <= truth).all()
    assert (truth <= result.most.at(moments)).all()
    assert_rounds_can_be_walked(errands, result)


@pytest.mark.parametrize("seed", range(6))
def test_more_resources_never_make_a_haul_worse_than_the_exact_one_among_the_nearest(
    monkeypatch, seed
):
    errands = errands_of(seed, 14, seed % 2)
    nearest = np.argsort(errands.first_legs.min(axis=0), kind="stable")[:9]
    moments = np.linspace(0.0123, errands.horizon, 300)
    least = best_chains(errands.only(nearest)).found.at(moments)
    monkeypatch.setattr(chains, "EXACT", 9)
    monkeypatch.setattr(chains, "rebuilt", lambda *_: [])  # which would hide what the rest missed
    assert (best_chains(errands).found.at(moments) >= least).all()


def test_with_nothing_in_reach_the_haul_is_empty():
    errands = ChainProblem(np.array([[9.0]]), np.zeros((1, 1, 1)), np.zeros(1), np.ones(1), 5.0)
    result = best_chains(errands)
    assert (result.found.mean(5), result.by(5), result.in_reach) == (0, [], 0)


@pytest.mark.parametrize("hops", range(2))
@pytest.mark.parametrize("seed", range(10))
def test_the_search_comes_within_half_a_percent_of_the_exact_haul(monkeypatch, seed, hops):
    errands = replace(errands_of(seed, 15, hops), horizon=40.0)
    truth = best_chains(errands).found.mean(40)
    monkeypatch.setattr(chains, "EXACT", 2)
    assert 0.995 <= best_chains(errands).found.mean(40) / truth <= 1 + 1e-9
