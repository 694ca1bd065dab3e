"""The tool against the engine's own navigation."""

import hashlib
import json
import re
from itertools import permutations

import numpy as np
import pytest

import gamespace
from gamespace.model import queries
from tests.support.commands import TWIN_RIVERS, duel, refusal, run
from tests.support.levels import LevelMaker, block, joined
from tests.support.maps import ROOT, rooms


def plan_length(points):
    return np.linalg.norm(np.diff(np.array(points)[:, [0, -1]], axis=0), axis=1).sum()


def arrives(path, goal, slack):
    """Where there is no way, the engine goes as near as it can."""
    return bool(path) and np.linalg.norm(np.subtract(path[-1], goal)) < slack


@pytest.mark.parametrize(("dimensions", "seed"), [(2, 1), (2, 2), (3, 1), (3, 2)])
def test_the_engine_reaches_the_same_points_and_never_by_a_shorter_walk(
    new_project, dimensions, seed
):
    project = new_project()
    points = project.script("random_level", dimensions=dimensions, seed=seed, points=24)
    pairs = list(permutations(points, 2))
    paths = project.script("paths", file="res://level.tscn", pairs=pairs)
    space = gamespace.load(project.folder / "level.tscn")
    agent = space.case.agent()

    reached = 0
    for (start, goal), path in zip(pairs, paths, strict=True):
        ends = queries.places(space.case, [start, goal], agent)
        walk = agent.pathfinder.walk(ends[0], ends[1])
        # The engine may stop a fraction of a pixel short. Islands are two radii apart.
        assert bool(walk) == arrives(path, goal, 1e-3 * space.case.map.diagonal), (start, goal)
        if walk:
            reached += 1
            own = plan_length(space.case.map.to_coordinates(walk.places.positions))
            assert own <= plan_length([start, *path, goal]) + 1e-5 * space.case.map.diagonal, (
                start,
                goal,
            )
    assert 0.1 < reached / len(pairs) < 0.95  # both answers were put to the test


@pytest.mark.parametrize("folder", [TWIN_RIVERS, ROOT / "maps" / "summoners_rift"])
def test_the_engine_walks_between_all_nodes_of_an_exported_minimap(new_project, folder):
    project, space = new_project(), gamespace.load(folder)
    result = run("export", folder, "-o", project.folder / "nav.tres")
    assert (result.exit_code, "default_cell_size" in result.stderr) == (0, False)
    agent = space.case.profile.anybody
    spots = agent.nodes.positions[:20, [0, 2, 1]].tolist()
    pairs = list(permutations(range(len(spots)), 2))
    paths = project.script(
        "paths", file="res://nav.tres", pairs=[(spots[a], spots[b]) for a, b in pairs]
    )
    for (a, b), path in zip(pairs, paths, strict=True):
        # Welding moves a corner within one cell of 0.25.
        assert arrives(path, spots[b], 0.36)
        assert plan_length(path) > 0.98 * agent.distances[a, b]  # through no wall


def test_a_wall_thinner_than_the_engines_grid_stays_shut_at_the_advised_cell_size(
    new_project, maps, tmp_path
):
    # Two rooms of 4 by 4 with a wall from x = 4 to 4.1, and a door at z > 3.
    image = rooms((81, 40), (0, 0, 40, 40), (41, 0, 81, 40), (0, 30, 81, 40))
    bounds = {"left": 0, "top": 0, "right": 8.1, "bottom": 4}
    result = run("export", maps.write(image, source={"bounds": bounds}), "-o", tmp_path / "n.tres")
    cell = re.search(r"default_cell_height to ([\d.]+)\.", result.stderr)[1]
    settings = f"[navigation]\n3d/default_cell_size={cell}\n3d/default_cell_height={cell}\n"
    project = new_project(settings=settings)
    (tmp_path / "n.tres").rename(project.folder / "nav.tres")
    [path] = project.script("paths", file="res://nav.tres", pairs=[[[1, 0, 0.1], [7.1, 0, 0.1]]])
    assert plan_length(path) == pytest.approx(2 * np.hypot(3, 2.9) + 0.1, rel=0.01)


def test_a_tres_is_no_greybox_and_spares_a_file_of_the_designers(maps, tmp_path):
    folder, output = duel(maps), tmp_path / "nav.tres"
    assert ".obj or .glb" in refusal("export", folder, "--level", "-o", output)
    assert [run("export", folder, "-o", output).exit_code for _ in range(2)] == [0, 0]
    output.write_text("mine")
    assert "--force" in refusal("export", folder, "-o", output)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_tool_reads_the_export_of_a_tilemap_or_gridmap(new_project, dimensions):
    project = new_project()
    letter_u = [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2], [2, 1], [2, 0]]
    problems = project.script("tiled_level", dimensions=dimensions, cells=letter_u)
    assert problems["whole"] == ""
    assert "Save the scene" in problems["unsaved"]
    assert "no navigation" in problems["empty"]
    assert "directly on the navigation server" in problems["nodeless"]

    scene = project.folder / "level.tscn"
    export = json.loads(scene.with_suffix(".tscn.gamespace.json").read_text())
    assert b"\r\n" in scene.read_bytes()
    digest = hashlib.sha256(scene.read_text().encode()).hexdigest()
    assert export["files"] == [["res://level.tscn", digest]]

    def at(x, y):
        return [160 + x, y] if dimensions == 2 else [160 + x, 2, y]

    from_game = gamespace.load(scene)
    assert run("godot", "export", scene, "--force").exit_code == 0
    for space in (from_game, gamespace.load(scene)):
        # From the middle of one tip, round the corners (16, 32) and (32, 32), to the other.
        assert space.distance(at(8, 8), at(40, 8)) == pytest.approx(2 * np.hypot(8, 24) + 16)
        assert space.distance(at(-7, 8), at(8, 8)) == pytest.approx(15)  # onto the turned tile


def test_the_engine_takes_the_drops_and_jumps_of_an_exported_scene(new_project, tmp_path):
    # A tower, a field 3 below it, and an island that is a jump beyond the field.
    level = joined(
        block(-8, -3, 0, 3, -9, 3), block(0, -3, 8, 3, -9, 0), block(11, -3, 17, 3, -9, 0)
    )
    agent = {"drop": 5, "jump": {"height": 1, "distance": 4}}
    space, project = LevelMaker(tmp_path).mesh(level, agent=agent), new_project()
    assert run("export", space.path, "-o", project.folder / "nav.tscn").exit_code == 0
    tower, field, island = [-6, 3, 0], [6, 0, 0], [15, 0, 0]
    pairs = [(tower, island), (island, field), (field, tower)]
    paths = project.script("paths", file="res://nav.tscn", pairs=pairs)
    reached = [arrives(path, goal, 0.1) for path, (_, goal) in zip(paths, pairs, strict=True)]
    assert reached == [True, True, False]
    assert plan_length(paths[0]) == pytest.approx(21, rel=0.15)
