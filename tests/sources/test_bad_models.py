"""Each 3D file that cannot be used says why."""

import re

import numpy as np
import pytest
from pytest import approx

from gamespace import MapError
from gamespace.sources.mesh import bake
from tests.support.levels import as_mesh, block, gltf, joined, obj, tile

YARD = tile(0, 0, 20, 10)
LEVEL = joined(YARD, block(9, 0, 11, 4, 0, 3))
LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
KINDS = pytest.mark.parametrize("kind", ["mesh", "navmesh"])


def refusal(load, *model, **tables):
    with pytest.raises(MapError) as caught:
        load(*model, **tables).case.agent()
    assert "gamespace.toml: " in str(caught.value)
    return str(caught.value)


@KINDS
@pytest.mark.parametrize(
    ("suffix", "content", "words"),
    [
        ("obj", "", "is empty"),
        ("glb", "\n", "is empty"),
        ("glb", LFS, "is a Git LFS pointer, not the model; run git lfs pull"),
        ("obj", "v 0 0 0\nv 1 0 0\nl 1 2\n", "has no faces"),
        ("obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\n", "is broken or cut off"),
        ("obj", "v 0 0 0\nv 1 0 0\nv 0 1", "is broken or cut off"),
        ("obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\nf 1 2", "is broken or cut off"),
        ("obj", "v 0 0 0\nv 1 0 0\nv nan 0 1\nf 1 2 3\n", "is broken: some of its coordinates"),
        ("obj", "v 0,5 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n", "has commas in its numbers"),
        ("obj", "v 1 1 1\nf 1 1 1\n", "has no faces"),
        ("obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "has no faces"),
        ("gltf", '{"asset": ', "is broken or cut off"),
        ("glb", "<html>Not found</html>", "is broken or cut off"),
        ("gltf", '{"extensionsRequired": ["EXT_meshopt_compression"]}', "is compressed"),
        ("gltf", '{"extensionsRequired": ["KHR_meshopt_compression"]}', "is compressed"),
        ("obj", b"\x1f\x8b\x08\x00\x00\x00", "is compressed"),
        ("fbx", "Kaydara", "is not a format that can be read; export it as .obj, .glb"),
    ],
)
def test_an_unreadable_file_says_what_it_is(levels, kind, suffix, content, words):
    assert f'source.{kind} = "level.{suffix}" {words}' in refusal(
        getattr(levels, kind), content, suffix
    )


@pytest.mark.parametrize("share", [0.3, 0.6, 0.95])
@pytest.mark.parametrize("form", ["glb", "ply", "ply_ascii", "stl", "stl_ascii"])
def test_a_file_that_is_cut_off_is_never_taken_for_a_smaller_level(levels, form, share):
    options = {"file_type": "ply", "encoding": "ascii"} if form == "ply_ascii" else {}
    content = as_mesh(LEVEL).export(**options or {"file_type": form})
    cut = content[: int(share * len(content))]
    assert "is broken or cut off" in refusal(levels.mesh, cut, form[:3])


def test_a_gltf_without_its_buffer_names_the_missing_file(levels):
    files = as_mesh(LEVEL).export(file_type="gltf", merge_buffers=True)
    del files["gltf_buffer.bin"]
    assert "needs gltf_buffer.bin, which is not beside it" in refusal(levels.mesh, files, "gltf")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (
            LFS.encode(),
            "needs gltf_buffer.bin, which is a Git LFS pointer, not the buffer",
        ),
        (b"1234", "is broken or cut off (the end of gltf_buffer.bin is missing)"),
    ],
)
def test_a_gltf_whose_buffer_is_spoilt_names_it(levels, content, words):
    files = as_mesh(LEVEL).export(file_type="gltf", merge_buffers=True)
    assert words in refusal(levels.mesh, files | {"gltf_buffer.bin": content}, "gltf")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda tree: tree["meshes"][0]["primitives"][0].update(mode=6), "has triangle fans"),
        (lambda tree: [one.update(sparse={}) for one in tree["accessors"]], "has packed positions"),
        (lambda tree: tree.update(extensionsUsed=["EXT_mesh_gpu_instancing"]), "GPU instances"),
        (lambda tree: tree["nodes"][-1].update(children=[0]), "an object has two parents"),
    ],
)
def test_what_trimesh_would_pass_over_is_never_taken_for_a_smaller_level(levels, change, words):
    assert words in refusal(levels.mesh, gltf(as_mesh(LEVEL), change), "gltf")


def test_a_missing_file_says_where_it_was_looked_for(levels, tmp_path):
    assert "does not exist (looked for" in refusal(levels.mesh, tmp_path / "gone.glb")


def test_a_misspelt_object_suggests_the_nearest(levels):
    said = refusal(levels.mesh, obj("o Ground", YARD), source={"ignore": ["Grond"]})
    assert 'no object or material is named "Grond"; did you mean "Ground"?' in said


@KINDS
def test_a_floor_on_its_side_suggests_up(levels, kind):
    assert 'it may need up = "z"' in refusal(getattr(levels, kind), YARD[..., [2, 0, 1]])


def test_a_level_on_its_side_that_still_has_some_floor_gets_a_note_about_up(levels):
    assert 'it may need up = "z"' in " ".join(levels.mesh(LEVEL[..., [2, 0, 1]]).notes)
    assert not levels.mesh(LEVEL).notes


@KINDS
def test_a_level_on_its_side_is_refused_if_the_nodes_stand_on_it_that_way(levels, kind):
    level, nodes = LEVEL[..., [2, 0, 1]], {"a": {"at": [5, 2, 0]}, "b": {"at": [5, 18, 0.5]}}
    assert 'write up = "z" under [source]' in refusal(getattr(levels, kind), level, nodes=nodes)


def test_a_narrow_hall_with_high_walls_is_not_taken_to_lie_on_its_side(levels):
    hall = joined(tile(0, 0, 20, 4), block(0, -0.5, 20, 0, 0, 8), block(0, 4, 20, 4.5, 0, 8))
    nodes = {"a": {"at": [2, 0.9, 1]}, "b": {"at": [18, 0.9, 1]}}
    assert levels.mesh(hall, nodes=nodes).distance("a", "b") == approx(16)


def test_a_level_that_is_all_too_steep_says_so(levels):
    said = refusal(levels.mesh, tile(0, 0, 20, 20, 0, 15), agent={"slope": 30})
    assert said.endswith("has no floor: every face is steeper than slope = 30")


def test_a_level_too_small_for_the_agent_suggests_scale(levels):
    assert refusal(levels.mesh, LEVEL / 100).endswith("check source.scale")


@KINDS
def test_a_level_that_is_all_lava_blames_the_names(levels, kind):
    source = {"names": {"Ground": "wall"}}
    said = refusal(getattr(levels, kind), obj("o Ground", YARD), source=source)
    assert "source.names and [[areas]] leave none that is walkable" in said


def test_centimetres_taken_for_metres_are_refused_before_any_voxel_is_made(levels, monkeypatch):
    monkeypatch.delattr(bake, "heightfield")
    said = refusal(levels.mesh, LEVEL * 500)
    # 10,000 by 5,000 in 3,000 by 3,000 columns: the root of 5.56 is 2.36.
    assert "too many voxels at a cell size of 0.25; cell_size = 2.4 would fit" in said
    assert said.endswith("set scale = 0.01")


@pytest.mark.parametrize("storeys", [1, 40])
@pytest.mark.parametrize("size", [30, 47, 500])
def test_the_cell_size_that_is_offered_really_fits(levels, monkeypatch, size, storeys):
    monkeypatch.setattr(bake, "MOST_COLUMNS", 100 * 100)
    monkeypatch.setattr(bake, "MOST_FRAGMENTS", 100_000)
    level = joined(*(tile(0, 0, size, size, 3 * storey) for storey in range(storeys)))
    offered = float(re.search(r"cell_size = (\S+) would fit", refusal(levels.mesh, level))[1])
    start, end = np.array([[0.25, 0, 0.5], [0.75, 0, 0.5]]) * size
    space = levels.mesh(level, source={"cell_size": offered})
    assert space.distance(start, end) == approx(size / 2)
    assert "too many voxels" in refusal(levels.mesh, level, source={"cell_size": 0.85 * offered})
