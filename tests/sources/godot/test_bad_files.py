import tracemalloc
from random import Random

import pytest

from gamespace.sources.godot.text import parse_text
from tests.support.scene_fuzz import compressed, damaged, loads
from tests.support.scenes import Raw, Scene, refusal, slab


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path / "level.tscn").region("Floor", slab(0, 0, 9, 9))


def refused(tmp_path, data, name="level.tscn"):
    (tmp_path / name).write_bytes(data)
    message = refusal(tmp_path / name)
    assert message.startswith(f"{tmp_path / name}: ")
    return message


def test_every_kind_of_value_in_a_text_file_is_parsed(tmp_path):
    text = r"""[gd_resource type="Resource" format=4] ; a comment
[resource]
name = &"a\"b\u00e9\ud83d\ude00
[c]"
"odd = key" = [inf, inf_neg, -inf, -1.5e-3, null, ^"A/B", NodePath("C")]
typed = Dictionary[String, int]({
"one": 1,
Vector2i(1, 2): Object(InputEventKey,"pressed":false,"script":null)
})
list = Array[ExtResource("9")]([])
"""
    found = parse_text(tmp_path, text.encode()).resource.properties
    inf = float("inf")
    assert found["name"] == 'a"bé😀\n[c]'
    assert found["odd = key"] == [inf, -inf, -inf, -0.0015, None, "A/B", "C"]
    assert (found["typed"]["one"], len(found["typed"]), found["list"]) == (1, 2, [])


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is not a Godot scene or resource"),
        (b"\x89PNG\xff", "is cut off or corrupt"),
        (b"version https://git-lfs.github.com/spec/v1", "run git lfs pull"),
        (b"[gd_scene load_steps=2 format=2]\n[node name=", "saved by Godot 3"),
        (b"RSRC" + bytes(8) + b"\3\0\0\0\5\0\0\0\3\0\0\0RSRC", "saved by Godot 3"),
        (b"[gd_scene format=5]", "upgrade gamespace"),
        (b"[gd_scene format=3]\n", "it has no nodes"),
        (b'[gd_scene format=3]\n[node name="A"]\nx = Vector3(1, 2', "middle of a value (line 3)"),
        (
            b'[gd_scene format=3]\n[node name="A"]\n<<<<<<< HEAD\nx = 1',
            "unfinished merge at line 3",
        ),
        (b'[gd_scene format=3]\n[node name="A"]\nx = SubResource("1")', "is not in the file"),
        (b'[gd_scene format=3]\n[node name="A"]\nx = ' + b"[" * 9999, "nest too deeply"),
        (b'[gd_resource type="Theme" format=3]\n[resource]', "is a Theme, not a scene"),
        (compressed(b"", total=(1 << 32) - 1), "unpacks to more than 512 MB"),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, data, words):
    assert words in refused(tmp_path, data)


@pytest.mark.parametrize("name", ["level.scn", "nav.res", "nav_compressed.res"])
def test_a_binary_file_cut_off_anywhere_is_refused(corpus, tmp_path, name):
    data = (corpus / "godot/engine-saved" / name).read_bytes()
    for size in range(5, len(data) - 4, 13):
        assert "is cut off or corrupt" in refused(tmp_path, data[:size], name)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("(0, 1, 2, 3)", "(0, 1, 2, 4)", "a polygon uses a vertex that is not there"),
        ("(0, 0, 0, 9,", "(0, 0, nan, 9,", "a vertex is not finite"),
        ("(0, 0, 0, 9,", "(0, 0, 9,", "its vertices are not points"),
    ],
)
def test_a_corrupt_mesh_is_named_by_its_node(scene, tmp_path, old, new, words):
    message = refused(tmp_path, scene.save().read_text().replace(old, new).encode())
    assert f'the node "Floor" has a corrupt navigation mesh: {words}' in message


def test_a_fault_in_an_instance_names_that_file(scene, tmp_path):
    (tmp_path / "old.tscn").write_text("[gd_scene format=2]")
    assert "old.tscn: was saved by Godot 3" in refusal(
        scene.node("Old", instance="old.tscn").save()
    )


def test_a_circle_of_instances_is_spelled_out(scene, tmp_path):
    Scene(tmp_path / "a.tscn").node("B", instance="b.tscn").save()
    Scene(tmp_path / "b.tscn", root={"instance": "a.tscn"}).save()
    message = refusal(scene.node("A", instance="a.tscn").save())
    assert "contains itself: a.tscn > b.tscn > a.tscn" in message


@pytest.mark.parametrize(
    ("depth", "copies", "words"), [(30, 10, "500,000 nodes"), (150, 1, "100 deep")]
)
def test_an_instance_bomb_is_refused(tmp_path, depth, copies, words):
    for level in range(depth):
        scene = Scene(tmp_path / f"{level}.tscn")
        for copy in range(copies):
            scene.node(f"N{copy}", instance=f"{level + 1}.tscn")
        scene.save()
    assert f"more than {words}" in refusal(tmp_path / "0.tscn")


@pytest.mark.parametrize("copies", [80, 500, 1000])
def test_a_heap_of_regions_is_refused(scene, tmp_path, copies):
    (tmp_path / "project.godot").write_text("[navigation]\n3d/default_edge_connection_margin=99")
    heap = Scene(tmp_path / "heap.tscn")
    for copy in range(copies):
        heap.node(f"N{copy}", instance="level.tscn", position=(copy / 10, 0, 0))
    scene.save()
    assert "lie on top of each other" in refusal(heap.save())


def rich_scene(tmp_path):
    Scene(tmp_path / "part.tscn").region("Part", slab(9.2, 0, 12, 5), enter_cost=2.0).save()
    scene = Scene(
        tmp_path / "rich.tscn", transform=Raw("Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)")
    )
    scene.region("A", slab(0, 0, 9, 4), slab(0, 4, 9, 9), travel_cost=2.0, gate="blue")
    scene.node("P", instance="res://part.tscn", uid="uid://b").node(
        "Part", parent="P", enabled=True
    )
    scene.link("L", (1, 0, 1), (10, 0, 1), navigation_layers=3).base("blue", (2, 0, 2))
    return scene.settings(speed=2.0, toml="snap = 3").save()


def assert_survives_damage(path, data, count):
    random = Random(1)
    assert loads(path, data)
    tracemalloc.start()
    try:
        outcomes = {loads(path, damaged(data, random)) for _ in range(count)}
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()
    assert False in outcomes


def test_damaged_text_loads_or_is_refused(tmp_path):
    path = rich_scene(tmp_path)
    assert_survives_damage(path, path.read_bytes(), 200)


@pytest.mark.parametrize("name", ["level.scn", "nav.res", "nav_compressed.res"])
def test_damaged_binary_loads_or_is_refused(corpus, tmp_path, name):
    data = (corpus / "godot/engine-saved" / name).read_bytes()
    assert_survives_damage(tmp_path / name, data, 100)
