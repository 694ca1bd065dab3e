"""What `connected`, `base_exits`, the links layer, `export` and `init` make of drops and jumps."""

import re

import numpy as np
import pytest

import gamespace
from gamespace.report.links import bundles
from tests.support.commands import run
from tests.support.levels import LevelMaker, block, joined, obj, scaled, tile

AGENT = {"drop": 5, "jump": {"height": 1, "distance": 4}}
FIELD = block(-15, -6, 15, 6, -9, 0)


@pytest.fixture
def make(tmp_path):
    return LevelMaker(tmp_path)


def bases(x=12, y=0, **others):
    ends = {"blue": -x, "red": x}
    return {
        team: {"at": [at, y, 0], "team": team, "tags": ["base"]} for team, at in ends.items()
    } | others


def with_pit(depth):
    return joined(FIELD, block(-3, 6, 3, 12, -9, -depth))


@pytest.mark.parametrize(("depth", "status"), [(0.9, "pass"), (1.2, "fail"), (5.5, "pass")])
def test_a_pit_is_named_if_it_can_be_entered_and_not_left(make, depth, status):
    result = make.mesh(with_pit(depth), agent=AGENT, nodes=bases()).check("connected")
    assert result.status == status
    if status == "fail":
        [pit] = result.findings
        assert pit.at == pytest.approx((0, -1.2, 9), abs=0.02)
        assert result.message.startswith("blue and red can enter but not leave the pit at [")


def test_a_pit_with_a_link_out_or_a_deadly_floor_is_no_fault(make):
    ladder = [{"from": [0, -3, 9], "to": [0, 0, 4], "one_way": True}]
    assert (
        make.mesh(with_pit(3), agent=AGENT, nodes=bases(), links=ladder).check("connected").passed
    )
    lava = {"source": {"names": {"lava": "lava"}}, "surfaces": {"lava": {"deadly": True}}}
    level = obj(FIELD, "o lava", block(-3, 6, 3, 12, -9, -3))
    assert make.mesh(level, agent=AGENT, nodes=bases(), **lava).check("connected").passed


def spawn_room(opening):
    """A walled room 3 above the field, with a gap in the wall that faces it."""
    walls = [block(15, -4, 23, -3, 3, 8), block(15, 3, 23, 4, 3, 8), block(23, -4, 24, 4, 3, 8)]
    if half := opening / 2 * (opening < 6):
        walls += [block(15, -3, 16, -half, 3, 8), block(15, half, 16, 3, 3, 8)]
    return joined(block(15, -4, 24, 4, -9, 3), *walls)


def spawn_rooms(make, blue, red):
    level = joined(FIELD, scaled(spawn_room(blue), np.array([-1, 1, 1])), spawn_room(red))
    return make.mesh(level, agent=AGENT, nodes=bases(20, 3))


def test_the_field_is_no_pit_for_teams_that_drop_into_it(make):
    assert spawn_rooms(make, 3, 3).check("connected").passed


@pytest.mark.parametrize(("red", "status"), [(3, "pass"), (6, "fail")])
def test_a_ledge_is_an_exit_as_wide_as_it_is(make, red, status):
    result = spawn_rooms(make, 3, red).check("base_exits")
    assert result.values == pytest.approx({"blue": 3, "red": red}, rel=0.07)
    assert (result.status, result.details["exits"]) == (status, {"blue": 1, "red": 1})


def test_a_fence_that_can_be_jumped_is_an_exit(make):
    def pen(low):
        """Its front is a low fence for so far, and then a wall."""
        walls = [block(9, -4, 17, -3, 0, 8), block(9, 3, 17, 4, 0, 8), block(17, -4, 18, 4, 0, 8)]
        return joined(*walls, block(9, -3, 9.1, 3, 0, 0.8), block(9, low - 3, 9.1, 4, 0, 8))

    level = joined(tile(-18, -9, 18, 9), scaled(pen(6), np.array([-1, 1, 1])), pen(3))
    result = make.mesh(level, agent=AGENT, nodes=bases(14)).check("base_exits")
    assert result.values == pytest.approx({"blue": 6, "red": 3}, rel=0.1)


PAD = [{"from": [-4, 0, 0], "to": [4, 0, 0], "one_way": True}]


# The agent is 2 tall, jumps 1, and takes a pickup within its radius of 0.5.
@pytest.mark.parametrize(
    ("height", "agent", "links", "can"),
    [
        (2.4, {}, [], True),
        (2.6, {}, [], False),
        (3.4, AGENT, [], True),
        (3.6, AGENT, [], False),
        (7, AGENT, PAD, True),
        (7, AGENT, [PAD[0] | {"length": 0}], False),
    ],
)
def test_a_pickup_that_hangs_out_of_reach_is_named(make, height, agent, links, can):
    nodes = bases(gem={"at": [0, height, 0], "value": 1})
    result = make.mesh(FIELD, agent=agent, nodes=nodes, links=links).check("connected")
    assert result.passed == can
    assert can or result.message == f"no team can reach gem: it hangs {height} above the floor"


def test_a_pickup_is_had_by_a_jump_from_a_ledge_nearby(make):
    level = joined(FIELD, block(4, -6, 15, 6, 0, 0.9), block(7, -6, 15, 6, 0, 1.8))
    for x, can in ((4.5, True), (-3, False)):
        nodes = bases(gem={"at": [x, 4.8, 0], "value": 1})
        nodes["red"]["at"][1] = 1.8
        assert make.mesh(level, agent=AGENT, nodes=nodes).check("connected").passed == can


def test_a_ledge_is_drawn_as_even_hatching_with_a_few_arrows(make):
    case = make.mesh(with_pit(3), agent=AGENT, nodes=bases()).case
    drawn = {bundle.key: bundle for bundle in bundles(case, case.profile.links)}
    lines, arrows = drawn["drop"].lines, drawn["drop"].arrows
    assert len(arrows) <= len(lines) < len(case.profile.anybody.links) / 10
    assert lines[..., 2] == pytest.approx(np.tile([0, -3], (len(lines), 1)), abs=0.05)
    assert np.diff(np.sort([-3, *lines[:, 0, 0].clip(-3, 3), 3])).max() < 2  # the agent's height


def test_a_scene_holds_the_drops_and_the_typed_links(make, tmp_path):
    ladder = [{"from": [0, -3, 9], "to": [0, 0, 5], "length": 10}]
    space = make.mesh(with_pit(3), agent=AGENT, nodes=bases(), links=ladder)
    assert [run("export", space.path, "-o", tmp_path / "a.tscn").exit_code for _ in "ab"] == [0, 0]
    text = (tmp_path / "a.tscn").read_text()
    assert re.search(r'"Link1".*\nbidirectional = true\n.*\n.*\ntravel_cost = 2\.0', text)
    assert re.search(r'"Drop1" type="NavigationLink3D".*\nbidirectional = false', text)


@pytest.mark.parametrize("sky", [[], [tile(-40, -40, 40, 40, 30)]], ids=["open", "with a lid"])
def test_init_writes_a_jump_and_does_not_take_the_void_for_the_main_floor(tmp_path, sky):
    level = joined(block(-15, -6, 15, 6, -1, 0), tile(-40, -40, 40, 40, -20), *sky)
    (tmp_path / "level.obj").write_text(obj(level))
    result = run("init", tmp_path / "level.obj", "-o", tmp_path / "gamespace.toml")
    assert "at a height of 0." in " ".join(result.output.split())
    movement = gamespace.load(tmp_path).case.profile.movement
    assert (movement.drop, movement.jump.height, movement.jump.distance) == (3, 1, 3)
