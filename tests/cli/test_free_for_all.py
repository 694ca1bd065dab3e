"""A map with spawns and no teams works in every command."""

import pytest

from tests.support.commands import TWO_ROOMS, python, refusal, run, strict_json
from tests.support.maps import node


def arena(maps, **changes):
    spots = {"nw": (30, 20), "sw": (30, 40), "ne": (70, 20), "se": (70, 40)} | changes
    nodes = {name: node(*at, tags=["spawn"]) for name, at in spots.items()}
    nodes["rockets"] = node(50, 30, value=3)
    return maps.write(TWO_ROOMS, nodes=nodes, movement={"run": {"speed": 5}})


def test_check_gives_a_verdict_and_the_table(maps):
    result = run("check", arena(maps), "--verbose")
    assert result.exit_code == 0
    assert "none of the 4 spawns stands out" in result.stdout
    assert "value in reach" in result.stdout


def test_diff_sees_a_moved_spawn_and_fails(maps):
    before, after = arena(maps), arena(maps, se=(99, 59))
    result = run("diff", before, after)
    assert result.exit_code == 1
    assert "se to rockets" in result.stdout
    assert "spawn_balance" in result.stdout
    assert strict_json(run("diff", before, after, "--format", "json").stdout)


@pytest.mark.parametrize("name", ["page.html", "picture.svg"])
def test_the_report_names_the_spawns(maps, tmp_path, name):
    assert run("report", arena(maps), "-o", tmp_path / name).exit_code == 0
    assert "spawn" in (tmp_path / name).read_text("utf-8")


def test_the_godot_overlay_has_a_pawn_on_each_spawn_and_their_sight_lines(maps):
    layers = strict_json(run("godot", "analyse", arena(maps)).stdout)["layers"]
    (pawns,) = layers["symbols"]["strokes"]
    assert {round(x, -1) for x in pawns["ends"][::2]} == {30, 70}
    assert all(layers[name]["strokes"] for name in ("spawns", "routes"))
    assert all(layers[name]["fill"] for name in ("travel", "traffic"))


def test_pytest_has_a_test_for_each_check(maps):
    folder = arena(maps, se=(99, 59))
    result = python("-m", "pytest", "-p", "no:cacheprovider", "-q", cwd=folder)
    assert "FAILED gamespace.toml::spawn_balance[run]" in result.stdout


def test_one_spawn_is_nothing_to_check(maps):
    folder = maps.write(TWO_ROOMS, nodes={"only": node(30, 20, tags=["spawn"])})
    assert 'two nodes with tags = ["spawn"]' in refusal("check", folder)
