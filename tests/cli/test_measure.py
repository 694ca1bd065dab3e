import csv

import pytest

from tests.support.commands import duel, refusal, run, strict_json
from tests.support.maps import box

GATED = {"areas": [box(70, 0, 72, 60, "gate")], "surfaces": {"gate": {"teams": ["red"]}}}


def test_a_route_gives_its_length_time_and_cells(maps):
    folder = duel(maps, movement={"walk": {"speed": 10}, "ride": {"speed": 20}})
    lines = run("route", folder, "west", "east").stdout.splitlines()
    assert lines == ["west to east: 80 units, 8.0 s", "  west", "  gold", "  east"]
    assert "4.0 s" in run("route", folder, "west", "east", "--movement", "ride").stdout


def test_a_route_between_points_bends_round_walls(maps):
    found = strict_json(run("route", duel(maps), "25,5", "[75, 5]", "--format", "json").stdout)
    assert found["length"] == pytest.approx(25 + 20 + 25)  # two 15-20-25 triangles
    assert found["points"] == [[25, 5], [40, 25], [60, 25], [75, 5]]


@pytest.mark.parametrize("typed", ["[-40,0]", "-40,0"])
def test_a_point_may_be_negative(maps, typed):
    bounds = {"left": -50, "top": -30, "right": 50, "bottom": 30}
    result = run("route", maps.write((100, 60), source={"bounds": bounds}), typed, "0,30")
    assert ": 50 units" in result.stdout


@pytest.mark.parametrize("ends", [("east", "west"), ("east", "10,30"), ("10,30", "east")])
def test_a_route_from_or_to_a_base_is_that_teams(maps, ends):
    assert "80 units, for red" in run("route", duel(maps, **GATED), *ends).stdout


def test_no_way_is_an_answer_not_an_error(maps):
    folder = duel(maps, **GATED)
    result = run("route", folder, "west", "east")
    assert (result.exit_code, result.stdout) == (
        0,
        ("No way from west to east: it needs a gate or link that is open only to red.\n"),
    )
    found = strict_json(run("route", folder, "west", "east", "--format", "json").stdout)
    assert (found["nodes"], found["length"], found["seconds"]) == ([], None, None)
    assert "80 units" in run("route", folder, "west", "east", "--team", "red").stdout
    assert "No way" in run("route", duel(maps), "west", "east", "--avoid", "gold").stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("glod",), '"glod" is not a node; did you mean "gold"?'),
        (("50,5",), "the point [50, 5] is inside a wall"),
        (("nan,5",), "the point [nan, 5] must be 2 finite numbers"),
        (("inf,5",), "the point [inf, 5] must be 2 finite numbers"),
        (("east", "--team", "green"), '"green" is not a team'),
    ],
)
def test_a_route_to_nowhere_is_refused(maps, arguments, words):
    assert words in refusal("route", duel(maps), "west", *arguments)


def test_distances_come_as_a_table_csv_and_json(maps):
    folder = duel(maps, **GATED)
    assert [" ".join(line.split()) for line in run("distances", folder).stdout.splitlines()] == [
        "west east gold",
        "west 0 no way 40",
        "east no way 0 no way",
        "gold 40 no way 0",
    ]
    rows = list(csv.reader(run("distances", folder, "--format", "csv").stdout.splitlines()))
    assert rows[:2] == [["from", "west", "east", "gold"], ["west", "0.0", "", "40.0"]]
    found = strict_json(run("distances", folder, "--format", "json").stdout)
    assert (found["nodes"], found["distances"][0]) == (["west", "east", "gold"], [0, None, 40])


def test_distances_go_from_row_to_column_for_the_named_nodes_and_team(maps):
    link = {"from": "west", "to": "east", "length": 5, "one_way": True, "teams": ["blue"]}
    options = "east", "west", "--team", "blue", "--format", "json"
    found = strict_json(run("distances", duel(maps, links=[link]), *options).stdout)
    assert found["distances"] == [[0, 80], [5, 0]]


def test_distances_need_nodes(maps):
    assert "nodes: there are none to measure between" in refusal("distances", maps.write((9, 9)))
