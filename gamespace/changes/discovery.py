"""Finds the maps of a repository: its map files, and the scenes that are maps by themselves."""

import os
import re
from contextlib import suppress
from pathlib import Path

from gamespace.changes.git import GitError, git
from gamespace.errors import MapError
from gamespace.mapfile.disk import beside
from gamespace.mapfile.read import FILE_NAME, read_tables
from gamespace.space import read_map

# The tag of a base or spawn, on a marker or, with its quotes escaped, in a scene's settings.
_START = re.compile(rb'"(?:base|spawn)\\?"', re.IGNORECASE)


def maps_under(folder: Path) -> list[Path]:
    """The maps that git tracks in a folder and its submodules. Raises MapError if there is none."""
    try:
        listing = git(folder, "ls-files", "-z", "--recurse-submodules", f"*{FILE_NAME}", "*.tscn")
    except GitError as error:
        raise MapError(folder, f"--since needs a git repository: {error}") from None
    paths = (folder / name for name in sorted(set(os.fsdecode(listing).split("\0"))))
    files = [path for path in paths if path.is_file()]
    map_files = [path for path in files if path.suffix == ".toml"]
    named = {source for path in map_files for source in _sources(path)}
    marked = _marked_scenes([path for path in files if path.suffix == ".tscn"])
    scenes = [
        path
        for path, is_part in marked.items()
        if path.resolve() not in named and _is_map(path, is_part=is_part)
    ]
    if not (map_files or scenes):
        raise MapError(
            folder, f"has no {FILE_NAME} or marked scene that git tracks; name the maps to compare"
        )
    return sorted(map_files + scenes)


def _sources(map_file: Path) -> list[Path]:
    """The files that its [source] table may name."""
    with suppress(MapError):  # comparing the map will report that
        if isinstance(source := read_tables(map_file).get("source"), dict):
            typed = (one for one in source.values() if isinstance(one, str) and "\0" not in one)
            return [beside(map_file, one).resolve() for one in typed]
    return []


def _marked_scenes(scenes: list[Path]) -> dict[Path, bool]:
    """The scenes that mark a base or spawn, or instance one that does, and whether each is a part.

    This goes by their text alone, since to read every scene of a game would take minutes.
    """
    references, waiting = {}, []
    for path in scenes:
        text = path.read_bytes()
        lines = (line for line in text.splitlines() if line.startswith(b"[ext_resource"))
        references[path] = b"\n".join(lines)
        if b"gamespace" in text.lower() and _START.search(text):
            waiting.append(path)
    marked: dict[Path, bool] = {}
    while waiting:
        if (path := waiting.pop()) not in marked:
            name = os.fsencode(f'{path.name}"')
            users = [one for one, text in references.items() if name in text and one != path]
            marked[path] = bool(users)
            waiting += users
    return marked


def _is_map(scene: Path, *, is_part: bool) -> bool:
    """Whether it has a floor, and rival bases or spawns.

    One that cannot be read counts too, so that its error is reported, unless it is a part of
    another scene or marks a single start, as the scene of a base does.
    """
    try:
        file = read_map(scene).file
    except MapError:
        return not is_part and len(_START.findall(scene.read_bytes())) != 1
    return len(file.teams) > 1 or len(file.spawns) > 1
