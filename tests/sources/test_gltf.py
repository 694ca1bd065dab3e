"""glTF files whose meshes are compressed or skinned."""

import base64
import json
from math import hypot

import DracoPy
import numpy as np
import pytest
from pytest import approx

from gamespace import MapError
from gamespace.sources.spatial.formats import draco, read_parts
from tests.support.levels import joined, tile

DRACO = "KHR_draco_mesh_compression"
COMPONENTS = {"float32": 5126, "uint32": 5125, "uint8": 5121}
ELL = joined(tile(0, 0, 10, 2), tile(8, 2, 10, 10))


class Gltf:
    """Writes a .gltf file with its buffers inside it."""

    def __init__(self):
        lists = ("buffers", "bufferViews", "accessors", "meshes", "nodes", "skins")
        self.tree = {"asset": {"version": "2.0"}} | {key: [] for key in lists}

    def add(self, key, **entry):
        self.tree[key].append(entry)
        return len(self.tree[key]) - 1

    def view(self, data):
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        buffer = self.add("buffers", uri=uri, byteLength=len(data))
        return self.add("bufferViews", buffer=buffer, byteLength=len(data))

    def accessor(self, rows, kind, is_stored=True):
        where = {"bufferView": self.view(rows.tobytes())} if is_stored else {}
        component = COMPONENTS[rows.dtype.name]
        return self.add("accessors", count=len(rows), type=kind, componentType=component, **where)

    def compressed(self, faces, change=bytes, **options):
        points, indices = np.unique(faces.reshape(-1, 3), axis=0, return_inverse=True)
        points, indices = points.astype(np.float32), indices.astype(np.uint32).ravel()
        data = change(DracoPy.encode(points, indices.reshape(-1, 3), **options))
        primitive = {
            "attributes": {"POSITION": self.accessor(points, "VEC3", False)},
            "indices": self.accessor(indices, "SCALAR", False),
            "extensions": {DRACO: {"bufferView": self.view(data), "attributes": {"POSITION": 0}}},
        }
        self.add("nodes", mesh=self.add("meshes", primitives=[primitive]))
        self.tree["extensionsRequired"] = [DRACO]
        return self

    def text(self):
        return json.dumps(self.tree | {"scenes": [{"nodes": [*range(len(self.tree["nodes"]))]}]})


ENCODINGS = pytest.mark.parametrize(
    "options", [{}, {"preserve_order": True}, {"compression_level": 10, "create_metadata": True}]
)


@ENCODINGS
def test_a_draco_mesh_gives_the_walk_of_a_plain_one(levels, options):
    text = Gltf().compressed(ELL, quantization_bits=14, **options).text()
    found = levels.navmesh(text, "gltf").distance([1, 0, 1], [9, 0, 9])
    assert found == approx(2 * hypot(7, 1), abs=0.002)


@ENCODINGS
def test_a_streams_size_is_read_from_its_header(options):
    points = np.random.default_rng(0).random((900, 3))
    data = DracoPy.encode(points, np.arange(900).reshape(-1, 3), **options)
    assert draco.counts(data) == (300, 900)


def test_meshes_that_were_quantised_apart_still_join(levels):
    model = Gltf().compressed(tile(0, 0, 31.02, 100), quantization_bits=11)
    model.compressed(tile(31.02, 0, 60, 100), quantization_bits=11)
    found = levels.navmesh(model.text(), "gltf").distance([1, 0, 50], [59, 0, 50])
    assert found == approx(58)


def test_a_stream_that_is_larger_than_its_accessors_say_is_refused_undecoded(levels):
    def claim_more(data):
        return data[:11] + b"\xff\xff\xff\x7f" + data[12:]  # 268 million faces

    with pytest.raises(MapError, match="has more than 5,000,000 triangles"):
        levels.navmesh(Gltf().compressed(ELL, claim_more, preserve_order=True).text(), "gltf")


@pytest.mark.parametrize("size", [0, 8, 12, 30, -5])
def test_a_stream_that_is_cut_off_is_refused(levels, size):
    model = Gltf().compressed(tile(20, 0, 30, 10)).compressed(ELL, lambda data: data[:size])
    with pytest.raises(MapError, match="is broken or cut off"):
        levels.navmesh(model.text(), "gltf")


def test_a_skinned_mesh_is_placed_by_its_joints_and_not_by_its_node(tmp_path):
    model = Gltf()
    inverse_binds = np.tile(np.eye(4, dtype=np.float32), (2, 1, 1))
    inverse_binds[1, 3, :3] = [0, -1, 0]  # by columns
    weights = [[255, 0, 0, 0], [0, 255, 0, 0], [51, 204, 0, 0]]
    attributes = {
        "POSITION": model.accessor(np.float32([[0, 0, 0], [0, 0, 1], [1, 0, 0]]), "VEC3"),
        "JOINTS_0": model.accessor(np.uint8([[0, 1, 0, 0]] * 3), "VEC4"),
        "WEIGHTS_0": model.accessor(np.uint8(weights), "VEC4"),
    }
    joints = [model.add("nodes", translation=at) for at in ([10, 0, 0], [0, 6, 0])]
    skin = model.add(
        "skins", joints=joints, inverseBindMatrices=model.accessor(inverse_binds, "MAT4")
    )
    mesh = model.add("meshes", primitives=[{"attributes": attributes}])
    model.add("nodes", mesh=mesh, skin=skin, translation=[0, 0, 99])
    (path := tmp_path / "skinned.gltf").write_text(model.text())
    [part] = read_parts(path)
    assert part.corners[0] == approx(np.array([[10, 0, 0], [0, 5, 1], [3, 4, 0]]))
