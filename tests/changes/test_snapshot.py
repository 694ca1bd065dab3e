import hashlib
import shutil

import pytest
import trimesh
from PIL import Image
from pytest import approx

from gamespace import MapError
from gamespace.changes import compare_since
from gamespace.changes.snapshot import History
from tests.support.commands import BASES, TWO_ROOMS, duel, refusal, run
from tests.support.history import commit, edit, git, put
from tests.support.maps import toml


def since(folder, revision="HEAD"):
    return compare_since(folder, revision, only=["connected"])


def wall_in_a_pixel(path):
    with Image.open(path) as image:
        image.putpixel((0, 0), 0)
        image.save(path)


def lost(found):
    return [(one.kind, round(one.area, 6)) for one in found.floor] == [("lost", 1)]


def state(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}


def copied(path):
    with History("HEAD").snapshot(path) as then:
        top = next(
            folder for folder in then.path.parents if folder.parent.name.startswith("gamespace-")
        )
        return {p.relative_to(top).as_posix(): content for p, (content, _) in state(top).items()}


def test_the_old_map_and_image_are_read_and_nothing_is_touched(maps, tmp_path):
    folder = duel(maps)
    commit(tmp_path)
    edit(folder, "[50, 30]", "[55, 30]")
    git(tmp_path, "add", "--all")
    edit(folder, "[55, 30]", "[60, 30]")
    wall_in_a_pixel(folder / "floor.png")
    before = state(tmp_path)
    found = since(folder)
    assert lost(found)
    assert [one.detail for one in found.edits] == ["moved from [50, 30] to [60, 30]"]
    assert state(tmp_path) == before


@pytest.mark.parametrize(
    "typed",
    ["../art é/a [1].png", "..\\art é\\a [1].png", "{root}/art é/a [1].png", "link/a [1].png",
     "../../{name}/art é/a [1].png", "../empty/../art é/a [1].png"],
)  # fmt: skip
def test_an_image_elsewhere_in_the_repository_is_read_as_it_was(maps, tmp_path, typed):
    folder, image = duel(maps), tmp_path / "art é" / "a [1].png"
    put(tmp_path, {image: (folder / "floor.png").read_bytes(), "empty/.keep": ""})
    (folder / "link").symlink_to("../art é")
    edit(folder, '"floor.png"', toml(typed.format(root=tmp_path, name=tmp_path.name)))
    commit(tmp_path)
    wall_in_a_pixel(image)
    assert lost(since(folder))


def test_a_file_outside_the_repository_is_used_as_it_is_with_a_note(maps, tmp_path):
    folder = duel(maps)
    (folder / "floor.png").rename(tmp_path / "floor.png")
    edit(folder, "floor.png", "../floor.png")
    commit(folder)
    found = since(folder)
    assert found.old is not None
    assert "floor.png is outside the repository" in found.notes[0]


def test_a_file_in_a_submodule_is_read_at_its_recorded_commit(maps, tmp_path):
    art, folder = duel(maps), duel(maps)
    commit(art)
    edit(folder, "floor.png", f"../{art.name}/floor.png")
    commit(tmp_path)
    wall_in_a_pixel(art / "floor.png")
    commit(art)
    assert lost(since(folder))


def test_a_map_in_a_submodule_is_compared_with_the_commit_that_was_pinned(
    maps, tmp_path, monkeypatch
):
    commit(level := duel(maps))
    git(tmp_path, "init")
    git(tmp_path, "submodule", "add", f"./{level.name}", level.name)
    commit(tmp_path)
    edit(level, "[50, 30]", "[60, 30]")
    commit(level)
    commit(level)
    commit(tmp_path)  # pins the unfair level, whose own last commit changed nothing
    given = "diff", level, "--since", "HEAD^", "--only", "resource_access", "--format", "github"
    monkeypatch.chdir(tmp_path)
    assert f"::error file={level.name}/gamespace.toml" in run(*given).stdout
    monkeypatch.chdir(level)  # as the submodule's own hook does
    assert run(*given).exit_code == 0


@pytest.mark.parametrize(
    ("files", "is_unchanged"),
    [
        ({}, True),
        ({"other/notes.txt": "y", "map/notes.txt": "y"}, True),
        ({"map/n.csv": "name\r\n"}, True),
        ({"map/n.csv": "name,x\n"}, False),
        ({"game/parts/b.tscn": "y"}, False),
        ({"game/project.godot": "y"}, False),
        ({"game/a.tscn.gamespace.json": "{}"}, False),
        ({"game/later.tscn": "x"}, False),
        ({"game/parts/b.tscn": None}, False),
    ],
)
def test_a_map_is_unchanged_only_if_all_that_it_reads_is(tmp_path, files, is_unchanged):
    scene = '[ext_resource path="res://parts/b.tscn"]\n[ext_resource path="res://later.tscn"]'
    put(tmp_path, {"map/gamespace.toml": 'source.godot = "../game/a.tscn"\ncsv.nodes = "n.csv"'})
    put(tmp_path, {"map/n.csv": "name\n", "game/a.tscn": scene, "game/parts/b.tscn": "x"})
    put(tmp_path, {"game/project.godot": "x"})
    commit(tmp_path)
    for name, content in files.items():
        put(tmp_path, {name: content}) if content else (tmp_path / name).unlink()
    assert History("HEAD").is_unchanged(tmp_path / "map" / "gamespace.toml") == is_unchanged


@pytest.mark.parametrize(
    ("files", "is_unchanged"),
    [
        ({"game/ui/menu.gd": "extends Control"}, True),
        ({"game/lib/pickup.gd": "class_name Pickup extends Node3D"}, False),
        ({"game/new/base.gd": "class_name Item extends GamespaceMarker3D"}, False),
    ],
)
def test_a_scene_with_scripts_is_unchanged_while_their_classes_are(tmp_path, files, is_unchanged):
    put(tmp_path, {"game/project.godot": "x", "game/a.tscn": '[ext_resource path="res://gold.gd"]'})
    put(tmp_path, {"game/gold.gd": "extends Pickup"})
    put(tmp_path, {"game/lib/pickup.gd": "class_name Pickup extends Item"})
    commit(tmp_path)
    put(tmp_path, files)
    assert History("HEAD").is_unchanged(tmp_path / "game" / "a.tscn") == is_unchanged


def test_a_gltfs_buffers_are_read_as_they_were(tmp_path):
    def export(width):
        corners = [[0, 0, 0], [0, 0, width], [40, 0, width], [40, 0, 0]]
        put(
            tmp_path / "art",
            trimesh.Trimesh(corners, [[0, 1, 2], [0, 2, 3]]).export(file_type="gltf"),
        )

    nodes = {name: entry | {"at": [entry["at"][0] / 3, 0, 5]} for name, entry in BASES.items()}
    put(tmp_path, {"gamespace.toml": f'source.navmesh = "art/model.gltf"\nnodes = {toml(nodes)}'})
    export(10)
    commit(tmp_path)
    export(12)
    assert [(one.kind, one.area) for one in since(tmp_path).floor] == [("gained", approx(80))]


def test_references_are_followed_under_any_key_and_nothing_else_is_copied(tmp_path):
    needed = {
        "map/gamespace.toml": 'source.godot = "../game/a.tscn"\ncsv.nodes = [{ file = "n.csv" }]',
        "map/n.csv": "name,x,y",
        "game/project.godot": 'run/main_scene="res://menu.tscn"',
        "game/a.tscn": '[ext_resource path="res://parts/b.tscn"]\n'
        '[ext_resource uid="uid://abc" path="res://gone.glb"]\n[ext_resource path="res://sky.png"]',
        "game/parts/b.tscn": '[ext_resource path="c.res"]\n[ext_resource path="res://a.tscn"]',
        "game/parts/c.res": "RSRC\0res://rock.gltf\0",
        "game/rock.gltf": '{"buffers": [{"uri": "rock%20data.bin"}]}',
        "game/rock data.bin": "numbers",
        "game/a.tscn.gamespace_nav.json": "{}",
        "game/moved.glb": "glTF",
        "game/moved.glb.import": 'uid="uid://abc"',
    }
    put(tmp_path, needed | {"game/menu.tscn": "x", "game/sky.png": "large", "map/notes.txt": "x"})
    commit(tmp_path)
    shutil.rmtree(tmp_path / "game")
    expected = {name: text.encode() for name, text in needed.items()} | {"game/sky.png": b""}
    assert copied(tmp_path / "map" / "gamespace.toml") == expected


def test_a_scene_is_found_by_its_id_when_another_has_taken_its_path(tmp_path):
    files = {
        "project.godot": "x",
        "a.tscn": '[ext_resource uid="uid://one" path="res://b.tscn"]',
        "b.tscn": '[gd_scene uid="uid://two"]',
        "c.tscn": '[gd_scene uid="uid://one"]',
    }
    put(tmp_path, files | {"d.tscn": '[gd_scene uid="uid://d"]\n[ext_resource uid="uid://one"]'})
    commit(tmp_path)
    assert set(copied(tmp_path / "a.tscn")) == set(files)


def test_a_scene_brings_overriding_settings_and_the_scripts_that_its_own_extend(tmp_path):
    files = {
        "project.godot": 'config/project_settings_override="res://own.cfg"',
        "override.cfg": "x",
        "own.cfg": "x",
        "a.tscn": '[ext_resource path="res://gold.gd"]',
        "gold.gd": 'extends "items/coin.gd"',
        "items/coin.gd": "extends Pickup",
        "pickup.gd": "class_name Pickup extends GamespaceMarker3D",
    }
    put(tmp_path, files | {"menu.gd": "extends Control"})
    commit(tmp_path)
    assert set(copied(tmp_path / "a.tscn")) == set(files)


def test_a_compressed_scene_brings_its_projects_scenes(tmp_path):
    files = {"g/project.godot": "x", "g/a.scn": "RSCC\0", "g/a.toml": "", "g/deep/b.res": "RSCC\0"}
    put(tmp_path, files | {"g/song.ogg": "x", "other/c.tscn": "x"})
    commit(tmp_path)
    assert set(copied(tmp_path / "g" / "a.scn")) == set(files)


def test_an_lfs_file_is_read_where_it_is_at_hand(maps, tmp_path):
    folder = duel(maps)
    image = folder / "floor.png"
    content = image.read_bytes()
    digest = hashlib.sha256(content).hexdigest()
    pointer = (
        f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(content)}\n"
    )
    image.write_text(pointer)
    commit(tmp_path)
    image.write_bytes(content)
    assert since(folder).old is not None  # the working copy is the same file
    wall_in_a_pixel(image)
    with pytest.raises(MapError, match=r"map0/floor\.png at HEAD is in Git LFS.*git lfs fetch"):
        since(folder)
    put(tmp_path / ".git/lfs/objects", {f"{digest[:2]}/{digest[2:4]}/{digest}": content})
    assert lost(since(folder))


@pytest.mark.parametrize("has_commits", [True, False])
def test_a_map_that_did_not_exist_is_judged_as_new(maps, tmp_path, has_commits):
    commit(tmp_path) if has_commits else git(tmp_path, "init")
    fair, unfair = (run("diff", duel(maps, gold), "--since", "HEAD") for gold in (50, 60))
    assert (fair.exit_code, unfair.exit_code) == (0, 1)
    assert "the map did not exist at HEAD, so every failure counts as new" in unfair.stdout


def test_the_commit_that_mends_a_broken_map_can_pass(maps, tmp_path):
    folder = duel(maps)
    edit(folder, "floor.png", "flor.png")
    commit(tmp_path)
    edit(folder, "flor.png", "floor.png")
    found = since(folder)
    assert found.passed
    assert "broken at HEAD" in found.notes[0]
    assert "looked for HEAD:map0/flor.png" in found.notes[0]


@pytest.mark.parametrize(
    ("revision", "words"),
    [
        ("mian", "is no commit in this repository; check its spelling"),
        ("trunk", "branches here: "),
        ("HEAD:map0", "is no commit"),
        ("HEAD..HEAD", "is no commit"),
        ("^HEAD", "is no commit"),
        ("", "is not a revision"),
        ("--output=stray", "is not a revision"),
    ],
)
def test_a_bad_revision_is_refused(maps, tmp_path, revision, words):
    folder = duel(maps)
    commit(tmp_path)
    assert words in refusal("diff", folder, f"--since={revision}")
    assert git(tmp_path, "status", "--porcelain") == ""


def test_a_branch_without_commits_is_explained(maps, tmp_path):
    git(tmp_path, "init")
    assert "nothing has been committed yet" in refusal("diff", duel(maps), "--since", "main")


def test_a_shallow_clone_is_told_to_fetch_more(maps, tmp_path):
    folder = duel(maps)
    commit(folder)
    commit(folder)
    git(tmp_path, "clone", "--depth", 1, folder.as_uri(), "clone")
    assert "git fetch --unshallow" in refusal("diff", tmp_path / "clone", "--since", "HEAD^")


def test_a_map_outside_any_repository_is_refused(maps, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    assert "--since needs a git repository" in refusal("diff", duel(maps), "--since", "HEAD")


def test_a_hooks_environment_does_not_mislead_it(maps, tmp_path, monkeypatch):
    folder = maps.write(TWO_ROOMS, nodes=BASES, name="a" * 300)  # too long to be a file's name
    commit(tmp_path)
    wall_in_a_pixel(folder / "floor.png")
    monkeypatch.setenv("GIT_DIR", ".git")
    assert lost(since(folder))
