"""On a strip, at 10 units a second: blue at x = 10, the site at 40, mid at 60 and red at 110."""

import pytest
from pytest import approx

from tests.support.maps import base, box, node
from tests.support.results import skip_reason, verdict

NODES = {
    "b": base("blue", 10, 5),
    "r": base("red", 110, 5),
    "site": node(40, 5),
    "mid": node(60, 5),
}


def timed(maps, *timings, **tables):
    tables = {"movement": {"walk": {"speed": 10}}, "nodes": NODES, "timings": timings} | tables
    return maps.load((120, 10), **tables).check("timings")


def walk(start, end, *seconds, **fields):
    return {"from": start, "to": end, "seconds": seconds, **fields}


def lead(team, over, *seconds):
    return {"to": "site", "lead": {"team": team, "over": over, "seconds": seconds}}


def seconds(result):
    return [entry["seconds"] for entry in result.details["timings"]]


def test_times_within_their_ranges_pass_even_at_the_very_ends(maps):
    from_base = {"team": "red", "to": "site", "seconds": [7, 8]}
    result = timed(maps, walk("b", "site", 7, 7, via=["mid"]), from_base, lead("blue", "red", 3, 4))
    assert seconds(result) == approx([5 + 2, 7, 7 - 3])
    assert (verdict(result), result.gap) == (("pass", None, []), 0)
    assert (result.message, len(result.drawing.lines)) == ("every timing is in its range", 5)


def test_a_walk_that_is_too_quick_fails(maps):
    result = timed(maps, walk("site", "mid", 3, 5), walk("b", "r", 9, 11))
    assert (verdict(result), result.gap) == (("fail", None, ["mid", "site"]), 0.5)
    assert result.message == "site to mid is 2.0 s, and must be 3 to 5 s"
    assert result.advice == "Lengthen that walk by 1.0 s, or 10 units."
    assert [(line.label, line.is_fault) for line in result.drawing.lines] == [("2.0 s", True)]


def test_the_worst_miss_is_told_first_and_a_lead_may_be_negative(maps):
    result = timed(maps, walk("site", "mid", 3, 5), lead("red", "blue", 1, 2))
    assert result.message == (
        "red's lead over blue at site is -4.0 s, and must be 1 to 2 s; 1 more is out of range"
    )
    assert result.advice == "Lengthen blue's walk by 5.0 s, or 50 units."


def test_both_ways_finds_the_slow_way_back(maps):
    links = [{"from": [40, 5], "to": [60, 5], "one_way": True, "length": 5}]
    result = timed(maps, walk("site", "mid", 0, 1, both_ways=True), links=links)
    assert (seconds(result), result.gap) == (approx([0.5, 2]), 1)
    assert result.message == "mid to site is 2.0 s, and must be 0 to 1 s"


@pytest.mark.parametrize(("team", "figure"), [("blue", "2.0 s"), ("red", "no way")])
def test_a_team_walks_through_its_own_gates_only(maps, team, figure):
    gate = {"surfaces": {"gate": {"teams": ["blue"]}}, "areas": [box(50, 0, 52, 10, "gate")]}
    result = timed(maps, walk("site", "mid", 0, 9, team=team), **gate)
    assert (result.table[1][1], result.passed) == (figure, team == "blue")


@pytest.mark.parametrize(("uses", "status"), [(1, "fail"), (2, "pass")])
def test_a_trips_hops_are_shared_between_its_legs(maps, uses, status):
    movement = {"flash": {"speed": 10, "hop": {"distance": 3, "uses": uses}}}
    trip = walk("site", "site", 3, 5, via=["mid"])
    assert timed(maps, trip, movement=movement, areas=[box(50, 0, 52, 10)]).status == status


def test_timings_say_what_they_lack(maps):
    assert skip_reason(timed(maps)) == "needs a [[timings]] entry"
    result = timed(maps, walk("b", "r", 1, 2, movement=["run"]), movement={"walk": {}, "run": {}})
    assert skip_reason(result) == "needs a [[timings]] entry for this profile"
