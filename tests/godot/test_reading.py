"""Scenes and settings that the editor would not write so, against the engine's reading of them."""

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from gamespace.sources.godot.project import Project
from gamespace.sources.godot.tree import scene_nodes
from tests.support.scenes import Raw, Scene, numbers

KINDS = {
    2: ["Node2D"] * 5 + ["CanvasGroup", "Node", "Node3D"],
    3: ["Node3D"] * 6 + ["OmniLight3D", "Camera3D", "Decal", "GridMap", "Label", "TileMapLayer"],
}


def places(folder, files):
    return {
        node.name: node.placed(np.zeros((1, int(node.type[-2]))))[0].tolist()
        for file in files
        for node in scene_nodes(Project(folder / file), folder / file)
        if node.type.startswith("Marker")
    }


def assert_read_alike(project, files):
    """Both as text, and as the engine saves them in binary."""
    answer = project.script("places", files=[f"res://{file}.tscn" for file in files])
    expected = {name: approx(place, abs=2e-3) for name, place in answer["places"].items()}
    assert places(project.folder, [f"{file}.tscn" for file in files]) == expected
    assert places(project.folder, [f"{file}.scn" for file in files]) == expected
    return answer["places"]


def random_properties(random, size):
    def vector(low, high):
        return tuple(random.uniform(low, high, size))

    turn = Rotation.random(rng=random)
    scale = np.multiply(vector(0.5, 2), random.choice([-1, 1], size))
    forms = {"position": vector(-9, 9), "scale": tuple(scale)}
    if size == 2:
        forms |= {"rotation": random.uniform(-3, 3), "rotation_degrees": random.uniform(-180, 180)}
        forms |= {"transform": Raw(f"Transform2D({numbers(random.uniform(-2, 2, 6))})")}
        forms |= {"skew": random.uniform(-1, 1)}
    else:
        basis = numbers(turn.as_matrix() * scale[::-1])
        forms |= {"rotation": vector(-3, 3), "rotation_degrees": vector(-180, 180)}
        forms |= {"quaternion": Raw(f"Quaternion({numbers(turn.inv().as_quat())})")}
        forms |= {"transform": Raw(f"Transform3D({basis}, {numbers(vector(-9, 9))})")}
        forms |= {"basis": Raw(f"Basis({basis})"), "global_position": vector(-9, 9)}
    chosen = {key: forms[key] for key in random.permutation(list(forms))[:3]}
    return {"rotation_order": int(random.integers(6))} | chosen


def test_transforms_in_any_form_and_order_place_nodes_as_the_engine_does(new_project):
    project, random = new_project(), np.random.default_rng(0)
    for size in (2, 3):
        scene = Scene(project.folder / f"level{size}.tscn", size)
        for number in range(150):
            parent = "."
            for kind in random.choice(KINDS[size], 3):
                is_placed = kind not in ("Node", "Label", "TileMapLayer", f"Node{5 - size}D")
                properties = random_properties(random, size) if is_placed else {}
                scene.node(f"n{number}", str(kind), parent, **properties)
                parent = f"{parent}/n{number}".removeprefix("./")
            scene.node(f"m{size}_{number}", f"Marker{size}D", parent, position=(1, 2, 3)[:size])
        scene.save()
    assert len(assert_read_alike(project, ["level2", "level3"])) == 300


PART = """[gd_scene format=3]
[node name="Part" type="Node3D" unique_id=11]
[node name="Renamed" type="Node3D" parent="." unique_id=12]
position = Vector3(5, 0, 0)
[node name="%s" type="Marker3D" parent="Renamed" unique_id=13]
"""
INSTANCE = """[node name="Level" type="Node3D" unique_id=1]
[node name="Part" parent="." unique_id=2 instance=ExtResource("1")]
"""
HEIR = '[node name="Level" unique_id=11 instance=ExtResource("1")]\n'
MOVE = "position = Vector3(10, 0, 0)"
AFTER_A_RENAME = {
    "added": INSTANCE + '[node name="new" type="Marker3D" parent="Part/Old" '
    "parent_id_path=PackedInt32Array(2, 12) unique_id=3]",
    "changed": INSTANCE + '[node name="Was" parent="Part/Old" '
    "parent_id_path=PackedInt32Array(2, 12) unique_id=13]",
    "itself": INSTANCE + '[node name="Old" parent="Part" unique_id=12]',
    "moved": INSTANCE + '[node name="moved" parent="Part" unique_id=13]',
    "deleted": INSTANCE + '[node name="Old" parent="Part" unique_id=99]',
    "inherited": HEIR + '[node name="Was" parent="Old" '
    "parent_id_path=PackedInt32Array(12) unique_id=13]",
    "orphaned": HEIR + '[node name="Was" parent="Gone" '
    "parent_id_path=PackedInt32Array(99) unique_id=13]",
}


def test_a_node_that_was_renamed_in_another_scene_is_found_by_its_id(new_project):
    project = new_project()
    for name, nodes in AFTER_A_RENAME.items():
        (project.folder / f"{name}_part.tscn").write_text(PART % name)
        part = f'[ext_resource type="PackedScene" path="res://{name}_part.tscn" id="1"]'
        text = f"[gd_scene format=3]\n{part}\n{nodes}\n{MOVE}\n"
        (project.folder / f"{name}.tscn").write_text(text)
    found = assert_read_alike(project, list(AFTER_A_RENAME))
    expected = dict.fromkeys(["new", "changed", "moved", "inherited", "orphaned"], 15)
    expected |= {"added": 5, "deleted": 5, "itself": 10}
    assert {name: place[0] for name, place in found.items()} == expected


MARGIN = "3d/default_edge_connection_margin"
PLAIN = f"[navigation]\n{MARGIN}=1.0\n"
WIDER = f"[navigation]\n{MARGIN}=5.0\n"


@pytest.mark.parametrize(
    ("settings", "override", "margin"),
    [
        (f"{PLAIN}{MARGIN}.web=2.0\n{MARGIN}.pc=3.0\n{MARGIN}.debug=4.0\n", PLAIN, 3),
        (PLAIN, f"\r\n[navigation]\r\n\r\n{MARGIN} = 2.0 ; wider\r\n;{MARGIN}=9\r\n", 2),
        (f'{PLAIN}[application]\nconfig/project_settings_override="res://own.cfg"\n', PLAIN, 5),
    ],
    ids=["feature", "override.cfg", "own file"],
)
def test_overridden_settings_are_the_engines(new_project, settings, override, margin):
    project = new_project(settings=settings)
    (project.folder / "override.cfg").write_bytes(override.encode())
    (project.folder / "own.cfg").write_text(WIDER)
    found = Project(project.folder / "level.tscn").rules(3).margin
    assert found == project.script("places", files=[])["margin"] == margin


def test_a_project_can_switch_overrides_off(tmp_path):
    off = "[application]\nconfig/disable_project_settings_override=true\n"
    (tmp_path / "project.godot").write_text(off + PLAIN)
    (tmp_path / "override.cfg").write_text(WIDER)
    assert Project(tmp_path / "level.tscn").rules(3).margin == 1
