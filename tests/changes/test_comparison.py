import math

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from gamespace import MapError
from gamespace.changes import compare
from tests.support.commands import BASES, TWO_ROOMS, duel
from tests.support.corpus_maps import real_map
from tests.support.history import put, strips
from tests.support.maps import base, box, node, toml
from tests.support.rift import rows_of

ACCESS = "resource_access"
ACCEPTED = {"accept": [{"gap": 0.41, "reason": "meant"}]}
RENEWED = {"accept": [{"seconds": 20, "reason": "meant"}]}
MARGIN = {"margin": 2}
OFF = {"enabled": False}


# With the gold at x, the gap is 1 - (90 - x) / (x - 10): 40% at 60. There is no margin.
@pytest.mark.parametrize(
    ("old_gold", "old_table", "new_gold", "new_table", "trend", "is_regression"),
    [
        (50, {}, 60, {}, "newly_fails", True),
        (60, {}, 60, {}, "same", False),
        (60, {}, 60.1, {}, "worse", True),
        (60, MARGIN, 60.9, MARGIN, "wider", False),  # red's lead grows by 1.8
        (60, MARGIN, 61.1, MARGIN, "worse", True),
        (60, {}, 40, {}, "worse", True),  # the same gap, in blue's favour
        (60, {}, 55, {}, "better", False),
        (60, {}, 50, {}, "fixed", False),
        (50, {}, 50.5, {}, "wider", False),  # 2.5% passes
        (60, ACCEPTED, 60, {}, "newly_fails", True),
        (60, ACCEPTED, 61, ACCEPTED, "newly_fails", True),  # 43%
        (55, ACCEPTED, 60, ACCEPTED, "worse", True),
        (50, ACCEPTED, 60, ACCEPTED, "worse", True),
        (60, ACCEPTED, 55, ACCEPTED, "better", False),
        (55, ACCEPTED, 60, RENEWED, "excused", False),
        (60, {}, 60, ACCEPTED, "excused", False),
        (60, {}, 60, {"tolerance": 0.5}, "excused", False),
        (60, OFF, 60, {}, "newly_fails", True),
        (60, OFF, 50, {}, "started", False),
        (60, {}, 60, OFF, "stopped", False),
    ],
)
def test_only_a_new_or_grown_failure_is_a_regression(
    maps, old_gold, old_table, new_gold, new_table, trend, is_regression
):
    old = duel(maps, old_gold, checks={ACCESS: old_table})
    found = compare(old, duel(maps, new_gold, checks={ACCESS: new_table}))
    (change,) = (one for one in found.checks if one.id == ACCESS)
    assert (change.trend, change.is_regression) == (trend, is_regression)


def test_walks_are_in_seconds_and_resources_change_hands(maps):
    speed = {"walk": {"speed": 10}}
    found = compare(duel(maps, 45, movement=speed), duel(maps, 60, movement=speed))
    walks = {(w.team, w.goal): (w.before, w.after, w.slower_by) for w in found.walks}
    assert walks == {
        ("blue", "gold"): approx((35, 50, 1.5)),
        ("red", "gold"): approx((45, 30, -1.5)),
    }
    assert [(h.resource, h.before, h.after) for h in found.handovers] == [("gold", "blue", "red")]
    assert [one.detail for one in found.edits] == ["moved from [45, 30] to [60, 30]"]
    assert found.floor == []


def test_a_new_speed_changes_walks_of_the_same_length(maps):
    old, new = (duel(maps, movement={"walk": {"speed": speed}}) for speed in (10, 20))
    to_gold = next(walk for walk in compare(old, new).walks if walk.goal == "gold")
    assert (to_gold.longer_by, to_gold.slower_by) == approx((0, -2))  # 40 / 20 - 40 / 10


def test_a_walk_between_fronts_is_listed_once_for_each_team(maps):
    nodes = BASES | {"a": node(20, 5, tags=["front"]), "b": node(20, 55, tags=["front"])}
    old, new = (maps.write(TWO_ROOMS, nodes=nodes, areas=a) for a in ([], [box(18, 40, 22, 41)]))
    between = [walk for walk in compare(old, new, only=["connected"]).walks if walk.start]
    round_the_wall = math.hypot(2, 35) + 1 + math.hypot(2, 14)
    assert [(w.start, w.goal, w.after) for w in between] == [("a", "b", approx(round_the_wall))] * 2


def test_floor_and_surfaces_are_gained_and_lost(maps):
    areas = [box(45, 25, 55, 35), box(40, 0, 43, 4, "floor"), box(0, 0, 2, 3, "brush")]
    found = compare(duel(maps, 70), duel(maps, 70, areas=areas, surfaces={"brush": {}}))
    assert [(one.kind, one.surface, one.area) for one in found.floor] == [
        ("lost", "floor", approx(100)),
        ("gained", "floor", approx(12)),
        ("gained", "brush", approx(6)),
    ]
    assert {w.longer_by for w in found.walks} == {math.inf}
    assert "connected" in [change.id for change in found.regressions]


@pytest.mark.parametrize("seed", range(4))
def test_the_floors_change_is_the_count_of_changed_pixels(maps, seed):
    random = np.random.default_rng(seed)
    old, new = random.random((2, 20, 30)) > 0.25
    old[10], new[10] = True, True
    nodes = {"w": base("blue", 1.5, 10.5), "e": base("red", 28.5, 10.5)}
    found = compare(*(maps.write(mask, nodes=nodes) for mask in (old, new)), only=["connected"])
    for kind, pixels in (("gained", new & ~old), ("lost", old & ~new)):
        assert sum(one.area for one in found.floor if one.kind == kind) == approx(pixels.sum())


def level(folder, *spans):
    nodes = {
        "w": {"at": [1, 0, 5], "team": "blue", "tags": ["base"]},
        "e": {"at": [39, 0, 5], "team": "red", "tags": ["base"]},
    }
    text = f'source.navmesh = "floor.obj"\nnodes = {toml(nodes)}'
    put(folder, {"floor.obj": strips(*spans), "gamespace.toml": text})
    return folder


def test_a_bridge_over_old_floor_is_new_floor(tmp_path):
    road = [(0, 10, 0, 10, 0, 0), (10, 40, 0, 10, 0, 0), (0, 10, 10, 14, 0, 0)]
    ramp = [(10, 20, 10, 14, 0, 5), (20, 24, 10, 14, 5, 5)]
    bridge = (20, 24, 0, 10, 5, 5)  # wholly over the road
    old, new = level(tmp_path / "a", *road, *ramp), level(tmp_path / "b", *road, *ramp, bridge)
    for pair, kind in (((old, new), "gained"), ((new, old), "lost")):
        (change,) = compare(*pair, only=["connected"]).floor
        assert (change.kind, change.area, change.at[1]) == (kind, approx(40), approx(5))


def test_floor_that_is_cut_off_from_every_node_is_lost(tmp_path):
    road, door, room = (0, 40, 0, 10, 0, 0), (0, 40, 10, 11, 0, 0), (0, 40, 11, 15, 0, 0)
    old, new = level(tmp_path / "a", road, door, room), level(tmp_path / "b", road, room)
    (change,) = compare(old, new, only=["connected"]).floor
    assert (change.kind, change.area) == ("lost", approx(40 * 5))


def test_the_same_slope_in_other_triangles_is_no_change(tmp_path):
    flat = [(0, 10, 0, 10, 0, 0), (30, 40, 0, 10, 0, 0), (20, 30, 0, 10, 4, 0)]
    old = level(tmp_path / "a", *flat, (10, 20, 0, 10, 0, 4))
    new = level(tmp_path / "b", *flat, (10, 15, 0, 10, 0, 2), (15, 20, 0, 10, 2, 4))
    assert compare(old, new, only=["connected"]).floor == []


def test_a_flat_map_can_be_compared_with_a_level(maps, tmp_path):
    found = compare(duel(maps), level(tmp_path / "b", (0, 40, 0, 10, 0, 0)), only=["connected"])
    assert found.notes == ["the floors are not compared, since their axes differ"]


def test_added_and_removed_parts_are_reported(maps):
    old = duel(maps, movement={"walk": {}, "ride": {}}, variants={"wet": {}})
    nodes = {"west": BASES["west"], "north": base("green", 90, 30), "ore": node(50, 30, value=1)}
    found = compare(old, maps.write(TWO_ROOMS, nodes=nodes, movement={"walk": {}, "fly": {}}))
    assert {f"{one.action} {one.kind} {one.name}" for one in found.edits} == {
        *("added team green", "added profile fly", "added node north", "added node ore"),
        *("removed team red", "removed profile ride", "removed node east", "removed node gold"),
        "removed variant wet",
        "changed setting margin",  # or a wider one could excuse a fault unseen
    }
    trends = {(c.latest.case, c.trend) for c in found.checks if c.id == ACCESS}
    assert trends == {("walk", "same"), ("fly", "started")} | {
        (case, "stopped") for case in ("ride", "walk, wet", "ride, wet")
    }
    assert found.passed


def test_an_edit_to_one_of_two_links_between_the_same_ends_is_reported(maps):
    def links(blue, red):
        lengths = {"blue": blue, "red": red}
        return [{"from": "west", "to": "gold", "teams": [t], "length": lengths[t]} for t in lengths]

    old, only = duel(maps, links=links(50, 50)), ["connected"]
    assert compare(old, duel(maps, links=links(50, 50)[::-1]), only=only).edits == []
    (edit,) = compare(old, duel(maps, links=links(60, 50)), only=only).edits
    assert (edit.name, edit.detail) == ("west to gold", "length from 50 to 60")


def test_a_regression_in_one_variant_and_matchup_is_found(maps):
    def arena(x, order):
        nodes = BASES | {"third": base("green", 90, 50), "gold": node(50, 30, value=1)}
        variants = {"late": {"nodes": {"gold": {"at": [x, 30]}}}}
        return maps.write(
            TWO_ROOMS, nodes=nodes, matchups=[order, ["blue", "green"]], variants=variants
        )

    # Blue walks 40, then 42; red 40, then 38; green, round a corner, 44.7 and then 43.
    found = compare(arena(50, ["red", "blue"]), arena(52, ["blue", "red"]), only=[ACCESS])
    assert [change.latest.case for change in found.regressions] == ["walk, late, blue v red"]
    assert [change.trend for change in found.checks] == ["same", "same", "newly_fails", "fixed"]


def test_only_the_new_map_needs_teams(maps):
    bare = maps.write(TWO_ROOMS)
    assert {change.trend for change in compare(bare, duel(maps)).checks} == {"started"}
    with pytest.raises(MapError, match="nothing can be checked, since no team has a base; add two"):
        compare(duel(maps), bare)


def real_rift(maps, corpus, year):
    bounds = {"left": -1.1049, "top": 14832.7558, "right": 14748.8951, "bottom": 32.7558}
    colors = {"#ffffff": "floor", "#007a0e": "floor", "#0000ff": "blue_gate", "#ff0000": "red_gate"}
    colors |= dict.fromkeys(["#404040", "#00d2d6", "#ffa500"], "wall")
    rows = rows_of(corpus / "rift" / "landmarks.csv")
    at = {row["name"]: (float(row["x"]), float(row["z"])) for row in rows}
    nodes = {team: base(team, *at[f"{team}_fountain"]) for team in ("blue", "red")}
    return maps.write(
        corpus / "rift" / f"rift_{year}.png",
        source={"bounds": bounds, "colors": colors},
        surfaces={f"{team}_gate": {"teams": [team]} for team in nodes},
        nodes=nodes | {name: node(*at[name], value=5) for name in ("drake", "baron")},
    )


def test_the_rift_of_2024_lengthens_reds_walk_to_the_drake_and_blues_to_the_baron(maps, corpus):
    found = compare(real_rift(maps, corpus, 2020), real_rift(maps, corpus, 2024), only=[ACCESS])
    longer = {(w.team, w.goal): w.longer_by for w in found.walks if w.goal in ("drake", "baron")}
    assert {key: round(by) for key, by in longer.items() if abs(by) > 1} == {
        ("red", "drake"): 188,
        ("blue", "baron"): 239,
    }

    def floor(year):
        with Image.open(corpus / "rift" / f"rift_{year}.png") as image:
            pixels = np.asarray(image.convert("RGB")) @ np.array([1 << 16, 1 << 8, 1])
        return np.isin(pixels, [0xFFFFFF, 0x007A0E, 0x0000FF, 0xFF0000])

    gained = sum(one.area for one in found.floor if (one.kind, one.surface) == ("gained", "floor"))
    assert gained == approx((floor(2024) & ~floor(2020)).sum() * 50**2)


def test_ghost_towns_fix_improved_access_and_expansion_distance(maps, corpus):
    old, new = (real_map(maps, corpus, "openra_ghost_town", one, one) for one in ("_before", ""))
    only = [ACCESS, "expansion_distance"]
    assert [change.trend for change in compare(old, new, only=only).checks] == ["better"] * 2
    assert [change.trend for change in compare(new, old, only=only).checks] == ["worse"] * 2


def test_areas_and_timings_are_among_the_edits(maps):
    rock, timing = box(2, 2, 6, 4), {"from": "west", "to": "east", "seconds": [0, 999]}
    old = duel(maps, 70, areas=[rock, box(10, 50, 12, 52)])
    found = compare(old, duel(maps, 70, areas=[box(70, 0, 74, 2), rock], timings=[timing]))
    assert [(edit.kind, edit.name, edit.action) for edit in found.edits] == [
        ("area", "wall at [72, 1]", "added"),
        ("timing", "west to east", "added"),
        ("area", "wall at [11, 51]", "removed"),
    ]
