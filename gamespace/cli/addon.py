"""Puts the Godot addon in a project, and enables it."""

import hashlib
import json
import os
import re
import shutil
import sysconfig
import tempfile
from pathlib import Path

from gamespace.errors import MapError
from gamespace.phrases import listed
from gamespace.report import files

SOURCE = Path(__file__).parent.parent / "godot_addon"
PROJECT_FILE = "project.godot"
FOLDER = Path("addons", "gamespace")
RECORD = "installed.json"
"""The digests of the files as they were installed, to tell an old file from a changed one."""

_PLUGIN = '"res://addons/gamespace/plugin.cfg"'
_COMMAND_NOTE = Path(".godot", "gamespace_command")  # tells the addon where this program is
_STRING = r'"(?:[^"\\]|\\.)*"'  # a string in project.godot


def install(project: Path, *, force: bool = False) -> bool:
    """Installs or upgrades the addon, and returns whether anything had to change.

    If it raises MapError, it has changed nothing.
    """
    settings = project / PROJECT_FILE
    before = _read_settings(settings)
    after = _enabled(before, settings)
    target = (project / FOLDER).resolve()
    shipped = {path.name: path.read_bytes() for path in sorted(SOURCE.iterdir()) if path.is_file()}
    digests = {name: _digest(content) for name, content in shipped.items()}
    recorded = _recorded(target / RECORD, force=force)
    present = {path.name: _digest(path.read_bytes()) for path in target.glob("*") if path.is_file()}

    untouched = {name for name, digest in present.items() if digest == recorded.get(name)}
    # Scenes refer to a script by the id in its .uid file, so one that is there stays.
    kept = {name for name in present if name.endswith(".uid")}
    stale = [name for name in shipped if present.get(name) != digests[name] and name not in kept]
    if not force and (changed := [n for n in stale if n in present and n not in untouched]):
        advice = "keep a copy, then add --force to replace what you changed"
        raise MapError(project / FOLDER, f"has changes of yours in {listed(changed)}; {advice}")

    is_current = not stale and recorded == digests
    if not is_current:
        record = json.dumps(digests, indent=2).encode() + b"\n"
        written = {name: shipped[name] for name in stale} | {RECORD: record}
        _replace(target, written, untouched - set(shipped))
    if after != before:
        files.write(settings, after.encode())
    # An editor that is started from the desktop knows no virtual environment.
    if command := shutil.which("gamespace", path=sysconfig.get_path("scripts")):
        files.write(project / _COMMAND_NOTE, os.fsencode(command))
    return not is_current or after != before


def _read_settings(path: Path) -> str:
    try:
        text = path.read_bytes().decode()
    except (FileNotFoundError, NotADirectoryError):
        raise MapError(
            path.parent, f"is not a Godot project; give the folder that holds {PROJECT_FILE}"
        ) from None
    except UnicodeDecodeError:
        raise MapError(path, "is not UTF-8 text, as Godot writes it") from None
    if re.search(r"^config_version\s*=\s*[1-4]\s*$", text, re.MULTILINE):
        raise MapError(path, "is from Godot 3 or older; the addon needs Godot 4")
    return text


def _enabled(text: str, path: Path) -> str:
    """project.godot with the plugin in its list, and every other byte as it was."""
    newline = "\r\n" if "\r\n" in text else "\n"
    entry = f"enabled=PackedStringArray({_PLUGIN})"
    # Strings may span lines, and hold what looks like a section or key.
    tokens = rf"^[ \t]*;.*|{_STRING}|^\[(?P<section>[\w/]+)\]|^(?P<key>enabled)[ \t]*=[ \t]*"
    section, header = None, None
    for token in re.finditer(tokens, text, re.MULTILINE):
        section = token["section"] or section
        if section != "editor_plugins":
            continue
        header = header or token
        if token["key"]:
            listing = re.compile(rf"PackedStringArray\(((?:{_STRING}|[\s,])*)\)")
            if not (found := listing.match(text, token.end())):
                raise MapError(path, "editor_plugins/enabled is not a PackedStringArray(...)")
            if _PLUGIN in (plugins := re.findall(_STRING, found[1])):
                return text
            return text[: found.start(1)] + ", ".join([*plugins, _PLUGIN]) + text[found.end(1) :]
    if header:
        return text[: header.end()] + 2 * newline + entry + text[header.end() :]
    ending = "" if text.endswith("\n") else newline
    return text + ending + newline.join(["", "[editor_plugins]", "", entry, ""])


def _recorded(path: Path, *, force: bool) -> dict[str, str]:
    """The digests in the RECORD file, by file name. There are none before the first install."""
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        if force:
            return {}
        raise MapError(path, "is damaged; add --force to install afresh") from None


def _digest(content: bytes) -> str:
    # Git may change line ends, which is no change of the user's.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _replace(target: Path, written: dict[str, bytes], removed: set[str]) -> None:
    """Builds the new folder beside the old and swaps them, so that no mix of versions is left."""
    target.parent.mkdir(parents=True, exist_ok=True)
    # Godot does not look into a folder whose name starts with a dot.
    with tempfile.TemporaryDirectory(prefix=".gamespace-", dir=target.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        if target.exists():
            shutil.copytree(target, new, symlinks=True)
        new.mkdir(exist_ok=True)
        for name in [*removed, *written]:
            (new / name).unlink(missing_ok=True)
        for name, content in written.items():
            (new / name).write_bytes(content)
        try:
            if target.exists():
                target.rename(old)
            new.rename(target)
        except BaseException:
            if old.exists() and not target.exists():
                old.rename(target)
            raise
