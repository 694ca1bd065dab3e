import re

import pytest

from gamespace.checks.framework.causes import causes_of
from tests.support.maps import base, box, node, rooms

HALLS = [(0, 0, 45, 20), (55, 0, 100, 20)]
DOOR = (45, 8, 55, 12)  # 4 wide
NODES = {"b": base("blue", 10, 10), "r": base("red", 90, 10), "gold": node(30, 10, value=1)}
ISLANDS = rooms((100, 40), *HALLS, DOOR, (30, 25, 40, 35), (60, 25, 70, 35))
NO_WAY = "no floor or link that it may use leads there"
GATES = {"blue_gate": {"teams": ["blue"]}, "red_gate": {"teams": ["red"]}}


def connected(maps, *doors, radius=0, nodes=NODES, **tables):
    floor = rooms((100, 20), *HALLS, *doors)
    space = maps.load(floor, nodes=nodes, movement={"walk": {"radius": radius}}, **tables)
    return space.check("connected")


def widths(result):
    return [pinch["width"] for pinch in result.details["pinches"]]


@pytest.mark.parametrize("radius", [0, 1, 2])
def test_a_door_as_wide_as_the_agent_connects_two_halls(maps, radius):
    result = connected(maps, DOOR, radius=radius)
    assert (result.status, result.gap, result.favours, result.nodes) == ("pass", 0, None, [])
    assert result.values == {"blue": 1, "red": 1}
    assert result.message == "every team reaches all that it must, and can meet the others"


@pytest.mark.parametrize("radius", [0, 3])
def test_a_wall_between_the_halls_fails_without_blaming_the_radius(maps, radius):
    result = connected(maps, radius=radius)
    # Three cases: each team's way to the gold, and the meeting.
    assert (result.status, result.gap, result.favours) == ("fail", pytest.approx(2 / 3), "blue")
    assert (result.values, result.nodes) == ({"blue": 1, "red": 0}, ["gold", "b", "r"])
    assert result.message == "red cannot reach gold; blue cannot meet red"
    assert result.table[1:] == [["red", "reach gold", NO_WAY], ["blue", "meet red", NO_WAY]]
    assert result.advice.startswith("Open a way")


def test_a_door_too_narrow_for_the_agent_is_named_once_with_its_width(maps):
    result = connected(maps, DOOR, radius=3)
    assert re.fullmatch(
        r"red cannot reach gold; blue cannot meet red: "
        r"the pinch at \[[45]5, 10\] is 4 wide, and the agent needs 6",
        result.message,
    )
    assert widths(result) == [4]
    assert result.advice == "Widen the pinch, or lower the profile's radius."


def test_the_pinch_is_the_widest_of_several_doors(maps):
    result = connected(maps, (45, 9, 55, 11), (45, 1, 55, 6), (45, 15, 55, 18), radius=3)
    assert widths(result) == [5]
    assert result.details["pinches"][0]["at"][1] == 3.5


def test_the_pinch_is_the_narrowest_of_doors_in_a_row(maps):
    result = connected(maps, (45, 7, 49, 12), (49, 8, 51, 11), (51, 7, 55, 12), radius=3)
    assert widths(result) == [3]


def test_the_pinch_between_teams_is_found_when_gates_bar_their_homes(maps):
    areas = [box(18, 0, 20, 20, "blue_gate"), box(80, 0, 82, 20, "red_gate")]
    nodes = {name: NODES[name] for name in "br"}
    result = connected(maps, DOOR, radius=3, nodes=nodes, areas=areas, surfaces=GATES)
    assert result.message.startswith("blue cannot meet red: the pinch at")
    assert (result.gap, widths(result)) == (1, [4])


def test_a_pinch_is_found_behind_many_nodes_that_are_simply_walled_in(maps):
    cells = [(2 + 12 * at, 30, 12 + 12 * at, 40) for at in range(8)]
    shut = {f"cell{at}": node(7 + 12 * at, 35, value=1) for at in range(8)}
    floor = rooms((100, 40), *HALLS, DOOR, *cells)
    space = maps.load(floor, nodes=shut | NODES, movement={"walk": {"radius": 3}})
    result = space.check("connected")
    assert "; on red's way to gold, the pinch at" in result.message
    causes = {(team, what): cause for team, what, cause in result.table[1:]}
    assert causes["red", "reach cell7"] == NO_WAY
    assert "4 wide" in causes["red", "reach gold"]


def test_every_node_behind_one_pinch_is_told_so(maps):
    more = {f"gem{at}": node(5 + 4 * at, 5, value=1) for at in range(9)}
    result = connected(maps, DOOR, radius=3, nodes=NODES | more)
    assert [("4 wide" in cause) for _, _, cause in result.table[1:]] == [True] * 11


def test_a_base_in_a_slot_too_narrow_to_stand_in_names_the_slot(maps):
    # The slot is closed and 4 wide. The door, 1 wide, is nearer than any other neck.
    floor = rooms((100, 40), *HALLS, (45, 9, 55, 10), (10, 30, 90, 34))
    nodes = {"b": base("blue", 50, 31), "r": base("red", 90, 10)}
    result = maps.load(floor, nodes=nodes, movement={"walk": {"radius": 3}}).check("connected")
    cause = "the pinch at [50, 32] is 4 wide, and the agent needs 6"
    assert result.table[1:] == [["blue", "stand at b", cause], ["blue", "meet red", NO_WAY]]


def test_a_resource_in_the_tip_of_a_wedge_blames_the_radius(maps):
    wedge = {"polygon": [[40, 6], [99, 10], [40, 14]], "surface": "floor"}
    nodes = {"b": base("blue", 10, 5), "r": base("red", 10, 15), "gem": node(84, 10, value=1)}
    space = maps.load(
        rooms((100, 20), HALLS[0]), areas=[wedge], nodes=nodes, movement={"walk": {"radius": 3}}
    )
    # The wedge is 8 wide at 59 from its tip, so 2.03 at 15.
    assert widths(space.check("connected")) == [pytest.approx(2.03, abs=0.02)]


def test_a_link_whose_end_is_too_cramped_blames_the_radius(maps):
    floor = rooms((100, 40), *HALLS, (10, 30, 90, 34))
    links = [{"from": [40, 10], "to": [20, 32]}, {"from": [80, 32], "to": [60, 10]}]
    space = maps.load(floor, nodes=NODES, links=links, movement={"walk": {"radius": 3}})
    assert space.check("connected").table[1][2] == "the way is too narrow: the agent needs 6"


def test_a_base_on_the_other_teams_gate_says_so(maps):
    result = connected(maps, DOOR, areas=[box(5, 5, 15, 15, "red_gate")], surfaces=GATES)
    assert result.message == "blue cannot stand at b, or reach gold, or meet red"
    assert result.table[1] == ["blue", "stand at b", "it is on a gate that is shut to this team"]


def test_a_team_need_not_reach_what_is_another_teams_or_means_nothing(maps):
    gate = {"areas": [box(18, 0, 20, 20, "blue_gate")], "surfaces": GATES}
    private = {"shop": node(5, 5, team="blue", value=2), "view": node(5, 15)}
    assert connected(maps, DOOR, nodes=NODES | private, **gate).status == "pass"


@pytest.mark.parametrize("fields", [{"team": "red"}, {"tags": ["front"]}, {"value": 1}])
def test_a_team_must_reach_its_own_nodes_the_fronts_and_neutral_resources(maps, fields):
    gate = {"areas": [box(18, 0, 20, 20, "blue_gate")], "surfaces": GATES}
    result = connected(maps, DOOR, nodes=NODES | {"it": node(5, 5, **fields)}, **gate)
    assert (result.message, result.nodes) == ("red cannot reach it", ["it"])


def test_a_one_way_link_lets_teams_meet_but_leads_only_one_way(maps):
    result = connected(maps, links=[{"from": [40, 10], "to": [60, 10], "one_way": True}])
    assert (result.message, result.gap) == ("red cannot reach gold", pytest.approx(1 / 3))


def test_any_of_a_teams_bases_may_be_the_one_that_gets_there(maps):
    assert connected(maps, nodes=NODES | {"r2": base("red", 40, 10)}).status == "pass"


def test_each_pair_of_four_teams_is_a_case(maps):
    homes = {"blue": 10, "red": 20, "green": 30, "gold": 90}
    result = connected(maps, nodes={team: base(team, x, 10) for team, x in homes.items()})
    assert result.gap == 3 / 6
    assert result.message == "gold cannot meet blue, red or green"


def free_for_all(maps, floor=(100, 20), xs=(10, 30, 90), **tables):
    spawns = {f"at{x}": node(x, 10, tags=["spawn"]) for x in xs}
    return maps.load(floor, nodes=spawns | tables.pop("nodes", {}), **tables).check("connected")


def test_a_spawn_that_is_shut_in_is_the_one_to_blame(maps):
    gold = {"gold": node(20, 10, value=1)}
    assert free_for_all(maps, nodes=gold).status == "pass"
    result = free_for_all(maps, nodes=gold, areas=[box(80, 0, 82, 20)])
    assert result.message == "a player from at90 cannot meet the other players"
    assert (result.nodes, result.gap) == (["at90"], 1 / 4)


def test_a_pickup_that_no_spawn_reaches_is_told_once(maps):
    result = free_for_all(maps, nodes={"gold": node(98, 10, value=1)}, areas=[box(94, 0, 96, 20)])
    assert (result.message, result.nodes) == ("players cannot reach gold", ["gold"])


def test_a_spawn_may_be_left_one_way_but_not_only_entered(maps):
    def through_the_wall(start, end):
        links = [{"from": [start, 10], "to": [end, 10], "one_way": True}]
        gold = {"gold": node(20, 10, value=1)}
        return free_for_all(maps, nodes=gold, areas=[box(80, 0, 82, 20)], links=links)

    assert through_the_wall(85, 75).status == "pass"
    assert through_the_wall(75, 85).message == "a player from at90 cannot reach gold"


def test_a_pinch_between_spawns_is_named(maps):
    walls = [box(60, 0, 62, 9), box(60, 10, 62, 20)]
    result = free_for_all(maps, areas=walls, movement={"run": {"radius": 1}})
    assert "the pinch at [" in result.message
    assert "is 1 wide, and the agent needs 2" in result.message


def test_attackers_must_reach_a_rivals_objective(maps):
    nodes = {"b": base("blue", 10, 10), "r": base("red", 70, 10)}
    nodes["flag"] = node(90, 10, team="red", tags=["objective"])
    gate = {"surfaces": {"gate": {"teams": ["red"]}}, "areas": [box(80, 0, 82, 20, "gate")]}
    assert maps.load((100, 20), nodes=nodes, **gate).check("connected").message == (
        "blue cannot reach flag"
    )


def test_nodes_that_nobody_reaches_are_told_together_and_blame_no_team(maps):
    nodes = NODES | {"kit": node(35, 30, value=1), "gun": node(65, 30, value=1)}
    (cause,) = causes_of([maps.load(ISLANDS, nodes=nodes).check("connected")])
    assert cause.message == "no team can reach kit or gun"
    assert cause.result.message == cause.message
    # Of seven cases, six are walks to the three resources, and four of those fail.
    assert cause.advice.endswith(
        "move the node to floor that players can reach. If it is meant to be out of reach, "
        "add [[checks.connected.accept]] with gap = 0.572 and a reason."
    )


@pytest.mark.parametrize("owners", [({}, {}), ({"team": "blue"}, {"team": "red"})])
def test_the_advised_entry_accepts_the_islands_and_no_further_one(maps, owners):
    nodes = NODES | {"kit": node(35, 30, value=1, **owners[0])}
    nodes["gun"] = node(65, 30, value=1, **owners[1])
    (cause,) = causes_of([maps.load(ISLANDS, nodes=nodes).check("connected")])
    assert cause.message == "no team can reach kit or gun"
    entry = {"gap": float(re.search(r"gap = (\S+)", cause.advice)[1]), "reason": "for aircraft"}
    statuses = [
        maps.load(ISLANDS, nodes=nodes | more, checks={"connected": {"accept": [entry]}})
        .check("connected")
        .status
        for more in ({}, {"gold": node(33, 28, value=1)})
    ]
    assert statuses == ["accepted", "fail"]


def test_an_island_and_a_gate_that_keeps_one_team_out_are_two_causes(maps):
    gate = {"areas": [box(18, 0, 20, 20, "blue_gate")], "surfaces": GATES}
    nodes = NODES | {"kit": node(35, 30, value=1), "gem": node(5, 5, value=1)}
    causes = causes_of([maps.load(ISLANDS, nodes=nodes, **gate).check("connected")])
    assert [(cause.message, "accept" in cause.advice) for cause in causes] == [
        ("red cannot reach gem", False),
        ("no team can reach kit", True),
    ]


def test_teams_that_are_both_shut_in_are_not_told_to_accept_it(maps):
    result = connected(maps, DOOR, areas=[box(18, 0, 20, 20), box(80, 0, 82, 20)])
    (cause,) = causes_of([result])
    assert (cause.message, "accept" in cause.advice) == ("blue cannot meet red", False)


def test_the_one_of_three_teams_that_is_shut_in_is_the_one_cause(maps):
    floor = rooms((100, 40), *HALLS, DOOR, (40, 25, 60, 38))
    nodes = NODES | {"y": base("yellow", 45, 30), "oil": node(55, 30, value=1)}
    results = maps.load(floor, nodes=nodes).check_all()
    (cause,) = (one for one in causes_of(results) if {"connected", "base_exits"} & {*one.checks})
    assert cause.message.startswith("yellow cannot")
