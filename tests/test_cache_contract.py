"""What the cache takes for the same call, and when it lets go of results and of old maps."""

import gc
import tomllib
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Event

import numpy as np
import pytest

from gamespace.cache import Cache
from gamespace.mapfile.schema import Movement
from tests.support.commands import TWIN_RIVERS
from tests.support.grounds import hopping
from tests.support.maps import base, box, from_tables, node


class Token:
    """Equal only to itself."""


def new_token(*args, **kwargs):
    return Token()


@dataclass
class Point:
    x: object
    label: str = field(default="", compare=False)


@dataclass
class Size:
    x: object


@dataclass(eq=False)
class Named:
    name: str

    @property
    def cache_key(self):
        return self.name


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (np.arange(3), np.arange(3)),
        (np.arange(6)[::2], np.array([0, 2, 4])),
        ({"a": [np.ones(2)]}, {"a": [np.ones(2)]}),
        (Movement(speed=5), Movement(speed=5)),
        (Point(np.ones(2), "here"), Point(np.ones(2), "there")),
        (Named("a"), Named("a")),
        (Cache(), Cache()),
    ],
)
def test_arguments_with_equal_contents_share_a_result(one, other):
    cache = Cache()
    assert cache.call(new_token, one) is cache.call(new_token, other)
    assert cache.call(new_token, given=one) is cache.call(new_token, given=other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (np.arange(3), np.arange(1, 4)),
        (np.zeros((2, 3)), np.zeros((3, 2))),
        (np.zeros(2, np.int64), np.zeros(2, np.float64)),
        ([1, 2], [2, 1]),
        ({"a": 1}, {"b": 1}),
        (Movement(speed=5), Movement(speed=6)),
        (Point(1), Size(1)),
        (Named("a"), Named("b")),
        (Token(), Token()),
    ],
)
def test_arguments_that_differ_do_not(one, other):
    cache = Cache()
    assert cache.call(new_token, one) is not cache.call(new_token, other)
    assert cache.call(new_token, given=one) is not cache.call(new_token, given=other)


def test_the_function_and_an_arrays_present_contents_are_in_the_key():
    cache, array = Cache(), np.array([1, 2])
    assert (cache.call(min, array), cache.call(max, array)) == (1, 2)
    array[0] = 7
    assert cache.call(max, array) == 7


def test_a_closure_is_refused_since_its_variables_are_in_no_key():
    factor = 2
    with pytest.raises(TypeError, match="not its arguments"):
        Cache().call(lambda x: x * factor, 1)


def test_a_failure_is_not_kept():
    cache = Cache()
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            cache.call(divmod, 1, 0)


def wait_and_make(started, go_on):
    started.set()
    go_on.wait(10)
    return Token()


def test_two_threads_that_ask_at_once_get_one_result():
    cache, started, go_on = Cache(), Event(), Event()
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(cache.call, wait_and_make, started, go_on)
        started.wait(10)
        started.clear()
        second = pool.submit(cache.call, wait_and_make, started, go_on)
        is_made_twice = started.wait(0.05)
        go_on.set()
    assert not is_made_twice
    assert first.result() is second.result()


def test_a_result_outlasts_four_edits_that_do_not_use_it_but_not_five():
    cache = Cache()
    used, unused = (weakref.ref(cache.call(new_token, name)) for name in ("used", "unused"))
    is_kept = []
    for _ in range(8):
        cache = Cache(cache)
        assert cache.call(new_token, "used") is used()
        is_kept.append(unused() is not None)
    assert is_kept == [True] * 4 + [False] * 4


def chained(number, earlier):
    return [*(earlier or []), number]


def test_a_revision_starts_from_the_last_result_about_its_subject():
    cache = Cache()
    assert [cache.revise("blue", chained, 1), cache.revise("red", chained, 2)] == [[1], [2]]
    assert cache.revise("green", chained, 1) == [1]  # an equal call is not made again
    cache = Cache(cache, same_floor=False)
    assert cache.revise("green", chained, 3) == [1, 3]
    assert cache.revise("red", chained, 2) == [2, 2]
    for _ in range(9):
        cache = Cache(cache)
    assert cache.revise("blue", chained, 4) == [1, 4]
    for _ in range(5):
        cache = Cache(cache, same_floor=False)
    assert cache.revise("blue", chained, 5) == [5]


def test_old_floors_are_freed_in_a_row_of_walls(maps):
    nodes = {"b": base("blue", 2, 10), "r": base("red", 38, 10), "gold": node(20, 3, value=1)}
    space, floors = maps.load((40, 20), nodes=nodes, movement=hopping(3)), []
    tables = tomllib.loads(space.path.read_text("utf-8"))
    for left in (10, 15, 20):
        tables["areas"] = [box(left, 8, left + 2, 12)]
        space = from_tables(space.path, tables, space)
        space.check("crossroads")
        floors.append(weakref.ref(space.case.agent("blue").mesh))
    gc.collect()
    assert floors[0]() is None  # the second is kept for a while, as what the third is compared with


def test_old_maps_are_freed_in_a_long_row_of_edits():
    path = TWIN_RIVERS / "gamespace.toml"
    tables = tomllib.loads(path.read_text("utf-8"))
    tables["variants"] = {"rich": {"nodes": {"red_mine": {"value": 9}}}}
    space, maps, caches = None, [], []
    # Moving a plain node keeps the most work, which might hold on to the map that it was done for.
    moved = ["red_mine", "blue_base", "red_mine", *["west_bridge"] * 7]
    for name in moved:
        tables["nodes"][name]["at"][0] += 0.1
        space = from_tables(path, tables, space)
        space.check_all()
        both = [space.case.map, space.variant("rich").case.map]
        maps.append([weakref.ref(one) for one in both])
        caches.append([weakref.ref(one.cache) for one in both])
    gc.collect()
    for kept in (maps, caches):
        alive = [step for step, refs in enumerate(kept) if any(ref() is not None for ref in refs)]
        assert alive == [len(moved) - 1]
