import pytest

from gamespace import MapError
from gamespace.testing import assert_fair
from tests.support.maps import base, box, node

BASES = {"b": base("blue", 10, 5), "r": base("red", 110, 5)}
FRONTS = {"west": node(40, 5, tags=["front"]), "east": node(80, 5, tags=["front"])}
TOWER = {"tower": node(20, 5, team="blue", tags=["defense"])}
DRAKE = {"drake": node(70, 5, value=6)}  # 60 from blue and 40 from red: a gap of a third
SIX = [
    "connected",
    "resource_access",
    "resource_priority",
    "crossroads",
    "gank_paths",
    "gank_objectives",
]
RESOURCE = "needs a resource: a node with a value"
DIFFERENCE = 'needs a node with a team and tags = ["defense"], or a team\'s own gate or link'
MISSING = [
    ("resource_access", {}, RESOURCE),
    ("resource_priority", {}, RESOURCE),
    ("gank_paths", TOWER | {"west": FRONTS["west"]}, 'needs 2 nodes with tags = ["front"]'),
    ("gank_paths", FRONTS, DIFFERENCE),
    ("gank_objectives", FRONTS | DRAKE, DIFFERENCE),
    ("gank_objectives", FRONTS | TOWER, RESOURCE),
]


def strip(maps, nodes=DRAKE, **tables):
    return maps.load((120, 10), nodes=BASES | nodes, margin=0, **tables)


def in_a_whole_run(space, check_id):
    return next(result for result in space.check_all() if result.id == check_id)


def accepting(maps, *entries, nodes=DRAKE, **tables):
    accept = [{"reason": "by design", "gap": 0.4} | entry for entry in entries]
    return strip(maps, nodes, checks={"resource_access": {"accept": accept}}, **tables)


@pytest.mark.parametrize(("check_id", "nodes", "message"), MISSING)
def test_a_check_without_its_inputs_is_skipped_and_says_what_it_needs(
    maps, check_id, nodes, message
):
    result = in_a_whole_run(strip(maps, nodes), check_id)
    assert (result.status, result.message, result.gap) == ("skipped", message, None)
    assert not result


@pytest.mark.parametrize(("check_id", "nodes", "message"), MISSING)
def test_a_check_that_cannot_run_is_an_error_if_named_or_given_a_table(
    maps, check_id, nodes, message
):
    plain, with_table = strip(maps, nodes), strip(maps, nodes, checks={check_id: {}})
    for ask in (
        lambda: plain.check_all([check_id]),
        lambda: assert_fair(plain, check_id),
        with_table.check_all,
    ):
        with pytest.raises(MapError) as error:
            ask()
        assert str(error.value).endswith(f"gamespace.toml: checks.{check_id} cannot run: {message}")


def test_a_gate_or_link_that_all_teams_may_use_does_not_tell_them_apart(maps):
    both = {"teams": ["blue", "red"]}
    space = strip(
        maps,
        FRONTS,
        surfaces={"gate": both},
        areas=[box(59, 0, 61, 10, "gate")],
        links=[{"from": "west", "to": "east"} | both],
    )
    assert space.check("gank_paths").message == DIFFERENCE


def test_with_one_team_every_check_is_skipped_and_a_whole_run_is_an_error(maps):
    space = maps.load((120, 10), nodes={"b": BASES["b"]} | DRAKE)
    assert all(space.check(name).message.startswith("needs two teams") for name in SIX)
    with pytest.raises(MapError, match="nothing can be checked, since only blue has a base"):
        space.check_all()


def test_default_tolerances_are_as_defined(maps):
    space = strip(maps, DRAKE | FRONTS | TOWER)
    assert [space.check(name).tolerance for name in SIX] == [0, 0.03, 0.03, 0.1, 0.1, 0.1]


@pytest.mark.parametrize(("tolerance", "status"), [(0.333, "fail"), (1 / 3, "pass")])
def test_a_check_fails_only_when_its_gap_exceeds_the_tolerance(maps, tolerance, status):
    space = strip(maps, checks={"resource_access": {"tolerance": tolerance}})
    assert space.check("resource_access").status == status
    assert space.check("resource_access", tolerance=0.5).status == "pass"


def test_a_check_that_is_turned_off_is_skipped_unless_named(maps):
    space = strip(maps, checks={"resource_access": {"enabled": False}})
    result = in_a_whole_run(space, "resource_access")
    assert (result.status, result.message) == ("skipped", "turned off in the map file")
    assert [result.status for result in space.check_all(["resource_access"])] == ["fail"]


def test_turning_off_a_check_that_cannot_run_is_no_error(maps):
    space = strip(maps, checks={"gank_paths": {"enabled": False}})
    assert in_a_whole_run(space, "gank_paths").status == "skipped"


@pytest.mark.parametrize(
    "entry",
    [{}, {"gap": 1 / 3}, {"favours": "red"}, {"nodes": ["drake", "b"]}, {"movement": ["walk"]}],
)
def test_accept_holds_while_the_failure_is_as_described(maps, entry):
    result = accepting(maps, entry).check("resource_access")
    assert (result.status, result.reason, bool(result)) == ("accepted", "by design", True)
    assert str(result).endswith("Accepted: by design")


@pytest.mark.parametrize(
    ("entry", "objection"),
    [
        ({"gap": 0.33}, "accept allows a gap of 0.33, and this needs 0.334"),
        ({"favours": "blue"}, "accept allows it only in blue's favour"),
        ({"nodes": ["b"]}, "accept does not list drake"),
    ],
)
def test_accept_stops_holding_and_says_why(maps, entry, objection):
    result = accepting(maps, entry).check("resource_access")
    assert (result.status, result.reason) == ("fail", None)
    assert result.message.endswith(f"(tolerance 3%); {objection}")


def test_accept_for_one_team_stops_holding_when_two_others_share_the_lead(maps):
    # Red and green are each 20 from the drake, and blue is 80.
    nodes = {"g": base("green", 70, 5), "drake": node(90, 5, value=6)}
    space = accepting(maps, {"gap": 0.8, "favours": "blue"}, nodes=nodes)
    assert space.check("resource_access").status == "fail"


def test_any_one_of_several_accept_entries_is_enough(maps):
    space = accepting(maps, {"favours": "blue"}, {"favours": "red", "reason": "the second"})
    assert space.check("resource_access").reason == "the second"


def test_accept_leaves_a_pass_a_pass(maps):
    result = accepting(maps, {}, nodes={"drake": node(60, 5, value=6)}).check("resource_access")
    assert (result.status, result.reason) == ("pass", None)


def test_accept_for_one_profile_does_not_cover_another(maps):
    space = accepting(maps, {"movement": ["ride"]}, movement={"walk": {}, "ride": {"speed": 2}})
    results = space.check_all(["resource_access"])
    assert [(r.movement, r.status) for r in results] == [("walk", "fail"), ("ride", "accepted")]


def test_an_accepted_unreachable_node_does_not_cover_a_new_one(maps):
    accept = [{"gap": 1, "nodes": ["vault"], "reason": "it opens later"}]
    tables = {"areas": [box(113, 0, 114, 10)], "checks": {"connected": {"accept": accept}}}
    vault = {"vault": node(117, 2, value=1)}
    assert strip(maps, vault, **tables).check("connected").status == "accepted"
    result = strip(maps, vault | {"gem": node(117, 8, value=1)}, **tables).check("connected")
    assert (result.status, result.message.split("; ")[-1]) == ("fail", "accept does not list gem")


def test_every_check_runs_once_for_each_profile_on_that_profiles_floor(maps):
    movement = {"scout": {"radius": 1}, "tank": {"radius": 3}}
    areas = [box(58, 0, 62, 3), box(58, 7, 62, 10)]  # a door 4 wide
    space = strip(maps, DRAKE | FRONTS | TOWER, movement=movement, areas=areas)
    results = [result for result in space.check_all() if result.id in SIX]
    assert [(r.movement, r.id) for r in results] == [(m, name) for m in movement for name in SIX]
    scout, tank = ({r.id: r for r in results if r.movement == name} for name in movement)
    assert (scout["connected"].status, tank["connected"].status) == ("pass", "fail")
    assert [run["resource_access"].gap for run in (scout, tank)] == pytest.approx([1 / 3, 1])
    assert scout["gank_paths"].values["red"] == pytest.approx(1 / 40)
    assert tank["gank_paths"].status == "skipped"
    assert [bool(run["crossroads"].details["neutral"]) for run in (scout, tank)] == [True, True]
    with pytest.raises(AssertionError, match=r"\[tank\] FAIL connected"):
        assert_fair(space, "connected")


@pytest.mark.parametrize("check_id", SIX)
def test_an_agent_too_wide_for_all_of_the_floor_passes_nothing(maps, check_id):
    space = strip(maps, DRAKE | FRONTS | TOWER, movement={"giant": {"radius": 6}})
    assert space.check(check_id).status == ("fail" if check_id == "connected" else "skipped")
