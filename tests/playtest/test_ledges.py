"""Which jumps are short cuts, on a terrace whose ramp is at its far end."""

from itertools import pairwise

import numpy as np
import pytest

from tests.support.recordings import write
from tests.support.storeys import deck, home, level

# A lawn, and south of it a terrace that is 1 higher.
RAMP = deck(30, 34, 0, 0, 4, east_y=1) + deck(34, 38, 1, 0, 20) + deck(30, 34, 1, 10.5, 20)
FACES = deck(0, 30, 0, 0, 10) + deck(0, 30, 1, 10.5, 20) + RAMP
UP = [(5, 0, 2), (5, 0, 9), (5, 1, 11.5), (5, 1, 18)]
DOWN_THE_RAMP = [(5, 1, 18), (36, 1, 12), (36, 1, 2), (34, 1, 2), (30, 0, 2)]


def rows_along(corners):
    """A position at most every 2.5, at a speed of 5."""
    points = [corners[0]]
    for start, end in pairwise(np.array(corners, float)):
        points += [*np.linspace(start, end, int(np.hypot(*(end - start)[::2]) / 2.501) + 2)[1:]]
    times = np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()) / 5
    return [[time, "Ada", *point] for time, point in zip(times, points, strict=True)]


@pytest.mark.parametrize(
    ("way", "is_minor"),
    [([(29, 0, 9), (29, 0, 2), (1, 0, 2), *UP], False), (DOWN_THE_RAMP + UP, True)],
)
def test_a_jump_is_a_short_cut_only_if_it_shortens_the_walk_from_spawn(tmp_path, way, is_minor):
    nodes = {"home": home("blue", *way[0])}
    space = level(tmp_path, "navmesh", FACES, agent={"speed": 5}, nodes=nodes)
    found = space.playtest(write(tmp_path / "log.csv", rows_along(way), ["time", "player", *"xyz"]))
    assert (len(found.shortcuts), len(found.minor_jumps)) == ((0, 1) if is_minor else (1, 0))
    (jump,) = found.shortcuts + found.minor_jumps
    assert [*jump.start, *jump.end] == pytest.approx([*UP[1], *UP[2]], abs=0.1)
    # Along the lawn, up the ramp, round the gap and back, less the jump itself.
    assert jump.saves == pytest.approx((25.5 + 4.1 + 6.5 + 29 - 2.7) / 5, abs=0.1)


def test_whoever_jumps_off_a_ledge_does_not_stand_in_the_air(tmp_path):
    nodes = {"home": home("blue", 5, 1, 18)}
    space = level(tmp_path, "navmesh", deck(0, 30, -9, 0, 7) + deck(0, 30, 1, 14, 20), nodes=nodes)
    way = [(5, 1, 18), (5, 1, 15), (5, 1, 12), (5, -9, 6), (5, -9, 3)]
    rows = [[at / 2, player, *point] for player in "abc" for at, point in enumerate(way)]
    found = space.playtest(write(tmp_path / "log.csv", rows, ["time", "player", *"xyz"]))
    assert (found.on_floor, found.missing_floor) == (0.8, [])
