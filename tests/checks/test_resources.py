"""Most maps here are one open strip, so a walk is a difference of x. They have no margin."""

import pytest
from pytest import approx

from tests.support.maps import base, box, node
from tests.support.results import skip_reason

BASES = {"b": base("blue", 10, 5), "r": base("red", 110, 5)}  # `near` is 1.2


def strip(maps, bases=BASES, tables=None, **resources):
    nodes = {name: node(x, 5, value=value) for name, (x, value) in resources.items()}
    return maps.load((120, 10), nodes=bases | nodes, margin=0, **(tables or {}))


def verdict(result):
    return result.status, result.favours, result.nodes


def test_access_passes_when_each_team_has_as_much_as_near(maps):
    result = strip(maps, west=(30, 2), east=(90, 2)).check("resource_access")
    assert result.values == approx({"blue": 2 / 20 + 2 / 80, "red": 2 / 20 + 2 / 80})
    assert (verdict(result), result.gap) == (("pass", None, []), 0)
    assert result.message == "access is the same for both teams"


def test_access_fails_and_blames_only_the_resource_without_a_counterpart(maps):
    tables = {"movement": {"walk": {"speed": 10}}}
    space = strip(maps, tables=tables, west=(30, 2), east=(90, 2), drake=(70, 6))
    result = space.check("resource_access")
    assert result.values == approx({"blue": 0.125 + 6 / 60, "red": 0.125 + 6 / 40})
    assert (verdict(result), result.gap) == (("fail", "red", ["drake"]), approx(0.05 / 0.275))
    assert str(result).splitlines() == [
        "FAIL resource_access: red's access is 18.2% better than blue's: "
        "red is 2.0 s nearer to drake than blue is (4.0 s against 6.0 s), "
        "so drake is off-centre (tolerance 3%)",
        "  resource   value     red    blue   share of gap",
        "  drake          6   4.0 s   6.0 s           100%",
        "  Move drake to [60, 5], in the middle.",
    ]


def test_access_follows_the_walk_and_not_the_straight_line(maps):
    nodes = {"b": base("blue", 10, 10), "r": base("red", 130, 10), "gem": node(70, 10, value=1)}
    result = maps.load((140, 60), nodes=nodes, areas=[box(37, 0, 43, 46)]).check("resource_access")
    # Blue rounds the wall: two 27-36-45 triangles and its 6 of thickness.
    assert result.values == approx({"blue": 1 / 96, "red": 1 / 60})


def test_the_nearest_of_a_teams_bases_counts(maps):
    space = strip(maps, BASES | {"b2": base("blue", 50, 5)}, west=(20, 1), east=(70, 1))
    expected = {"blue": 1 / 10 + 1 / 20, "red": 1 / 90 + 1 / 40}
    assert space.check("resource_access").values == approx(expected)
    assert space.check("resource_priority").values == {"blue": 2, "red": 0}


def test_an_unreachable_resource_counts_nothing_and_is_no_close_race(maps):
    walls = {"areas": [box(50, 0, 52, 10), box(68, 0, 70, 10)]}
    space = strip(maps, tables=walls, shut=(60, 6), west=(30, 2))
    access, priority = space.check("resource_access"), space.check("resource_priority")
    assert (access.values, access.gap) == (approx({"blue": 0.1, "red": 0}), 1)
    assert access.table[1:] == [["west", "2", "20", "no way", "100%"]]
    assert (priority.values, priority.gap) == ({"blue": 2, "red": 0}, 1)
    assert priority.table[1:] == [["west", "2", "20", "no way", "only blue"]]
    assert priority.details == {"first": {"west": "blue"}, "close": {}}


def test_resources_that_nobody_reaches_are_not_compared(maps):
    space = strip(maps, tables={"areas": [box(50, 0, 52, 10), box(68, 0, 70, 10)]}, shut=(60, 6))
    for name in ("resource_access", "resource_priority", "expansion_distance"):
        assert skip_reason(space.check(name)) == "needs a resource that a team can reach"


@pytest.mark.parametrize("near", [None, 0])
def test_a_resource_on_a_base_does_not_divide_by_zero(maps, near):
    bases = {name: entry | {"value": 5} for name, entry in BASES.items()}
    result = strip(maps, bases, gem=(60, 1)).check("resource_access", near=near)
    assert (result.values, result.gap) == (approx({"blue": 1 / 50, "red": 1 / 50}), 0)
    assert result.details["value_at_base"] == {"blue": 5, "red": 5}


def test_resources_within_near_do_not_swamp_the_sum(maps):
    space = strip(maps, west=(10.1, 9), east=(109, 9), drake=(70, 6))
    result = space.check("resource_access")
    assert result.values == approx({"blue": 6 / 60, "red": 6 / 40})
    assert (verdict(result), result.gap) == (("fail", "red", ["drake"]), approx(1 / 3, abs=0.01))


def test_unequal_value_at_the_bases_counts_too(maps):
    space = strip(maps, west=(11, 2), east=(109, 2), spare=(9, 6), drake=(70, 6))
    result = space.check("resource_access")
    assert verdict(result) == ("fail", "blue", ["spare", "drake"])
    assert result.details["value_at_base"] == {"blue": 8, "red": 2}


def test_near_can_be_set(maps):
    space = strip(maps, west=(15, 1), east=(100, 1))
    assert space.check("resource_access").status == "fail"
    assert space.check("resource_access", near=10).status == "pass"


def test_priority_goes_to_the_nearer_team_and_its_gap_is_over_all_value(maps):
    space = strip(maps, west=(30, 2), east=(90, 2), drake=(62, 6), middle=(60, 10))
    result = space.check("resource_priority")
    assert (result.values, result.gap) == ({"blue": 2, "red": 8}, approx(6 / 20))
    assert verdict(result) == ("fail", "red", ["drake"])
    assert result.message.startswith(
        "red is first to 8 in value and blue to 2, a gap of 30% of all value: red is 4 units nearer"
    )
    assert result.table[1:] == [
        ["drake", "6", "52", "48", "red by 4"],
        ["middle", "10", "50", "50", "a tie"],
    ]
    assert result.details["close"] == approx({"middle": 0, "drake": 4 / 52})


def test_priority_passes_when_different_resources_add_up_to_the_same(maps):
    result = strip(maps, one=(20, 1), two=(50, 2), three=(90, 3)).check("resource_priority")
    assert (verdict(result), result.gap) == (("pass", None, []), 0)
    assert result.message == "each team is first to 3 in value"


@pytest.mark.parametrize(("x", "first"), [(61, None), (61.1, "red"), (59, None), (58.9, "blue")])
def test_a_lead_within_the_margin_is_a_tie(maps, x, first):
    result = strip(maps, gem=(x, 1)).check("resource_priority", margin=2)
    assert result.details["first"] == {"gem": first}


@pytest.mark.parametrize(
    ("x", "tie", "first"), [(512, 0.01, None), (513, 0.01, "red"), (513, 0.02, None)]
)
def test_a_given_tie_is_a_share_of_the_walk(maps, x, tie, first):
    # 502 against 498 is 0.8%, and 503 against 497 is 1.2%.
    nodes = {"b": base("blue", 10, 5), "r": base("red", 1010, 5), "gem": node(x, 5, value=1)}
    result = maps.load((1020, 10), nodes=nodes, margin=0).check("resource_priority", tie=tie)
    assert result.details["first"] == {"gem": first}


def test_three_teams_compare_the_best_with_the_worst(maps):
    space = strip(maps, BASES | {"g": base("green", 50, 5)}, west=(20, 1), east=(100, 2))
    access, priority = space.check("resource_access"), space.check("resource_priority")
    blue, red, green = 1 / 10 + 2 / 90, 1 / 90 + 2 / 10, 1 / 30 + 2 / 50
    assert access.values == approx({"blue": blue, "red": red, "green": green})
    assert (access.gap, access.favours) == (approx(1 - green / red), "red")
    assert access.message.startswith("red's access is 65.3% better than green's")
    assert (priority.values, priority.gap) == ({"blue": 1, "red": 2, "green": 0}, approx(2 / 3))
    assert verdict(priority) == ("fail", "red", ["east"])


def test_nobody_is_favoured_when_the_best_of_four_teams_tie(maps):
    bases = BASES | {"g": base("green", 40, 5), "y": base("gold", 80, 5)}
    space = strip(maps, bases, west=(15, 1), east=(105, 1), shared=(60, 2))
    access, priority = space.check("resource_access"), space.check("resource_priority")
    outer, inner = 1 / 5 + 1 / 95 + 2 / 50, 1 / 25 + 1 / 65 + 2 / 20
    assert (access.status, access.favours, access.gap) == ("fail", None, approx(1 - inner / outer))
    assert priority.values == {"blue": 1, "red": 1, "green": 0, "gold": 0}
    assert (priority.status, priority.favours, priority.gap) == ("fail", None, 1 / 4)


def test_a_team_races_on_its_own_links(maps):
    link = {"from": "b", "to": "gem", "teams": ["blue"], "length": 5}
    space = strip(maps, tables={"links": [link]}, gem=(100, 1))
    assert space.check("resource_access").values == approx({"blue": 1 / 5, "red": 1 / 10})
    assert space.check("resource_priority").favours == "blue"


def test_a_teleport_of_no_length_puts_a_resource_at_the_base(maps):
    link = {"from": "b", "to": "gem", "teams": ["blue"], "length": 0}
    result = strip(maps, tables={"links": [link]}, gem=(60, 1)).check("resource_access")
    assert verdict(result) == ("fail", "blue", ["gem"])
    assert result.details["value_at_base"] == {"blue": 1, "red": 0}


def test_the_mines_of_one_base_do_not_hide_those_of_its_ally(maps):
    def expansion(x):
        homes = {"b": base("blue", 20, 10), "r": base("red", 180, 10)}
        homes |= {"b2": base("blue", x, 90), "r2": base("red", 180, 90)}
        mines = {
            f"mine_{at}_{y}": node(at, y, value=1)
            for y, xs in ((10, (10, 29, 31)), (90, (2,)))
            for at in (*xs, *(200 - one for one in xs))
        }
        return maps.load((200, 100), nodes=homes | mines, margin=0).check("expansion_distance")

    assert expansion(20).gap == 0
    result = expansion(36)
    assert (result.status, result.gap) == ("fail", approx(1 - 18 / 34))
    assert "its fourth nearest resource is 34 away and red's 18" in result.message
    assert result.table[0] == ["team", "second nearest", "third nearest", "fourth nearest"]
