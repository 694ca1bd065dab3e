"""Input past a limit is refused in a process that could not have built it."""

import json
import os
import resource
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from PIL import Image

from tests.support.commands import environment
from tests.support.levels import as_mesh, gltf, obj, tile
from tests.support.maps import ROOT
from tests.support.scenes import Scene

MEMORY, SECONDS = 3 << 29, 40  # for all of them together
IMAGE = 'source.image = "a.png"\n'
TILED = 'source.tiled = "a.tmj"'
AGENT = "movement.walk = { radius = 0.5, height = 2 }\n"


def claiming(side):
    """The start of a PNG file of any size."""
    header = b"IHDR" + struct.pack(">IIBB3x", side, side, 8, 6)
    chunk = struct.pack(">I17sI", 13, header, zlib.crc32(header))
    return b"\x89PNG\r\n\x1a\n" + chunk + b"\0\0\0\0IDAT"


def noise(*shape):
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, shape, np.uint8))


def copies(count, *, is_nested):
    """A glTF file with many objects that share a mesh of 100,000 triangles."""

    def change(tree):
        children = ({"children": [at + 1]} if is_nested else {} for at in range(count))
        tree["nodes"] = [*({"mesh": 0, **one} for one in children), {}]
        tree["scenes"] = [{"nodes": [0] if is_nested else list(range(count))}]

    mesh = as_mesh(tile(0, 0, 1, 1))
    mesh.faces = np.tile(mesh.faces, (50_000, 1))
    return gltf(mesh, change)


def instances(folder, depth, copies):
    for level in range(depth):
        scene = Scene(folder / f"{level}.tscn")
        for copy in range(copies):
            scene.node(f"N{copy}", instance=f"{level + 1}.tscn")
        scene.save()
    return {}


def layers(count, side):
    """A Tiled map that only claims to have so many cells."""
    size = {"width": side, "height": side}
    layer = {"type": "tilelayer", "name": "ground", "data": [], **size}
    tiles = {"orientation": "orthogonal", "tilewidth": 8, "tileheight": 8}
    return json.dumps({"type": "map", "layers": [layer] * count, **size, **tiles})


def model(name):
    return f'source.navmesh = "{name}"'


# What the refusal says, the map file, and its other files: text, bytes, an image or a size.
CASES = {
    "pixels": ("more than 67,108,864 pixels", IMAGE, lambda _: {"a.png": claiming(8193)}),
    "many pixels": ("more than 67,108,864 pixels", IMAGE, lambda _: {"a.png": claiming(99_999)}),
    "corners": ("more than 1,000,000 corners", IMAGE, lambda _: {"a.png": noise(1300, 1300)}),
    "corners in colour": (
        "more than 1,000,000 corners",
        IMAGE + 'source.colors = { "#f00" = "floor", "#0f0" = "wall" }',
        lambda _: {"a.png": noise(1400, 1400, 3)},
    ),
    "obj": (
        "more than 5,000,000 triangles",
        model("a.obj"),
        lambda _: {"a.obj": obj(tile(0, 0, 1, 1)) + "f 1 2 3\n" * 5_000_000},
    ),
    "stl": ("more than 5,000,000 triangles", model("a.stl"), lambda _: {"a.stl": 250_000_134}),
    "ply": (
        "more than 5,000,000 triangles",
        model("a.ply"),
        lambda _: {"a.ply": "ply\nformat ascii 1.0\nelement face 900000000\nend_header\n"},
    ),
    "gltf": (
        "more than 5,000,000 triangles",
        model("model.gltf"),
        lambda _: copies(5000, is_nested=False),
    ),
    "voxels": (
        "too many voxels",
        AGENT + 'source.mesh = "a.obj"',
        lambda _: {"a.obj": obj(tile(0, 0, 90_000, 90_000))},
    ),
    "nodes": (
        "more than 5,000 entries",
        IMAGE + "".join(f"nodes.n{at}.at = [1, 1]\n" for at in range(5001)),
        lambda _: {},
    ),
    "rows of nodes": (
        "more than 5,000 rows",
        IMAGE + 'csv.nodes = "a.csv"',
        lambda _: {"a.csv": "name,x,y\n" + "a,1,1\n" * 1_000_000},
    ),
    "rows of links": (
        "more than 50,000 rows",
        IMAGE + 'csv.links = "a.csv"',
        lambda _: {"a.csv": "from,to\n" + "a,b\n" * 1_000_000},
    ),
    "nested lists": ("more than 100 deep", "a = " + "[" * 200 + "]" * 200, lambda _: {}),
    "endless lists": ("more than 100 deep", "a = " + "[" * 1_000_000, lambda _: {}),
    "nested tables": ("more than 100 deep", "a." * 1_000_000 + "a = 1", lambda _: {}),
    "nested objects": (
        "more than 100 deep",
        model("model.gltf"),
        lambda _: copies(5000, is_nested=True),
    ),
    "nested scenes": (
        "more than 100 deep",
        'source.godot = "0.tscn"',
        lambda folder: instances(folder, 150, 1),
    ),
    "scene nodes": (
        "more than 500,000 nodes",
        'source.godot = "0.tscn"',
        lambda folder: instances(folder, 30, 10),
    ),
    "tiles": ("more than 4,194,304 cells", TILED, lambda _: {"a.tmj": layers(1, 2049)}),
    "layers": ("more than 33,554,432 cells", TILED, lambda _: {"a.tmj": layers(9, 2048)}),
    "tile map": ("larger than 128 MB", TILED, lambda _: {"a.tmj": 1 << 32}),
    "ldtk": ("larger than 128 MB", 'source.ldtk = "a.ldtk"', lambda _: {"a.ldtk": 1 << 32}),
    "map file": ("larger than 16 MB", "", lambda _: {"gamespace.toml": 1 << 32}),
    "table": ("larger than 64 MB", IMAGE + 'csv.nodes = "a.csv"', lambda _: {"a.csv": 1 << 32}),
    "model": ("larger than 1,024 MB", model("a.glb"), lambda _: {"a.glb": 1 << 32}),
    "scene": ("larger than 512 MB", 'source.godot = "a.scn"', lambda _: {"a.scn": 1 << 32}),
}


def put(path, content):
    if isinstance(content, Image.Image):
        content.save(path, compress_level=0)
    elif isinstance(content, int):
        path.touch()
        os.truncate(path, content)  # takes no room on the disk
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


SCRIPT = """
import json, sys, gamespace
for name in sys.argv[1:]:
    try:
        gamespace.load(name)
    except gamespace.MapError as error:
        print(json.dumps([name, str(error)]), flush=True)
"""


def test_each_limit_is_named_within_the_caps(tmp_path):
    for name, (_, text, files) in CASES.items():
        (folder := tmp_path / name).mkdir()
        for file, content in ({"gamespace.toml": text} | files(folder)).items():
            put(folder / file, content)
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, *CASES],
        cwd=tmp_path,
        env=environment(OPENBLAS_NUM_THREADS="1"),  # each thread reserves memory
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )
    said = dict(map(json.loads, done.stdout.splitlines()))
    assert (list(said), done.stderr) == (list(CASES), "")
    assert {name: text for name, text in said.items() if CASES[name][0] not in text} == {}
    assert max(map(len, said.values())) < 300


@pytest.mark.parametrize("figure", sorted({words for words, _, _ in CASES.values()}))
def test_the_manual_states_it(figure):
    table = (ROOT / "docs/map-file.md").read_text("utf-8").partition("## Limits")[2]
    word = next((word for word in figure.split() if word[0].isdigit()), "voxels")
    assert word.replace(",", "") in table.replace(",", "").lower()
