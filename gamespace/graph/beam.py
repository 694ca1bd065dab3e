"""Finds good chains of resources of every length, by beam search."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats, Ints, SmallInts
from gamespace.jit import kernel

_WIDTH = 400  # chains, but at least two for each resource
_TIE = 1e-9  # rounding must not steer the search, or a mirrored map would get other chains


class Beam(NamedTuple):
    """Chains that each take as many resources. Times are in seconds."""

    orders: SmallInts  # the base, and then the resources
    times: Floats
    values: Floats
    hops: Ints  # how many each has spent


def beams(legs: Floats, worth: Floats, horizon: float) -> Iterator[Beam]:
    """Chains of one resource, then of two, and so on.

    `legs` is by hops spent, start and resource, and its last start is the base. Each step keeps,
    for each last resource, the chains with the most value per second.
    """
    count = len(worth)
    beam = Beam(np.array([[count]], np.int32), np.zeros(1), np.zeros(1), np.zeros(1, np.int64))
    shape = max(2, _WIDTH // count), count
    while True:
        rates, chains, hops = np.zeros(shape), np.empty(shape, np.int64), np.empty(shape, np.int64)
        _best_steps(beam, legs, worth, float(horizon), rates, chains, hops)
        if not rates.any():
            return
        last, parents, spent = np.nonzero(rates)[1], chains[rates > 0], hops[rates > 0]
        beam = Beam(
            np.column_stack([beam.orders[parents], last.astype(np.int32)]),
            beam.times[parents] + legs[spent, beam.orders[parents, -1], last],
            beam.values[parents] + worth[last],
            beam.hops[parents] + spent,
        )
        yield beam


@kernel
def _best_steps(
    beam: Beam, legs: Floats, worth: Floats, horizon: float, rates: Floats, chains: Ints, hops: Ints
) -> None:
    """Finds the best chains to go on to each resource, with the hops that they spend on the way.

    Each resource's column of `rates` stays sorted by value per second, the greatest first.
    """
    to_beat, taken_by = rates[-1], np.full(len(worth) + 1, -1)
    for chain in range(len(beam.times)):
        start, time, value = beam.orders[chain, -1], beam.times[chain], beam.values[chain]
        for resource in beam.orders[chain]:
            taken_by[resource] = chain
        for spent in range(len(legs) - beam.hops[chain]):
            onward = legs[spent, start]
            for new in range(len(worth)):
                arrival = time + onward[new]
                gain, cost = (value + worth[new]) * (1 - _TIE), arrival + _TIE * horizon
                if gain <= to_beat[new] * cost or arrival > horizon or taken_by[new] == chain:
                    continue
                rank = len(rates) - 1
                while rank and gain > rates[rank - 1, new] * cost:
                    rates[rank, new] = rates[rank - 1, new]
                    chains[rank, new], hops[rank, new] = chains[rank - 1, new], hops[rank - 1, new]
                    rank -= 1
                rates[rank, new] = (value + worth[new]) / cost
                chains[rank, new], hops[rank, new] = chain, spent
