"""3D files as tools write them."""

import json
import struct
from math import hypot, inf

import numpy as np
import pytest
import trimesh
from pytest import approx
from trimesh.transformations import rotation_matrix, translation_matrix

from gamespace import MapError
from tests.support.levels import as_mesh, block, gltf, joined, obj, tile

ELL = joined(tile(0, 0, 10, 2), tile(8, 2, 10, 10))
ELL_ENDS, ELL_WALK = ([1, 0, 1], [9, 0, 9]), 2 * hypot(7, 1)  # by the inner corner at (8, 2)
ELL_CORNERS = [(0, 0), (0, 2), (8, 2), (8, 10), (10, 10), (10, 0)]
RAMP = tile(0, 0, 8, 4, 0, 6)
SQUARE = "v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\n"
KINDS = pytest.mark.parametrize("kind", ["mesh", "navmesh"])


def ply(corners, faces, encoding):
    head = f"ply\nformat {encoding} 1.0\nelement vertex {len(corners)}\n"
    head += "".join(f"property float {axis}\n" for axis in "xyz")
    head += f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    rows = [("<3f", x, 0, z) for x, z in corners]
    rows += [(f"<B{len(face)}i", len(face), *face) for face in faces]
    if encoding == "ascii":
        return head + "".join(" ".join(map(str, row[1:])) + "\n" for row in rows)
    return head.encode() + b"".join(struct.pack(*row) for row in rows)


def area(space):
    return space.case.agent().mesh.areas.sum()


@pytest.mark.parametrize("suffix", ["obj", "gltf", "glb", "ply", "stl"])
def test_every_format_gives_the_same_walk(levels, suffix):
    assert levels.navmesh(ELL, suffix).distance(*ELL_ENDS) == approx(ELL_WALK)
    assert levels.mesh(ELL, suffix).distance([1, 0, 1], [9, 0, 1]) == approx(8)


def test_a_text_stl_is_read_with_the_names_of_its_solids(levels):
    solids = {"ground": ELL, "roof": tile(0, 0, 5, 5, 3)}
    text = "".join(
        as_mesh(faces).export(file_type="stl_ascii").replace("solid ", f"solid {name}", 1) + "\n"
        for name, faces in solids.items()
    )
    assert area(levels.navmesh(text, "STL", source={"ignore": ["roof"]})) == approx(36)


@pytest.mark.parametrize("first", range(6))
@pytest.mark.parametrize("suffix", ["obj", "ply"])
def test_a_concave_face_keeps_its_notch(levels, first, suffix):
    corners = ELL_CORNERS[first:] + ELL_CORNERS[:first]
    text = "".join(f"v {x} 0 {z}\n" for x, z in corners) + "f 1 2 3 4 5 6\n"
    if suffix == "ply":
        text = ply(corners, [range(6)], "ascii")
    space = levels.navmesh(text, suffix)
    assert (area(space), space.distance(*ELL_ENDS)) == approx((36, ELL_WALK))


@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian"])
@pytest.mark.parametrize("faces", [[[0, 1, 2, 3]], [[0, 1, 2], [0, 2, 3]]])
def test_a_ply_file_of_quads_or_triangles_is_read_as_text_or_binary(levels, encoding, faces):
    assert area(levels.navmesh(ply([(0, 0), (0, 4), (4, 4), (4, 0)], faces, encoding), "ply")) == 16


def test_a_ply_file_that_mixes_quads_and_triangles_is_read_or_asks_for_triangles(levels):
    house = [(0, 0), (0, 4), (4, 4), (4, 0), (6, 2)], [[0, 1, 2, 3], [3, 2, 4]]
    assert area(levels.navmesh(ply(*house, "ascii"), "ply")) == 16 + 4
    with pytest.raises(MapError, match="export it again, as triangles"):
        levels.navmesh(ply(*house, "binary_little_endian"), "ply")


def test_a_face_with_a_slit_to_its_hole_keeps_the_hole(levels):
    ring = [(0, 0), (0, 9), (9, 9), (9, 0), (3, 3), (6, 3), (6, 6), (3, 6)]
    text = "".join(f"v {x} 0 {z}\n" for x, z in ring) + "f 1 2 3 4 1 5 6 7 8 5\n"
    assert area(levels.navmesh(text)) == approx(81 - 9)


@pytest.mark.parametrize(
    "text",
    [
        pytest.param((SQUARE + "f 1 2 3 4\n").replace("\n", "\r\n"), id="CRLF"),
        pytest.param("\ufeff" + SQUARE + "f 1 2 3 4", id="BOM"),
        pytest.param(SQUARE + "f -4 -3 -2 -1\nv 9 0 9\nv 9 0 12\n", id="negative indices"),
        pytest.param(SQUARE + "f 1/1/1 2/2/2 3/3/3 4/4/4\n", id="no vt or vn"),
        pytest.param(SQUARE + "vn 0 1 0\nf 1//1 2//1 \\\n 3//1 4//1 # a quad\n", id="continued"),
        pytest.param("mtllib gone.mtl\nusemtl mud\n" + SQUARE + "f 1 2 3 4\n", id="missing mtl"),
        pytest.param(SQUARE.replace("\n", " 1 0.5 0\n") + "f\t1\t2\t3\t4\n", id="colours, tabs"),
        pytest.param(SQUARE + "l 1 2\np 3\ns off\nf 1 2 3 4\n", id="lines and points"),
        pytest.param(SQUARE + "f 1 2\nf 1 2 3 4\nf 1 1 1\n", id="a loose edge as a face"),
        pytest.param(b"o Fu\xdfboden\n" + SQUARE.encode() + b"f 1 2 3 4\n", id="Latin-1 name"),
    ],
)
def test_an_obj_file_is_read_however_it_was_written(levels, text):
    assert area(levels.navmesh(text)) == approx(16)


@KINDS
@pytest.mark.parametrize(("up", "axes"), [("y", [0, 1, 2]), ("Z", [2, 0, 1]), ("x", [1, 2, 0])])
def test_any_axis_can_be_up(levels, kind, up, axes):
    space = getattr(levels, kind)(RAMP[..., axes], source={"up": up})
    start, end = np.array([[2, 1.5, 2], [6, 4.5, 2]])[:, axes]
    assert space.distance(start, end) == approx(5, rel=1e-3)


@KINDS
@pytest.mark.parametrize("scale", [0.01, [-1, 1, 1], [2, 2, -2], [1, -1, 1]])
def test_points_are_given_in_the_scaled_level(levels, kind, scale):
    size = np.abs(scale)
    space = getattr(levels, kind)(RAMP / size, source={"scale": scale})
    start, end = np.array([[2, 1.5, 2], [6, 4.5, 2]]) * np.sign(scale)
    assert space.distance(start, end) == approx(5, rel=1e-3)


@KINDS
@pytest.mark.parametrize("suffix", ["glb", "gltf"])
def test_nested_mirrored_and_instanced_objects_land_where_the_scene_puts_them(levels, kind, suffix):
    scene = trimesh.Scene()
    scene.geometry["slope"] = as_mesh(RAMP)
    # A quarter turn takes x to -z and z to x. The second ramp is the first, mirrored in x = 8.
    turn = translation_matrix([100, 10, 0]) @ rotation_matrix(np.pi / 2, [0, 1, 0])
    scene.graph.update("hill", matrix=turn)
    scene.graph.update("up", "hill", matrix=np.eye(4), geometry="slope")
    mirror = translation_matrix([16, 0, 0]) @ np.diag([-1, 1, 1, 1])
    scene.graph.update("down", "hill", matrix=mirror, geometry="slope")
    space = getattr(levels, kind)(scene, suffix)
    assert space.distance([102, 11.5, -2], [102, 11.5, -14]) == approx(15, rel=0.015)


def test_a_gltf_whose_texture_is_missing_still_loads(levels):
    files = as_mesh(ELL).export(file_type="gltf")
    tree = json.loads(files["model.gltf"])
    tree |= {"images": [{"uri": "gone.png"}], "textures": [{"source": 0}]}
    tree["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]
    tree["meshes"][0]["primitives"][0]["material"] = 0
    files["model.gltf"] = json.dumps(tree).encode()
    assert area(levels.navmesh(files, "gltf")) == approx(36)


def test_a_gltf_finds_a_buffer_with_a_space_in_its_name(levels):
    files = as_mesh(ELL).export(file_type="gltf", merge_buffers=True)
    files["my level.bin"] = files.pop("gltf_buffer.bin")
    files["model.gltf"] = files["model.gltf"].replace(b"gltf_buffer.bin", b"my%20level.bin")
    assert area(levels.navmesh(files, "gltf")) == approx(36)


YARD, WALL = tile(0, 0, 20, 10), block(9, 0, 11, 10, 0, 3)
WEST, EAST = [2, 0, 5], [18, 0, 5]


@pytest.mark.parametrize("line", ["o Wall.001", "g Wall.001", "usemtl Wall.001", "g a Wall.001"])
@pytest.mark.parametrize("pattern", ["Wall.001", "wall*"])
def test_part_of_an_obj_is_ignored_by_object_group_or_material(levels, line, pattern):
    text = obj("mtllib gone.mtl", "o Ground", YARD, line, WALL)
    assert levels.mesh(text).distance(WEST, EAST) == inf
    assert levels.mesh(text, source={"ignore": [pattern]}).distance(WEST, EAST) == approx(16)


def test_a_group_ends_with_its_object(levels):
    text = obj("o Props", "g wall", WALL, "o Ground", YARD)
    assert levels.mesh(text, source={"ignore": ["wall"]}).distance(WEST, EAST) == approx(16)


@pytest.mark.parametrize("name", ["Props", "Wall [big]", "Cube", "Brick"])
def test_part_of_a_scene_is_ignored_by_parent_object_mesh_or_material(levels, name):
    scene, wall = trimesh.Scene(as_mesh(YARD)), as_mesh(WALL)
    brick = trimesh.visual.material.PBRMaterial(name="Brick")
    wall.visual = trimesh.visual.TextureVisuals(material=brick)
    scene.graph.update("Props", matrix=np.eye(4))
    scene.add_geometry(wall, "Wall [big]", "Cube", "Props")
    assert levels.mesh(scene, "glb", source={"ignore": [name]}).distance(WEST, EAST) == approx(16)


@pytest.mark.parametrize("name", ["Wall", "Cube"])
def test_an_object_with_two_materials_keeps_its_name(levels, name):
    scene = trimesh.Scene()
    for label, faces in {"Ground": YARD, "Wall": WALL}.items():
        scene.add_geometry(as_mesh(faces), label, "Cube" if label == "Wall" else "Plane")
    files = scene.export(file_type="gltf")
    tree = json.loads(files["model.gltf"])
    tree["meshes"][1]["primitives"] *= 2
    files["model.gltf"] = json.dumps(tree).encode()
    assert levels.mesh(files, "gltf", source={"ignore": [name]}).distance(WEST, EAST) == approx(16)


@pytest.mark.parametrize("name", ["Wall", "world"])
@pytest.mark.parametrize("suffix", ["gltf", "stl"])
def test_objects_that_share_a_name_all_keep_it(levels, suffix, name):
    pieces = [("Ground", YARD), (name, WALL), (name, block(13, 0, 15, 10, 0, 3))]

    def rename(tree):
        for node in (node for node in tree["nodes"] if "mesh" in node):
            node["name"] = pieces[node["mesh"]][0]

    model = gltf(trimesh.Scene([as_mesh(faces) for _, faces in pieces]), rename)
    if suffix == "stl":
        texts = ((label, as_mesh(faces).export(file_type="stl_ascii")) for label, faces in pieces)
        model = "\n".join(text.replace("solid ", f"solid {label}", 1) for label, text in texts)
    assert levels.mesh(model, suffix, source={"ignore": [name]}).distance(WEST, EAST) == approx(16)


def test_what_hangs_from_a_camera_is_placed_by_it(levels):
    def hang(tree):
        lens = {"yfov": 1, "znear": 1, "aspectRatio": 1}
        tree["cameras"] = [{"type": "perspective", "perspective": lens}]
        tree["nodes"] = [{"camera": 0, "translation": [100, 0, 0], "children": [1]}, {"mesh": 0}]
        tree["scenes"] = [{"nodes": [0]}]

    space = levels.navmesh(gltf(as_mesh(YARD), hang), "gltf")
    assert space.distance([102, 0, 5], [118, 0, 5]) == approx(16)


@pytest.mark.parametrize("uri", ["data/a.bin", "data\\a.bin", "../{folder}/data/a.bin"])
def test_a_gltf_finds_a_buffer_in_another_folder(levels, uri):
    typed = uri.format(folder=levels.folder.name)
    files = gltf(as_mesh(ELL), lambda tree: tree["buffers"][0].update(uri=typed))
    (levels.folder / "data").mkdir()
    files["data/a.bin"] = files.pop("gltf_buffer.bin")
    assert area(levels.navmesh(files, "gltf")) == approx(36)


def test_a_models_path_may_have_spaces_backslashes_and_other_scripts(levels):
    (levels.folder / "мои уровни").mkdir()
    (levels.folder / "мои уровни/地图 1.obj").write_text(obj(ELL))
    assert area(levels.navmesh("", source={"navmesh": "мои уровни\\地图 1.obj"})) == approx(36)
