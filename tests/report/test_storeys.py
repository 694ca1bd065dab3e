import numpy as np
import pytest

import gamespace
from gamespace.report.shapes import middles
from gamespace.report.storeys import Storeys
from tests.report.picture.test_picture import words_in
from tests.support.commands import run
from tests.support.storeys import HALLS, LOWER, SKYBRIDGE, at, deck, level


def test_the_arenas_galleries_are_one_storey_and_its_road_another():
    storeys = Storeys(gamespace.load(SKYBRIDGE).case)
    x, _, height = middles(storeys.mesh).T
    assert storeys.count == 2
    assert set(storeys.numbers[(np.abs(height - 4) < 0.1) & (np.abs(x) < 11.5)]) == {1}
    assert set(storeys.numbers[height < 1]) == {0}


def test_each_storey_gets_a_panel_and_each_node_is_named_on_one(tmp_path):
    assert run("report", SKYBRIDGE, "-o", tmp_path / "a.svg", "--show", "sight").exit_code == 0
    words = words_in(tmp_path / "a.svg")
    assert {f"{name} floor: The longest sight lines" for name in ("Lower", "Upper")} <= set(words)
    assert [words.count(name) for name in ("rockets", "underpass")] == [1, 1]


def test_a_panel_frames_only_the_floor_in_play(tmp_path):
    space = level(tmp_path, "navmesh", HALLS + deck(200, 300, 0, 0, 99), nodes={"a": at(5, 0, 5)})
    left, _, right, _ = Storeys(space.case).extent
    assert (left, right) == pytest.approx((0, 38), abs=1)


@pytest.mark.parametrize(("y", "count"), [(0, 1), (3, 2)])
def test_a_crates_top_is_a_storey_only_if_a_node_is_on_it(tmp_path, y, count):
    links = [{"from": [3, 0, 5], "to": [5.5, 3, 5.5]}]
    faces, nodes = LOWER + deck(5, 6, 3, 5, 6), {"a": at(5.5, y, 5.5)}
    assert Storeys(level(tmp_path, "navmesh", faces, nodes=nodes, links=links).case).count == count


def test_a_hump_in_a_bridge_that_lies_over_no_floor_stays_with_the_bridge(tmp_path):
    bridge = deck(0, 14, 3, 4, 6) + deck(14, 15, 3, 4, 6, 3.5) + deck(15, 16, 3.5, 4, 6, 3)
    faces = deck(0, 14, 0, 0, 10) + deck(16, 30, 0, 0, 10) + bridge + deck(16, 30, 3, 4, 6)
    nodes = {"a": at(5, 0, 5), "b": at(25, 0, 5), "c": at(5, 3, 5)}
    storeys = Storeys(level(tmp_path, "navmesh", faces, nodes=nodes).case)
    assert storeys.numbers.tolist() == (middles(storeys.mesh)[:, 2] > 1).tolist()


@pytest.mark.parametrize(("top", "count"), [(5, 1), (3, 2)])
def test_a_small_ramp_over_the_floor_is_no_storey_but_a_deck_is(tmp_path, top, count):
    links = [{"from": [3, 0, 5], "to": [5, 3, 5]}]
    faces, nodes = deck(0, 30, 0, 0, 10) + deck(5, 9, 3, 4, 6, top), {"a": at(1, 0, 1)}
    assert Storeys(level(tmp_path, "navmesh", faces, nodes=nodes, links=links).case).count == count
