"""The priority queue of a search: a 4-ary min-heap of states, whose keys can be lowered."""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.jit import helper


class Heap(NamedTuple):
    """The states that wait to be settled. The caller keeps count of them, as the heap's size."""

    keys: Floats
    states: Ints
    places: Ints  # where each state is in the heap, or -1

    @classmethod
    def with_room_for(cls, states: int) -> "Heap":
        return cls(np.empty(states), np.empty(states, np.int64), np.full(states, -1, np.int64))


@helper
def push(heap: Heap, size: int, key: float, state: int) -> int:
    """Adds a state or lowers its key, and returns the new size."""
    keys, states, places = heap
    at = places[state]
    if at < 0:
        at, size = size, size + 1
    while at > 0 and keys[(at - 1) >> 2] > key:
        above = (at - 1) >> 2
        keys[at], states[at], places[states[above]] = keys[above], states[above], at
        at = above
    keys[at], states[at], places[state] = key, state, at
    return size


@helper
def pop(heap: Heap, size: int) -> int:
    """Takes the least state out. `size` is what remains."""
    keys, states, places = heap
    least, key, state, at = states[0], keys[size], states[size], 0
    while 4 * at + 1 < size:
        below, below_key = 4 * at + 1, keys[4 * at + 1]
        for sibling in range(2, 5):
            other = min(4 * at + sibling, size - 1)
            below = other if keys[other] < below_key else below
            below_key = min(below_key, keys[other])
        if below_key >= key:
            break
        keys[at], states[at], places[states[below]] = below_key, states[below], at
        at = below
    keys[at], states[at], places[state] = key, state, at
    places[least] = -1
    return int(least)


@helper
def clear(heap: Heap, size: int) -> None:
    """Takes out all of the `size` states that are left."""
    for at in range(size):
        heap.places[heap.states[at]] = -1
