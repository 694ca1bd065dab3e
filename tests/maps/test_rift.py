"""The project's drawing of Summoner's Rift, against the game's own grid."""

import numpy as np
import pytest
from PIL import Image

import gamespace
from scripts.draw_rift import draw
from tests.support import rift


@pytest.fixture(scope="module")
def drawn():
    return gamespace.load(rift.FOLDER)


def pit_walks(space, pit):
    return [space.distance(f"{team}_fountain", pit, team) for team in ("blue", "red")]


def test_the_minimap_is_what_its_script_draws():
    with Image.open(rift.FOLDER / "minimap.png") as stored:
        assert np.array_equal(stored.convert("RGB"), draw().convert("RGB"))


def test_its_walks_are_close_to_the_real_ones(drawn, corpus):
    errors = [
        abs(drawn.distance(row["from"], row["to"], row["team"]) / float(row["distance"]) - 1)
        for row in rift.rows_of(corpus / "rift" / "distances_2020.csv")
    ]
    assert np.median(errors) <= 0.02
    assert np.percentile(errors, 95) <= 0.06


def test_red_is_nearer_the_drake_and_blue_the_baron_as_in_the_game(drawn):
    blue, red = pit_walks(drawn, "drake")
    assert red < blue
    blue, red = pit_walks(drawn, "baron")
    assert blue < red


def test_routes_from_its_bases_are_exact_even_before_they_are_pulled_taut(drawn):
    goals = [node for node in drawn.nodes.values() if node.is_resource or node.is_front]
    assert len(goals) == 19
    for team in drawn.teams:
        home, tables = drawn.case.node(f"{team}_fountain"), drawn.case.agent(team).routes.tables
        for goal in goals:
            exact = pytest.approx(drawn.distance(home, goal, team), rel=1e-7)
            assert tables.search(home.index, goal.index).length == exact
            assert drawn.route(home, goal, team).length == exact


def test_its_nodes_on_the_real_grid_give_the_real_figures(maps, corpus):
    space = rift.on_real_grid(maps, corpus, rift.drawn_nodes())
    # Each end is rounded to whole units, which moves it up to 0.71, and the figure up to 0.5.
    assert pit_walks(space, "drake") == pytest.approx([11809, 11183], abs=2)
    assert pit_walks(space, "baron") == pytest.approx([11242, 11669], abs=2)


@pytest.mark.parametrize(
    ("equal", "priority", "access", "rounding"),
    [
        (True, {"blue": 8, "red": 8}, 0.009, 0.0005),
        (False, {"blue": 13, "red": 15}, 0.0125, 0.00005),
    ],
    ids=["equal_values", "its_values"],
)
def test_its_resources_on_the_real_grid_give_the_real_verdicts(
    maps, corpus, equal, priority, access, rounding
):
    nodes = rift.drawn_nodes()
    if equal:
        nodes = {name: node | {"value": int("value" in node)} for name, node in nodes.items()}
    space = rift.on_real_grid(maps, corpus, nodes)
    assert space.check("resource_priority", margin=0, tie=0).values == priority
    values = space.check("resource_access").values
    assert values["red"] / values["blue"] - 1 == pytest.approx(access, abs=rounding)
