"""gamespace godot install. These need no engine."""

import shutil
from pathlib import Path

import pytest

from gamespace.cli import addon
from tests.support.commands import refusal, run
from tests.support.engine import ARENA, ODD_FOLDER, empty_project

OURS = '"res://addons/gamespace/plugin.cfg"'
SECTION = f"\n[editor_plugins]\n\nenabled=PackedStringArray({OURS})\n"


def contents(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def installed(project):
    return {n: text for n, text in contents(project / addon.FOLDER).items() if n != addon.RECORD}


@pytest.fixture
def project(tmp_path):
    return empty_project(tmp_path / ODD_FOLDER)


@pytest.fixture
def older(project, tmp_path, monkeypatch):
    """A project with an earlier addon: one file differs, and one has gone since."""
    source = shutil.copytree(addon.SOURCE, tmp_path / "older")
    (source / "dock.gd").write_text("# older\n")
    (source / "gone.gd").write_text("# gone\n")
    with monkeypatch.context() as patch:
        patch.setattr(addon, "SOURCE", source)
        addon.install(project)
    return project


def test_it_puts_the_addon_in_place_once(project):
    assert "Installed" in run("godot", "install", project).stderr
    assert installed(project) == contents(addon.SOURCE)
    before = contents(project)
    assert "up to date" in run("godot", "install", project / "project.godot").stderr
    assert contents(project) == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", SECTION),
        ("a=1", f"a=1\n{SECTION}"),
        ("[editor_plugins]\n[x]\nenabled=true\n", f"{SECTION[1:]}[x]\nenabled=true\n"),
        ("\n[editor_plugins]\n\nenabled=PackedStringArray()\n", SECTION),
        (
            '; a " comment\n[editor_plugins]\nenabled = PackedStringArray("res://a (1).cfg")\n',
            f'; a " comment\n[editor_plugins]\nenabled = PackedStringArray("res://a (1).cfg", {OURS})\n',  # noqa: E501
        ),
        ('about="é\n[editor_plugins]\n"\n', f'about="é\n[editor_plugins]\n"\n{SECTION}'),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_it_enables_the_plugin_and_changes_no_other_byte(project, before, after, newline):
    def whole(text):
        return f"config_version=5\n{text}".replace("\n", newline).encode()

    (project / "project.godot").write_bytes(whole(before))
    addon.install(project)
    assert (project / "project.godot").read_bytes() == whole(after)


def test_an_upgrade_replaces_its_own_files_and_keeps_the_users(older):
    (older / addon.FOLDER / "dock.gd").write_bytes(b"# older\r\n")  # checked out on Windows
    (older / addon.FOLDER / "notes.txt").write_text("mine")
    assert run("godot", "install", older).exit_code == 0
    assert installed(older) == contents(addon.SOURCE) | {"notes.txt": b"mine"}


def test_a_changed_file_stops_everything_unless_forced(older):
    (older / addon.FOLDER / "look.gd").write_text("# mine")
    before = contents(older)
    assert "changes of yours in look.gd" in refusal("godot", "install", older)
    assert contents(older) == before
    assert run("godot", "install", older, "--force").exit_code == 0
    assert installed(older) == contents(addon.SOURCE)


@pytest.mark.parametrize("step", ["write_bytes", "rename"])
def test_an_upgrade_that_fails_halfway_leaves_the_old_addon_whole(older, monkeypatch, step):
    before, real, calls = contents(older), getattr(Path, step), []

    def fail_the_second_time(*arguments):
        calls.append(arguments)
        if len(calls) == 2:
            raise OSError(28, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(Path, step, fail_the_second_time)
    assert "No space left" in refusal("godot", "install", older)
    assert contents(older) == before


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (None, "is not a Godot project"),
        (b"config_version=4\n", "needs Godot 4"),
        (b"\xff\xfe", "UTF-8"),
        (b"[editor_plugins]\nenabled=7\n", "editor_plugins/enabled"),
    ],
)
def test_it_refuses_what_is_no_godot_4_project(tmp_path, settings, words):
    if settings:
        (tmp_path / "project.godot").write_bytes(settings)
    assert words in refusal("godot", "install", tmp_path)
    assert not (tmp_path / "addons").exists()


def test_the_arena_has_todays_addon(tmp_path):
    advice = "run: gamespace godot install maps/godot_arena"
    assert installed(ARENA) == contents(addon.SOURCE), advice
    assert not addon.install(shutil.copytree(ARENA, tmp_path / "arena")), advice
