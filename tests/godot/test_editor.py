"""The addon in the real editor."""

import re

import pytest

import gamespace
from tests.support.commands import run
from tests.support.engine import ARENA, complaints


def test_a_designer_places_markers_checks_moves_the_gold_and_sees_why_it_fails(new_project):
    project = new_project()
    seen = project.editor("first_level", path=[project.command.parent])
    for dimensions in (2, 3):
        scene = project.folder / f"the hall ü {dimensions}.tscn"
        assert_hall_was_checked(seen[f"{dimensions}D"], scene, dimensions)


def assert_hall_was_checked(seen, scene, dimensions):
    assert seen["fair"]["verdicts"]["resource_access"] == "pass"
    assert seen["fair"]["frames"] > 1  # the editor went on while the tool ran
    assert [seen[step]["unsaved"] for step in ("fair", "moved", "undone", "unfair")] == [
        False, True, False, False,
    ]  # fmt: skip
    assert seen["unfair"]["verdicts"]["resource_access"] == "fail"
    assert next(iter(seen["unfair"]["verdicts"].values())) == "fail"
    assert (seen["fair"]["causes"], len(seen["unfair"]["causes"])) == ([], 1)
    assert "5.0 s" in seen["unfair"]["causes"][0]
    assert seen["unfair"]["status"].endswith("is not fair: 1 cause")
    # The gold is 50 and 30 from the bases, at speed 4.
    # Less a margin of 0.4 s, the gap is 4.6 / 12.3.
    for words in ("blue's", "37.4%", "12.5 s", "7.5 s", "[b]Gold 金"):
        assert words in seen["explained"]["text"]
    assert seen["selected"] == ["Loot/[b]Gold 金"]

    def box(left, near, right, far):
        flat, raised = [left, near, 0, right, far, 0], [left, 3, near, right, 3, far]
        return pytest.approx(flat if dimensions == 2 else raised, abs=0.01)

    layers = {name: [one["box"] for one in drawn] for name, drawn in seen["layers"].items()}
    assert layers == {
        "cells": [box(0, 0, 100, 20)],
        "borders": [box(30, 0, 70, 20)],  # halfway from each base to the gold
        "routes": [box(10, 10, 90, 10)],
        "traffic": [box(0, 0, 100, 20)],
        "none": [],
    }
    assert seen["layers"]["routes"][0]["colours"][0] == seen["owls"]  # as its base's gizmo
    assert seen["opacities"] == [0.25, 0.25, 0.25, 0.25, 1]
    assert seen["cause"]["box"][0::3] == pytest.approx([10, 90])
    assert bool(seen["shown_in_3d"]) == (dimensions == 3)

    # Saved with every overlay on, the scene holds what the designer placed and no more.
    placed = ["Floor", "Settings", "West", "East", "Loot", "[b]Gold 金"]
    assert re.findall(r'^\[node name="(.*?)"', scene.read_text(), re.MULTILINE) == ["Hall", *placed]
    assert scene.read_text().count("[sub_resource") == 1
    assert len(seen["in_scene"]) == len(placed)
    assert "37.4%" in run("check", scene, "--only", "resource_access").stdout


def test_the_arena_opens_with_no_errors_and_the_dock_says_what_went_wrong(new_project):
    project = new_project(copy_of=ARENA)
    assert not (project.folder / ".godot").exists()  # so the editor opens it for the first time
    yard = project.folder / "flags"
    for name in ("gamespace.toml", "flag_yard.tscn.gamespace.json"):
        (yard / name).unlink(missing_ok=True)
    broken = project.home / "broken"
    broken.write_text("#!/bin/sh\necho 'No module named numba' >&2\nexit 1\n")
    broken.chmod(0o755)
    commands = {"command": str(project.command), "broken_command": str(broken)}
    seen = project.editor("mishaps", "--verbose", **commands)

    assert "pipx install" in seen["missing"]["text"]
    assert "/no/such/gamespace, but there is no such file" in seen["mistyped"]["text"]
    assert "No module named numba" in seen["broken"]["text"]
    assert (seen["busy_button"], seen["stopped"]["frames"]) == ("Stop", 0)
    assert seen["redone"]["unsaved"]
    assert "base" in seen["no_bases"]["text"]
    assert (seen["no_bases"]["status"], seen["no_bases"]["unsaved"]) == ("Not checked", False)
    # Cells are drawn before there are teams, and not over another scene.
    assert seen["drawn"][0] > 0 == seen["drawn"][1]
    assert (project.folder / "top_down" / "arena_2d.tscn.gamespace.json").exists()
    assert seen["exported"]["verdicts"]["connected"] == "pass"
    # Plain nodes were marked from the dock, and each Check exported the scene as it then was.
    assert seen["marked"]["verdicts"]["resource_access"] == "pass"
    assert seen["lopsided"]["verdicts"]["resource_access"] == "fail"
    assert seen["gizmos"] == [2, 1]  # a Marker3D has one of its own
    nodes = gamespace.load(yard / "flag_yard.tscn").nodes
    assert {name: (node.team, node.value) for name, node in nodes.items()} == {
        "BlueSpawn3": ("blue", 0),
        "RedSpawn3": ("red", 0),
        "Armor": (None, 1),
        "BlueFlag": (None, 1),
    }
    assert seen["dock_is_gone"]
    assert not complaints(project.run("--quit-after", "5"))  # markers do no harm in the game
