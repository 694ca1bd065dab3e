import shlex
import tomllib
from functools import cache

import numpy as np
import pytest
import trimesh
from PIL import Image, ImageColor

import gamespace
from gamespace.sources.draft import Choices, Draft
from gamespace.sources.image.draft import draft_image
from gamespace.sources.spatial.draft import draft_mesh
from tests.support.commands import TWO_ROOMS, refusal, run
from tests.support.maps import ROOT, rooms

FRAMED = np.pad(TWO_ROOMS, 10)


def saved(folder, pixels, name="floor.png"):
    folder.mkdir(exist_ok=True)
    pixels = pixels * 255 if pixels.dtype == bool else pixels
    Image.fromarray(pixels.astype(np.uint8)).save(folder / name, "PNG")
    return folder / name


def init(file, *options):
    result = run("init", file, *options)
    assert result.exit_code == 0, result.stderr
    return result.stdout, tomllib.loads((file.parent / "gamespace.toml").read_text("utf-8"))


def yard(folder, scale=1, axes=(0, 1, 2)):
    """A slab of 12 by 8 with a block on it; y is up unless the axes are swapped."""
    block = trimesh.creation.box(bounds=[[5, 0, 3], [7, 1.5, 5]])
    level = trimesh.creation.box(bounds=[[0, -0.2, 0], [12, 0, 8]]) + block
    trimesh.Trimesh(level.vertices[:, axes] * scale, level.faces).export(folder / "yard.obj")
    return folder / "yard.obj"


def test_an_image_gets_a_map_that_loads_and_can_be_drawn(tmp_path):
    said, _ = init(saved(tmp_path, TWO_ROOMS))
    # Two rooms of 40 by 60 and a corridor of 20 by 10 are 5,000 of 6,000 pixels.
    assert "83% of the 100 by 60 picture" in said
    assert "inverted" not in said and "painted" not in said
    assert "To get seconds, set the scale and a speed" in " ".join(said.split())
    assert gamespace.load(tmp_path).distance([10, 30], [90, 30]) == 80
    assert run("report", tmp_path, "-o", tmp_path / "report.png").exit_code == 0


def test_a_map_file_is_never_overwritten(tmp_path):
    (tmp_path / "gamespace.toml").write_text("mine")
    file = saved(tmp_path, TWO_ROOMS)
    assert "never overwrites" in refusal("init", file)
    assert run("init", file, "-o", tmp_path / "maps" / "other.toml").exit_code == 0
    assert (
        gamespace.load(tmp_path / "maps" / "other.toml").case.map.file.source.image
        == "../floor.png"
    )
    assert (tmp_path / "gamespace.toml").read_text() == "mine"


@pytest.mark.parametrize("name", ['it\'s "new".png', " a b#.PNG", "地図 é🗺.png", "[red]$x.png"])
def test_any_name_works_in_the_file_and_in_the_next_commands(tmp_path, name):
    said, _ = init(saved(tmp_path / name, TWO_ROOMS, name))
    steps = [shlex.split(line, comments=True) for line in said.splitlines()[-3:]]
    assert [step[1:3] for step in steps] == [
        [command, str(tmp_path / name)] for command in ("report", "edit", "check")
    ]
    assert gamespace.load(tmp_path / name).distance([10, 30], [90, 30]) == 80


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("a.png", "a.png: is not an image"),
        ("a.obj", "a.obj: has no faces"),
        ("a.fbx", "export the level from your 3D editor as .glb"),
        ("a.docx", "is not a kind of file that a map starts from"),
        ("a.tscn", "a.tscn: "),
        ("a\\b.png", "rename it"),
    ],
)
def test_a_file_that_cannot_be_read_leaves_no_map(tmp_path, name, said):
    (tmp_path / name).write_text("nonsense")
    assert said in refusal("init", tmp_path / name)
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_other_slips_are_explained(tmp_path):
    assert "does not exist" in refusal("init", tmp_path / "gone.png")
    assert "is not a mesh" in refusal("init", saved(tmp_path, TWO_ROOMS), "--up", "z")
    assert "has no floor" in refusal("init", saved(tmp_path, rooms((9, 9))))


def test_an_inverted_picture_is_noticed_and_the_offered_line_mends_it(tmp_path):
    assert "looks inverted" in init(saved(tmp_path, ~FRAMED))[0]
    path = tmp_path / "gamespace.toml"
    path.write_text(path.read_text().replace("# colors", "colors"))
    assert gamespace.load(path).distance([20, 40], [100, 40]) == 80


def test_a_dark_shape_on_nothing_is_floor(tmp_path):
    init(saved(tmp_path, np.dstack([0 * FRAMED, 255 * FRAMED])))
    assert gamespace.load(tmp_path).case.map.mesh.areas.sum() == 5000


def test_flat_colours_are_listed(tmp_path):
    pixels = np.where(FRAMED[..., None], [240, 240, 200], [32, 32, 32])
    pixels[20:25, 20:25] = [0, 0, 255]
    colours = init(saved(tmp_path, pixels))[1]["source"]["colors"]
    assert colours == {"#f0f0c8": "floor", "#202020": "wall", "#0000ff": "wall"}


@cache
def drafted(file):
    """The colours that init lists for an image, and their surfaces."""
    draft_image(draft := Draft(file.with_name("a.toml")), str(file))
    colours = tomllib.loads(draft.text)["source"]["colors"]
    return np.array([*map(ImageColor.getrgb, colours)]), np.array([*colours.values()])


@pytest.mark.parametrize("quality", [50, 75, 100])
@pytest.mark.parametrize("kind", ["jpg", "webp"])
@pytest.mark.parametrize("name", ["summoners_rift", "twin_rivers"])
def test_a_compressed_minimap_gets_the_same_colours(tmp_path, name, kind, quality):
    crisp = ROOT / "maps" / name / "minimap.png"
    Image.open(crisp).convert("RGB").save(lossy := tmp_path / f"a.{kind}", quality=quality)
    (exact, surfaces), (found, their_surfaces) = drafted(crisp), drafted(lossy)
    apart = np.linalg.norm(exact[:, None] - found, axis=2)
    assert len(found) == len(exact) and apart.min(axis=1).max() < 24
    assert (their_surfaces[apart.argmin(axis=1)] == surfaces).all()


def test_only_the_painted_picture_of_the_corpus_is_doubted(corpus, tmp_path):
    doubted = {}
    for file in corpus.rglob("*.png"):
        draft_image(draft := Draft(tmp_path / "a.toml"), str(file))
        words = [word for word in ("painted", "inverted") if word in str(draft.doubts)]
        if words:
            doubted[file.name] = words
    assert doubted == {"minimap_painted.png": ["painted"]}


@pytest.mark.parametrize(
    ("scale", "axes", "up", "height"),
    [(1, (0, 1, 2), "y", 1.8), (100, (2, 0, 1), "z", 72), (1000, (0, 1, 2), "y", 180)],
)
def test_level_geometry_gets_its_up_axis_and_an_agent(tmp_path, scale, axes, up, height):
    _, tables = init(yard(tmp_path, scale, axes))
    assert tables["source"] == {"mesh": "yard.obj", "up": up}
    assert tables["movement"]["walk"]["height"] == height


def test_options_replace_the_guesses(tmp_path):
    _, tables = init(yard(tmp_path), "--as", "navmesh", "--up", "Z", "--height", "1")
    assert tables["source"] == {"navmesh": "yard.obj", "up": "z"}
    assert tables["movement"] == {"walk": {"height": 1}}


def test_real_navmeshes_are_told_from_geometry_without_their_names(corpus, tmp_path):
    files = list(corpus.rglob("*.obj"))
    assert len(files) >= 10
    for file in files:
        (tmp_path / "a.obj").write_bytes(file.read_bytes())
        draft_mesh(draft := Draft(tmp_path / "a.toml"), "a.obj", Choices())
        kind = "navmesh" if "navmesh" in file.name.lower() else "mesh"
        assert tomllib.loads(draft.text)["source"] == {kind: "a.obj", "up": "y"}, file


@pytest.mark.parametrize(
    "scene", ["demo-3d-navigation/navmesh.tscn", "demo-2d-navigation/navigation.tscn"]
)
def test_a_godot_scene_gets_nodes_that_reach_each_other(corpus, tmp_path, scene):
    assert run("init", corpus / "godot" / scene, "--nodes", "-o", tmp_path).exit_code == 0
    space = gamespace.load(tmp_path)
    assert space.case.map.file.source.godot and len(space.nodes) > 2
    assert np.isfinite(space.distances()).all()
