"""Notes on what is valid, but looks like a slip."""

import pytest

from tests.support.maps import base, node


def notes(maps, *teams, **tables):
    nodes = {f"base{at}": base(team, 5 + 10 * at, 5) for at, team in enumerate(teams)}
    return maps.load((40, 20), nodes=nodes, **tables).notes


@pytest.mark.parametrize(
    "pair", ["blue bleu", "blue blu", "green grean", "team_a team-a", "red rde"]
)
def test_a_mistyped_team_gets_a_note(maps, pair):
    meant, typed = pair.split()
    expected = f'"{typed}" counts as a team of its own; did you mean "{meant}"?'
    assert notes(maps, typed, meant, meant) == [expected]


@pytest.mark.parametrize(
    "pair",
    [
        "p1,p2",
        "team_a,team_b",
        "north_east,north_west",
        "teamA,teamB",
        "t,ct",
        "p1,p11",
        "team12,team21",
        "side_ii,side_iii",
        "north,south",
        "team_ne,team_nw",
    ],
)
def test_teams_that_differ_by_a_label_get_none(maps, pair):
    assert notes(maps, *pair.split(",")) == []


def test_bounds_that_stretch_the_image_get_a_note(maps):
    def bounds(right, bottom):
        return {"bounds": {"left": 0, "top": 0, "right": right, "bottom": bottom}}

    (note,) = notes(maps, source=bounds(20, 40))
    assert note.startswith("source.bounds stretch the image 4 times as much down as across")
    assert notes(maps, source=bounds(400, -203)) == []


def test_a_defence_gets_a_note_unless_it_has_a_team_or_is_called_neutral(maps):
    def tower(y, **keys):
        return node(20, y, tags=["Defence"], **keys)

    towers = {"lost": tower(5), "own": tower(10, team="a"), "wild": tower(15, team="neutral")}
    bases = {"a": base("a", 5, 5), "b": base("b", 35, 5)}
    (note,) = maps.load((40, 20), nodes=bases | towers).notes
    assert note.startswith('lost has the tag "defense" but no team, so no check compares it')
    assert maps.load((40, 20), nodes={"lost": tower(5)}).notes == []
