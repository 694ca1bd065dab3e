"""gamespace godot analyse: what the dock is given. These need no engine."""

import numpy as np
import pytest

from tests.support.commands import duel, run, strict_json
from tests.support.engine import ARENA
from tests.support.maps import ROOT, node


def analyse(path, status):
    result = run("godot", "analyse", path)
    assert result.exit_code == status, result.stderr
    return strict_json(result.stdout)


def areas_by_colour(analysis, drawing):
    mesh = analysis["meshes"][drawing["fill"]["mesh"]]
    triangles = np.reshape(mesh["triangles"], (-1, 3))
    a, b, c = (np.reshape(mesh["points"], (-1, 2)) @ (1, 1j))[triangles].T
    areas = np.abs(((b - a).conj() * (c - a)).imag) / 2
    colours = np.array(drawing["fill"]["colours"])[triangles[:, 0]] >> 8
    return {f"#{colour:06x}": areas[colours == colour].sum() for colour in set(colours)}


def test_cells_cover_the_floor_in_their_owners_colours(maps):
    nodes = {"a": node(10, 10, team="blue"), "b": node(50, 10, team="red")}
    analysis = analyse(maps.write((100, 20), nodes=nodes), 2)
    assert "base" in analysis["errors"][0]
    # The border is at x = 30.
    expected = {"#0072b2": 30 * 20, "#d6452b": 70 * 20}
    assert areas_by_colour(analysis, analysis["layers"]["cells"]) == pytest.approx(expected, 1e-3)


def test_traffic_is_strongest_in_the_only_corridor(maps):
    analysis = analyse(duel(maps), 0)
    points = np.reshape(analysis["meshes"]["floor"]["points"], (-1, 2))
    opacity = np.array(analysis["layers"]["traffic"]["fill"]["colours"]) & 255
    assert 25 <= points[opacity.argmax(), 1] <= 35
    assert not opacity[points[:, 1] < 2].any()


@pytest.mark.parametrize("name", ["connected", "map_control", "resource_overlap", "symmetry"])
def test_the_verdicts_are_those_of_check_and_each_failure_draws_its_cause(name):
    path = ROOT / "maps" / "principles" / name / "unfair.toml"
    checks = analyse(path, 1)["checks"]
    told = strict_json(run("check", path, "--format", "json").stdout)["maps"][0]["checks"]
    for key in ("id", "status", "message", "nodes"):
        assert [check[key] for check in checks] == [check[key] for check in told]
    causes = [check["cause"] for check in checks if check["status"] == "fail"]
    assert all(cause["fill"] or cause["strokes"] for cause in causes)


@pytest.mark.parametrize("scene", ["arena_3d.tscn", "top_down/arena_2d.tscn"])
def test_the_arenas_are_fair_and_their_nodes_can_be_selected(scene):
    checks = analyse(ARENA / scene, 0)["checks"]
    paths = [path for check in checks for path in check["paths"]]
    assert paths == [f"Markers/{name}" for check in checks for name in check["nodes"]]
    assert paths


def test_a_map_that_cannot_be_read_still_gives_the_dock_an_answer(tmp_path):
    result = run("godot", "analyse", tmp_path / "none.tscn", "-o", tmp_path / "out.json")
    analysis = strict_json((tmp_path / "out.json").read_text())
    assert (result.exit_code, analysis["passed"], analysis["checks"]) == (2, False, [])
    assert "none.tscn" in analysis["errors"][0]
