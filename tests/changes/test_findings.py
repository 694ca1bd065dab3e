"""Which faults of a failing map an edit is blamed for."""

import numpy as np
import pytest

from gamespace.changes import compare
from tests.support.maps import base, box, node, rooms

FIELD = rooms((200, 100), (0, 0, 200, 100))
BASES = {"west": base("blue", 20, 50), "east": base("red", 180, 50)}  # so the margin is 3.2
ACCESS = ["resource_access"]
MIRROR = {"symmetry": {"kind": "mirror"}}


def mines(blue=(40, 40), red=(40, 40), **more):
    """Each team has a mine to its north and one to its south, so far away. None is no mine."""
    nodes = dict(BASES)
    for team, x, walks in (("blue", 20, blue), ("red", 180, red)):
        for name, side, value, walk in zip(("gold", "ore"), (-1, 1), (6, 3), walks, strict=True):
            if walk is not None:
                nodes[f"{team}_{name}"] = node(x, 50 + side * walk, value=value)
    return nodes | more


def blamed(maps, old, new, only=ACCESS, **tables):
    """How each cause is worse, and its first node."""
    given = (maps.write(FIELD, nodes=nodes, **tables) for nodes in (old, new))
    found = compare(*given, only=only)
    assert any(change.before.status == "fail" for change in found.checks)
    assert found.passed == (not found.causes)
    return [(cause.how, cause.nodes[0]) for cause in found.causes]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (mines(red=(20, 40)), mines(red=(17, 40)), []),
        (mines(red=(20, 40)), mines(red=(16, 40)), [("grown", "red_gold")]),
        (mines(red=(20, 40)), mines(red=(30, 40)), []),
        (mines(red=(20, 40)), mines(blue=(20, 40)), [("turned", "blue_gold")]),
        (mines(red=(20, 40)), mines(red=(20, 30)), [("new", "red_ore")]),
        # The gap shrinks in these.
        (mines(red=(20, 40)), mines(red=(40, 25)), [("new", "red_ore")]),
        (mines(red=(16, 30)), mines(red=(30, 24)), [("grown", "red_ore")]),
        (mines(red=(16, 40)), mines(blue=(40, None)), [("new", "red_ore")]),
        (mines(red=(20, 40)), mines(red=(20, None)), [("new", "blue_ore")]),
        # A smaller fault comes to light, in the same team's favour or the other's.
        (mines(red=(16, 34)), mines(red=(34, 34)), []),
        (mines(blue=(40, 25), red=(16, 40)), mines(blue=(40, 25)), []),
        # Blue gets the mine that it lacked, though too far away.
        (mines(blue=(None, 40), red=(25, 40)), mines(red=(25, 40)), []),
    ],
)
def test_each_resource_is_judged_alone(maps, old, new, expected):
    assert blamed(maps, old, new) == expected


@pytest.mark.parametrize(("walk", "expected"), [(42, [("new", "blue_ore")]), (53, [])])
def test_a_smaller_lead_for_the_other_team_does_not_hide_behind_a_known_one(maps, walk, expected):
    def arena(walk):
        """Red's nearest is 16 away against 30. Its second nearest is 55 away, against `walk`."""
        ores = {"blue_ore": node(20 + walk, 50, value=3), "red_ore": node(125, 50, value=3)}
        return mines(blue=(30, None), red=(16, None), **ores)

    assert blamed(maps, arena(55), arena(walk), ["expansion_distance"]) == expected


def test_a_resource_that_gains_value_is_worse_though_it_stays_put(maps):
    richer = mines(red=(20, 40), red_gold=node(180, 30, value=7))
    assert [name for _, name in blamed(maps, mines(red=(20, 40)), richer)] == ["red_gold"]


@pytest.mark.parametrize("seed", range(4))
def test_renaming_reordering_and_nudging_nodes_is_never_worse(maps, seed):
    random = np.random.default_rng(seed)
    spots = random.uniform((5, 5), (195, 95), (8, 2))

    def arena(spots, names, teams):
        nodes = {"a": base(teams[0], 20, 50), "b": base(teams[1], 180, 50)}
        for at in np.argsort(names):
            tags = ["front"] * int(at < 2)
            nodes[f"n{names[at]}"] = node(*spots[at].tolist(), value=int(at % 3 + 1), tags=tags)
        return maps.write(FIELD, nodes=nodes)

    old, nudged = arena(spots, range(8), "xy"), spots + random.uniform(-0.5, 0.5, (8, 2))
    for new in (arena(spots, random.permutation(8), "vw"), arena(nudged, range(10, 18), "xy")):
        changes = compare(old, new).checks
        assert any(change.before.status == "fail" for change in changes)
        assert [change.id for change in changes if change.trend == "worse"] == []


def test_drawing_level_with_the_best_of_many_teams_is_no_fault(maps):
    def teams(*walks):
        """Three bases on a circle, each with its gold so far towards the middle."""
        nodes = {}
        for at, (team, walk) in enumerate(zip("abc", walks, strict=True)):
            out = np.array([np.cos(at * np.pi * 2 / 3), np.sin(at * np.pi * 2 / 3)])
            nodes[team] = base(team, *((100, 50) + 45 * out).tolist())
            nodes[f"{team}_gold"] = node(*((100, 50) + (45 - walk) * out).tolist(), value=1)
        return nodes

    only = ["expansion_distance"]
    assert blamed(maps, teams(15, 20, 10), teams(10, 20, 10), only) == []
    assert blamed(maps, teams(10, 20, 10), teams(10.1, 20, 10), only) == []
    assert blamed(maps, teams(10, 20, 10), teams(10, 20, 15), only) == [("new", "a_gold")]


@pytest.mark.parametrize(
    ("name", "x", "expected"),
    [
        ("site", 102, []),
        ("site", 104, ["grown"]),
        ("a", 100, []),
        ("site", 90, []),
        ("site", 70, ["new"]),
    ],
)
def test_a_missed_timing_may_grow_by_the_margin(maps, name, x, expected):
    def arena(name, x):
        timings = [{"from": "west", "to": name, "seconds": [60, 65]}]
        return maps.write(FIELD, nodes=BASES | {name: node(x, 50)}, timings=timings)

    found = compare(arena("site", 100), arena(name, x), only=["timings"])
    assert [cause.how for cause in found.causes] == expected


def test_a_slower_agent_makes_no_lead_less_fair(maps):
    nodes = mines(red=(20, 40), front=node(120, 50, tags=["front"]))
    slow, quick = (maps.write(FIELD, nodes=nodes, movement={"walk": {"speed": s}}) for s in (1, 5))
    assert compare(quick, slow).passed
    assert compare(slow, quick).passed


@pytest.mark.parametrize(
    ("walls", "expected"),
    [
        ([(40, 10, 50, 20)], []),
        ([(40, 10, 48, 20), (52, 10, 60, 20)], []),
        ([(40, 10, 64, 20)], ["grown"]),
        ([(40, 70, 44, 74)], ["new"]),
    ],
)
def test_a_region_that_breaks_symmetry_may_shrink_or_split(maps, walls, expected):
    old, new = (
        maps.write(FIELD, nodes=BASES, areas=[box(*one) for one in some], checks=MIRROR)
        for some in ([(40, 10, 60, 20)], walls)
    )
    assert [cause.how for cause in compare(old, new, only=["symmetry"]).causes] == expected


def test_another_node_that_is_cut_off_is_new_though_the_first_is_freed(maps):
    def arena(name, y):
        nodes = BASES | {name: node(100, 5, value=1), "ore": node(100, 95, value=1)}
        return maps.write(FIELD, nodes=nodes, areas=[box(0, y, 200, y + 2)])

    assert compare(arena("gold", 10), arena("gem", 12), only=["connected"]).passed
    (cause,) = compare(arena("gold", 10), arena("gold", 88), only=["connected"]).causes
    assert (cause.how, cause.nodes) == ("new", ["ore"])


@pytest.mark.parametrize(("x", "expected"), [(160, []), (159, []), (170, []), (150, ["grown"])])
def test_an_uneven_run_may_grow_by_the_margin(maps, x, expected):
    def flags(x):
        spots = {"blue": 20, "red": x}
        return BASES | {t: node(at, 40, team=t, tags=["objective"]) for t, at in spots.items()}

    found = blamed(maps, flags(160), flags(x), ["objective_runs"])
    assert [how for how, _ in found] == expected


def test_a_lone_link_is_known_by_its_ends_and_not_its_place_in_the_list(maps):
    lone = {"from": "west", "to": [60, 10]}
    pair = [{"from": "west", "to": [60, 90]}, {"from": "east", "to": [140, 90]}]
    old, more, other = (
        maps.write(FIELD, nodes=BASES, links=links, areas=[box(95, 0, 105, 20)], checks=MIRROR)
        for links in ([lone], [*pair, lone], pair[:1])
    )
    assert compare(old, more, only=["symmetry"]).passed
    assert not compare(old, other, only=["symmetry"]).passed


@pytest.mark.parametrize("before", [(20, 40), (40, 20)])
def test_a_fault_is_new_if_its_check_passed_before(maps, before):
    loose = {"resource_access": {"tolerance": 0.5}}
    old = maps.write(FIELD, nodes=mines((before[0], 40), (before[1], 40)), checks=loose)
    found = compare(old, maps.write(FIELD, nodes=mines(red=(10, 40))), only=ACCESS)
    assert (found.checks[0].before.status, [one.how for one in found.causes]) == ("pass", ["new"])
