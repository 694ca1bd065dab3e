"""Real projects, against Godot 4.6.3's own reading of them."""

import gzip
import json

import numpy as np
import pytest
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import gamespace
from gamespace.sources.godot.project import Project
from gamespace.sources.godot.tree import scene_nodes


@pytest.fixture(scope="module")
def dumps(corpus):
    found = []
    for dump in sorted((corpus / "godot/engine-dumps").iterdir()):
        project, name = dump.name.partition(".json")[0].split("--")
        data = dump.read_bytes()
        engine = json.loads(gzip.decompress(data) if dump.suffix == ".gz" else data)
        found.append((gamespace.load(next((corpus / "godot" / project).rglob(name))), engine))
    assert len(found) == 16
    return found


def assert_same_part(ours, theirs):
    assert ours.name == theirs.get("node", ours.name)
    assert ours.layers == theirs.get("navigation_layers", 1)
    costs = theirs.get("travel_cost", 1), theirs.get("enter_cost", 0)
    assert (ours.travel_cost, ours.enter_cost) == pytest.approx(costs)


def test_regions_have_the_engines_polygons_at_its_world_positions(dumps):
    for space, engine in dumps:
        regions = space.case.map.document.objects.floor.navigation.regions
        for ours, theirs in zip(regions, engine["regions"], strict=True):
            assert_same_part(ours, theirs)
            assert ours.sizes.tolist() == [len(polygon) for polygon in theirs["polygons"]]
            assert ours.corners.tolist() == np.concatenate(theirs["polygons"]).tolist()
            # The engine has 32-bit numbers.
            np.testing.assert_allclose(ours.vertices, theirs["vertices"], rtol=1e-6, atol=1e-5)


def test_links_are_the_engines(dumps):
    for space, engine in dumps:
        links = space.case.map.document.objects.floor.navigation.links
        for ours, theirs in zip(links, engine["links"], strict=True):
            assert_same_part(ours, theirs)
            assert ours.bidirectional == theirs["bidirectional"]
            np.testing.assert_allclose(ours.ends, [theirs["start"], theirs["end"]], atol=1e-5)
        assert len(space.case.map.file.links) == len(links)


def polygons_in(engine):
    return [
        [tuple(np.round(region["vertices"][at], 4)) for at in polygon]
        for region in engine["regions"]
        for polygon in region["polygons"]
    ]


def test_the_floor_has_the_area_and_the_parts_of_the_engines_polygons(dumps):
    for space, engine in dumps:
        polygons, mesh = polygons_in(engine), space.case.map.mesh
        area = sum(shapely.Polygon([(p[0], p[-1]) for p in polygon]).area for polygon in polygons)
        assert mesh.areas.sum() == pytest.approx(area, rel=1e-3), space.name

        first, pairs = {}, []
        for index, polygon in enumerate(polygons):
            for edge in zip(polygon, polygon[1:] + polygon[:1], strict=True):
                pairs.append((index, first.setdefault(frozenset(edge), index)))
        parts = connected_components(
            coo_array((np.ones(len(pairs)), np.transpose(pairs)), [len(polygons)] * 2)
        )[0]
        steps, count = space.case.map.document.objects.floor.merged.steps, mesh.islands.max() + 1
        ends = mesh.islands[steps.ends.triangles[np.array([steps.tails, steps.heads])]]
        joined = coo_array((np.ones(len(steps)), ends), (count, count))
        assert connected_components(joined)[0] == parts, space.name


@pytest.mark.parametrize(
    "name",
    ["level.tscn", "level_format4.tscn", "level.scn", "nav.tres", "nav.res", "nav_compressed.res"],
)
def test_every_format_of_one_level_gives_the_same_walk(corpus, name):
    space = gamespace.load(corpus / "godot/engine-saved" / name)
    # Round the wall's end, by four corners of the mesh.
    way = [(-5, 1), (-1.5, 6.5), (0, 6.75), (1.25, 6.75), (1.75, 6.25), (5, 1)]
    assert space.distance((-5, 0.5, 1), (5, 0.5, 1)) == pytest.approx(
        shapely.LineString(way).length
    )


def places(path):
    nodes = scene_nodes(Project(path), path)
    markers = [node for node in nodes if node.type == "Marker3D"]
    return {node.path: node.placed(np.zeros((1, 3)))[0].tolist() for node in markers}, nodes


def test_a_binary_scene_has_the_nodes_of_its_text(corpus):
    (text, listed), (binary, packed) = (
        places(corpus / "godot/engine-saved" / name) for name in ("level.tscn", "level.scn")
    )
    assert text == binary == {"SpawnA": [-5, 0.5, 1]}
    assert [(n.path, n.type) for n in listed] == [(n.path, n.type) for n in packed]


def test_an_inherited_scene_replaces_its_roots_place_and_merges_metadata(corpus):
    found, nodes = places(corpus / "godot/engine-saved/inh.tscn")
    # The root is at x = 10, not 100. A plain parent and top_level cut the chain.
    assert {name: at[0] for name, at in found.items()} == {
        "M": 11,
        "Plain/UnderPlain": 2,
        "Top": 3,
        "Pos": 14,
    }
    assert {"metadata/team", "metadata/role"} <= set(nodes[1].properties)


def test_a_2d_region_is_turned_scaled_and_skewed(corpus):
    space = gamespace.load(corpus / "godot/engine-saved/level2d.tscn")
    x_axis, y_axis = 2 * np.exp(0.5j), 3j * np.exp(0.75j)
    a, b = (3 + 4j + x * x_axis + y * y_axis for x, y in ((10, 10), (190, 90)))
    walk = space.distance((a.real, a.imag), (b.real, b.imag))
    assert walk == pytest.approx(2 * abs(b - a))  # its travel_cost is 2
