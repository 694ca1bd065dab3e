import os
import stat

import pytest

from gamespace import MapError
from gamespace.mapfile import disk
from tests.support.commands import refusal
from tests.support.scenes import Scene, slab

POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("gamespace.toml", ""),
        ("a.tga", "source.image = 'a.tga'"),
        ("a.stl", "source.navmesh = 'a.stl'"),
        ("a.csv", "source.image = 'a.png'\ncsv.nodes = 'a.csv'"),
        ("a.scn", "source.godot = 'a.scn'"),
    ],
)
def test_a_git_lfs_pointer_is_named_as_such(tmp_path, name, text):
    (tmp_path / "gamespace.toml").write_text(text)
    (tmp_path / name).write_text(POINTER)
    said = refusal("check", tmp_path)
    assert name in said
    assert "is a Git LFS pointer, not the" in said


@pytest.mark.parametrize("name", ["part.scn", "nav.res", "rock.glb", "a.tscn.gamespace.json"])
def test_so_is_one_in_place_of_a_file_that_a_scene_needs(tmp_path, name):
    scene = Scene(tmp_path / "a.tscn").region("Floor", slab(0, 0, 9, 9))
    if name.endswith((".scn", ".glb")):
        scene.node("Part", instance=name)
    else:
        mesh = {"navigation_mesh": scene.external(name)} if name == "nav.res" else {}
        scene.node("More", "NavigationRegion3D", **mesh)
    (tmp_path / name).write_text(POINTER)
    assert f"{name}: is a Git LFS pointer" in refusal("check", scene.save())


def test_a_folder_or_pipe_in_place_of_a_file_is_refused(maps):
    folder = maps.write((9, 9), source={"image": "art"})
    (folder / "art").mkdir()
    assert '"art" is a folder, not the image' in refusal("check", folder)
    (folder / "art").rmdir()
    os.mkfifo(folder / "art")
    assert '"art" is no file, not the image' in refusal("check", folder)


def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    disk.write(link, b"new")
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (b"new", 0o600)
    assert link.is_symlink()


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        disk.write(pipe, b"new")
        assert (reader.read(), pipe.is_fifo()) == (b"new", True)


@pytest.mark.parametrize(
    ("mishap", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "Full"), MapError)],
)
def test_a_write_that_stops_halfway_leaves_the_old_file(tmp_path, monkeypatch, mishap, raised):
    def half(path, content):
        path.write_text("ne")
        raise mishap

    (path := tmp_path / "a.png").write_text("old")
    monkeypatch.setattr(type(path), "write_bytes", half)
    with pytest.raises(raised):
        disk.write(path, b"new")
    assert [one.read_text() for one in tmp_path.iterdir()] == ["old"]


def test_a_read_only_file_is_refused_and_left_as_it_is(tmp_path):
    (path := tmp_path / "gamespace.toml").write_text("theirs")
    path.chmod(0o444)
    (link := tmp_path / "link.toml").symlink_to(path)
    for given in (path, link):
        with pytest.raises(MapError, match=r"is read-only.*check it out"):
            disk.write(given, b"ours")
    assert path.read_text() == "theirs"
