import tomllib

import networkx
import numpy as np
import pytest
import trimesh
from PIL import Image

import gamespace
from tests.support.commands import ODD_NAMES, TWIN_RIVERS, TWO_ROOMS, duel, refusal, run
from tests.support.maps import ROOT, base, box, node
from tests.support.storeys import HALLS, SKYBRIDGE, at, level, write_level, write_map


def exported(source, path, *options):
    result = run("export", source, "-o", path, *options)
    assert (result.exit_code, result.stdout) == (0, ""), result.stderr
    return path


def lifted(space):
    return {name: at(one.at[0], 0, one.at[1]) for name, one in space.nodes.items()}


@pytest.mark.parametrize("suffix", ["obj", "glb"])
def test_a_flat_maps_navmesh_faces_up_and_loads_again_with_the_same_walks(tmp_path, suffix):
    space, path = gamespace.load(TWIN_RIVERS), exported(TWIN_RIVERS, tmp_path / f"a.{suffix}")
    again = gamespace.load(write_map(tmp_path, source={"navmesh": path}, nodes=lifted(space)))
    assert again.distances() == pytest.approx(space.distances(), rel=1e-5)
    mesh = trimesh.load_mesh(path)
    assert mesh.area_faces @ mesh.face_normals[:, 1] == pytest.approx(mesh.area)


@pytest.mark.parametrize("suffix", ["obj", "glb"])
def test_a_teams_navmesh_of_the_arena_loads_again_with_its_walks(tmp_path, suffix):
    tables = tomllib.loads((SKYBRIDGE / "gamespace.toml").read_text("utf-8"))
    source = {"navmesh": exported(SKYBRIDGE, tmp_path / f"a.{suffix}", "--team", "blue")}
    again = gamespace.load(
        write_map(tmp_path, source=source, nodes=tables["nodes"], links=tables["links"])
    )
    walks = gamespace.load(SKYBRIDGE).distances("blue")
    assert np.isinf(walks).any()
    assert again.distances() == pytest.approx(walks, rel=1e-4)


@pytest.mark.parametrize("suffix", ["obj", "glb"])
def test_a_navmesh_keeps_its_gates_and_slow_ground_as_named_objects(maps, tmp_path, suffix):
    surfaces = {"mud": {"speed": 0.5}, "gate": {"teams": ["blue"]}}
    areas = [box(20, 0, 30, 60, "mud"), box(49, 25, 51, 35, "gate")]
    path = exported(duel(maps, surfaces=surfaces, areas=areas), tmp_path / f"a.{suffix}")
    source = {"navmesh": path, "names": {"mud": "mud", "gate": "gate"}}
    again = gamespace.load(write_map(tmp_path, source=source, surfaces=surfaces))
    assert again.distance((10, 0, 30), (90, 0, 30), "blue") == pytest.approx(80 + 10)
    assert again.distance((10, 0, 30), (90, 0, 30)) == np.inf


@pytest.mark.parametrize(("up", "axes"), [("z", (2, 0, 1)), ("x", (1, 2, 0))])
def test_a_3d_navmesh_keeps_its_axes(tmp_path, up, axes):
    faces = np.array(HALLS)[..., axes]
    source = {"navmesh": write_level(tmp_path, {"halls": faces.tolist()}), "up": up}
    mesh = trimesh.load_mesh(exported(write_map(tmp_path, source=source), tmp_path / "a.glb"))
    assert mesh.bounds == pytest.approx(np.array([[0, 0, 0], [38, 3, 10]])[:, axes])
    assert mesh.face_normals[:, "xyz".index(up)].min() == pytest.approx(0.8)  # the ramp


def test_the_graph_has_neighbours_walks_and_odd_names_as_text(maps, tmp_path):
    nodes = {name: node(5 + 10 * at, 5, value=at, tags=[name]) for at, name in enumerate(ODD_NAMES)}
    folder = maps.write((100, 10), name="<&>", nodes=nodes, movement={"walk": {"speed": 4}})
    graph = networkx.read_graphml(exported(folder, tmp_path / "a.graphml"))
    assert (list(graph), graph.name) == (ODD_NAMES, "<&>")
    assert [graph.nodes[name]["tags"] for name in graph] == ODD_NAMES
    assert graph.number_of_edges() == 2 * (len(ODD_NAMES) - 1)
    assert {(e["length"], e["seconds"]) for *_, e in graph.edges(data=True)} == {(10, 2.5)}


def test_a_drop_is_an_edge_one_way(tmp_path):
    links = [{"from": "up", "to": "down", "one_way": True}]
    nodes = {"up": at(5, 3, 5), "down": at(9, 0, 5)}
    space = level(tmp_path, "navmesh", HALLS[:2], nodes=nodes, links=links)
    graph = networkx.read_graphml(exported(space.path, tmp_path / "a.graphml"))
    assert list(graph.edges(data="length")) == [("up", "down", 5)]
    assert [graph.nodes["up"][axis] for axis in "xyz"] == [5, 3, 5]


@pytest.mark.parametrize("suffix", ["obj", "glb"])
@pytest.mark.parametrize("name", ["deep mud", "a#b", "é/</b>", "end\\"])
def test_a_greybox_has_an_object_for_each_surface_whatever_its_name(maps, tmp_path, suffix, name):
    surfaces = {name: {"speed": 0.5}}
    folder = maps.write(TWO_ROOMS, surfaces=surfaces, areas=[box(45, 25, 55, 35, name)])
    path = exported(folder, tmp_path / f"a.{suffix}", "--level", "--wall-height", 7)
    assert trimesh.load_mesh(path).bounds.tolist() == [[0, 0, 0], [100, 7, 60]]
    source = {"mesh": path, "names": {name: name}}
    agent = {"walk": {"radius": 1.5, "height": 4}}
    again = gamespace.load(write_map(tmp_path, source=source, surfaces=surfaces, movement=agent))
    assert again.distance((10, 0, 30), (90, 0, 30)) == pytest.approx(80 + 10, rel=5e-3)
    assert not again.visible((10, 0, 5), (90, 0, 5))


def test_the_extruded_rift_baked_again_gives_the_images_walks(tmp_path):
    rift = gamespace.load(ROOT / "maps" / "summoners_rift")
    names = {name: name for name in ("blue_gate", "red_gate")}
    # The sides of a node in a turret depend on its outline, so both maps are asked about one side.
    x, z, _ = rift.case.profile.anybody.nodes.positions.T
    tables = {
        "source": {"mesh": exported(rift.path, tmp_path / "a.glb", "--level"), "names": names},
        "surfaces": {name: {"teams": [name.removesuffix("_gate")]} for name in names},
        "movement": {"walk": {"radius": 35, "height": 150}},
        "nodes": {
            name: at(x[one.index], 0, z[one.index], **{"team": one.team} if one.team else {})
            for name, one in rift.nodes.items()
        },
    }
    baked = gamespace.load(write_map(tmp_path, **tables))
    for team in rift.teams:
        assert baked.distances(team) == pytest.approx(
            rift.distances(team, sources=np.c_[x, z]), rel=0.02
        )


def test_what_cannot_be_exported_is_refused(maps, tmp_path):
    folder = duel(maps)
    assert ".obj, .glb, .tres, .tscn or .graphml" in refusal(
        "export", folder, "-o", tmp_path / "a.fbx"
    )
    assert ".obj or .glb" in refusal("export", folder, "-o", tmp_path / "a.graphml", "--level")
    assert "in 3D already" in refusal("export", SKYBRIDGE, "-o", tmp_path / "a.obj", "--level")
    assert '"blue"' in refusal("export", folder, "-o", tmp_path / "a.obj", "--team", "bleu")
    giant = maps.write((4, 4), movement={"giant": {"radius": 9}}, nodes={"b": base("blue", 2, 2)})
    assert "fits nowhere" in refusal("export", giant, "-o", tmp_path / "a.obj")
    assert not list(tmp_path.glob("a.*"))


@pytest.mark.parametrize("name", ["a.obj", "a.glb", "a.graphml"])
def test_an_export_replaces_its_own_file_but_not_somebodys_work(maps, tmp_path, name):
    folder, path = duel(maps), tmp_path / name
    first = exported(folder, path).read_bytes()
    assert exported(folder, path).read_bytes() == first
    path.write_bytes(b"art")
    assert "gamespace did not make it" in refusal("export", folder, "-o", path)


def test_an_export_never_replaces_the_maps_source(tmp_path):
    space = level(tmp_path, "navmesh", HALLS)
    assert "own source" in refusal(
        "export", space.path, "-o", space.case.map.file.source.navmesh, "--force"
    )


@pytest.mark.parametrize("chosen", [(), ("--variant", "other")], ids=["as it is", "variant"])
@pytest.mark.parametrize("target", ["first", "second"])
@pytest.mark.parametrize("command", ["export", "report"])
def test_no_variants_source_is_replaced_whichever_is_chosen(tmp_path, command, target, chosen):
    key, suffix = {"export": ("navmesh", "obj"), "report": ("image", "png")}[command]
    for name in ("first", "second"):
        if command == "export":
            (tmp_path / f"{name}.obj").write_text("v 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\n")
        else:
            Image.new("L", (9, 9), 255).save(tmp_path / f"{name}.png")
    (tmp_path / "gamespace.toml").write_text(
        f'source.{key} = "first.{suffix}"\nvariants.other.source.{key} = "second.{suffix}"'
    )
    path = tmp_path / f"{target}.{suffix}"
    before = path.read_bytes()
    assert "own source" in refusal(command, tmp_path, "-o", path, "--force", *chosen)
    assert path.read_bytes() == before
