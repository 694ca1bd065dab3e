"""From a designer's file to the text of a map file that is known to load."""

import os
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from gamespace.checks.framework.registry import all_settings
from gamespace.errors import MapError, Problem
from gamespace.mapfile.edit import Tables
from gamespace.mapfile.merging import Merger
from gamespace.mapfile.read import FILE_NAME
from gamespace.mapfile.schema import FORMAT
from gamespace.model.case import Case
from gamespace.model.map import Map
from gamespace.phrases import counted, listed, number
from gamespace.sources import registry
from gamespace.sources.csv.rows import add_rows
from gamespace.sources.document import validate
from gamespace.sources.draft import Choices, Draft, percent, quoted
from gamespace.sources.roles import inventory
from gamespace.starter.floor import in_play
from gamespace.starter.names import named
from gamespace.starter.places import rooms_and_junctions
from gamespace.starter.roles import guess_roles, passed_over, summary

# A map is named after its folder, unless that is one in which a project keeps all its levels.
_SHARED_FOLDERS = {"levels", "maps", "scenes", "arenas", "stages", "worlds", "tilemaps", "assets"}
_SCENERY = 0.03  # of the floor: the tops of walls and crates, which are worth no word
# Files that designers keep their levels in, and that only their own editor can read.
_EXPORT_FROM = {".blend": "Blender", ".fbx": "your 3D editor", ".unity": "Unity", ".umap": "Unreal"}


def start(
    file: Path, target: Path, given: Choices, *, with_nodes: bool, sheet: Path | None = None
) -> Draft:
    """Drafts the map file `target`, and writes nothing. Raises MapError if it would not load.

    `sheet` is a CSV file of the level's objects.
    """
    suffix, typed = file.suffix.lower(), _relative(file, target)
    if not file.is_file():
        problem = "is a folder" if file.is_dir() else "does not exist"
        raise MapError(file, f"{problem}; give an image, a mesh, a Godot scene or a tile map")
    kind = next((kind for kind in registry.KINDS if suffix in kind.file_types()[1]), None)
    if suffix in _EXPORT_FROM:
        advice = f"export the level from {_EXPORT_FROM[suffix]} as .glb or .obj, and give that"
        raise MapError(file, f"cannot be read as it is; {advice} (see docs/levels.md)")
    if kind is None:
        types = listed(filter(None, (kind.file_types()[0] for kind in registry.KINDS)), "or")
        raise MapError(file, f"is not a kind of file that a map starts from; give {types}")

    draft = Draft(target, ["# A map for gamespace. Paths are relative to this file."])
    draft.lines.append(f"format = {FORMAT}")
    if target.name == FILE_NAME and target.resolve().parent.name.casefold() in _SHARED_FOLDERS:
        draft.lines.append(f"name = {quoted(file.stem)}")
    draft.lines.append("")
    try:
        rows = _relative(sheet, target) if sheet else None
        kind.draft(draft, typed, replace(given, places=_places_in(rows, target)))
        draft.lines += ["", "[csv]", f"nodes = {quoted(rows)}"] if rows else []
        opened, lost = _with_roles(draft, *_open_without_lost(draft))
        case = Case.of(opened)
        _describe(draft, case)
        _say_how_to_get_seconds(draft, case)
        _add_nodes(draft, case, lost)
        if with_nodes:
            _add_rooms(draft, case)
            _open(draft.path, draft.tables, opened)
    except MapError as error:
        raise MapError(file, *map(_about_the_file, error.details)) from None
    return draft


def _places_in(sheet: str | None, target: Path) -> list[list[float]]:
    """The points of the rows of a CSV file, as the map file `target` would name it."""
    merger = Merger({"csv": {"nodes": sheet}})
    rows, _ = add_rows(merger, target, {}, is_flat=False, source_has_nodes=False)
    return [row.locate() for row in rows]


def _open(path: Path, tables: Tables, previous: Map | None) -> Map:
    document = validate(path, tables, all_settings(), previous.document if previous else None)
    return Map.open(document, previous)


def _open_without_lost(draft: Draft, previous: Map | None = None) -> tuple[Map, list[str]]:
    """The map so far without its nodes that are off the floor, and the names of those."""
    try:
        return _open(draft.path, draft.tables, previous), []
    except MapError as error:
        keys = [problem.key for problem in error.details]
        if not all(key[::2] == ("nodes", "at") for key in keys):  # nodes.NAME.at
            raise
        lost = [str(key[1]) for key in keys]
    tables = draft.tables | {"nodes": dict.fromkeys(lost, False)}
    return _open(draft.path, tables, previous), lost


def _with_roles(draft: Draft, opened: Map, lost: list[str]) -> tuple[Map, list[str]]:
    """Lists the level's objects and writes [roles]. Returns the map and its lost nodes anew."""
    document = opened.document
    if (placed := draft.objects) is None:
        own = document.objects or document.file.source.read_objects(draft.path)
        placed = own.placed if own else ()
    objects = [*document.rows, *placed]
    if not objects:
        return opened, lost
    # Kinds of tile are offered under [source.names], and are too many to list here.
    if things := [one for one in objects if not one.copies]:
        draft.findings.append(f"Its objects are {inventory(things, 15)}.")
    # What the designer has marked for gamespace needs no guess, unless it is a bare row.
    marked = {name for name, node in document.file.nodes.items() if node.team or node.value}
    roles = guess_roles([one for one in objects if one.name not in marked], draft.teams)
    draft.lines += ["", "[roles]  # which of the level's own objects are nodes"]
    before = list(draft.lines)
    if roles and not document.file.teams:
        draft.lines += ["# Guessed from their names.", *(role.line for role in roles)]
        try:
            opened, lost = _open_without_lost(draft, opened)
        except MapError as error:
            draft.doubts.append(f"The guessed [roles] are left as comments: {error.problems[0]}.")
        else:
            draft.doubts.append(
                f"Guessed from the objects' names: {listed(summary(roles), most=10)}. "
                "Correct [roles] if not, and give pickups your game's own values."
            )
            if others := passed_over(roles, objects):
                draft.doubts.append(
                    f"No check sees {inventory(others, 10)}. Add any that matter to [roles]."
                )
            return opened, lost
    examples = [role.line for role in roles] or ['"spawn*" = { tags = ["base"], team = "blue" }']
    draft.lines = [*before, *(f"# {line}" for line in examples)]
    return opened, lost


def _about_the_file(problem: Problem) -> Problem:
    """Drops the key that names the designer's file, since there is no map file to hold it yet."""
    is_about_file = any(problem.key == ("source", kind.key) for kind in registry.KINDS)
    return replace(problem, key=(), value=None) if is_about_file else problem


def _relative(file: Path, target: Path) -> str:
    """A file's path as the map file `target` names it. Raises MapError if it cannot be typed."""
    typed = Path(os.path.relpath(file.parent.resolve() / file.name, target.parent.resolve()))
    text = typed.as_posix()
    if re.search(r"[\\\x00-\x1f\x7f-\x9f\ud800-\udfff]", text):
        raise MapError(file, "has a backslash or an unprintable character in its name; rename it")
    return f"./{text}" if text != text.lstrip() else text


def _describe(draft: Draft, case: Case) -> None:
    """Tells the designer what floor was found, and how much of it is cut off."""
    mesh = case.profile.anybody.mesh
    if not mesh.areas.any():
        raise MapError(draft.path, "has no floor that is wide enough for the agent; use --height")
    main = in_play(case)
    share = mesh.areas[main].sum() / mesh.areas.sum()
    if case.map.level.has_storeys:
        heights = mesh.heights[mesh.triangles[main]]
        span = dict.fromkeys(map(number, np.round([heights.min(), heights.max()], 2)))
        draft.findings.append(
            f"The main floor has an area of {number(mesh.areas[main].sum())}, "
            f"at a height of {' to '.join(span)}."
        )
    if share < 1 - _SCENERY:
        # Where nodes show what is in play, even a roof over the whole level is no worry.
        (draft.doubts if share < 0.5 and not case.nodes else draft.findings).append(
            f"{percent(1 - share)} of the floor is cut off from the main part, as roofs and "
            "islands are. If players go there, add links."
        )
    draft.doubts += [f"{note[0].upper()}{note[1:]}." for note in case.map.level.notes]


def _say_how_to_get_seconds(draft: Draft, case: Case) -> None:
    if case.profile.movement.speed:
        return
    tool = "set the scale and a speed" if "image" in draft.tables["source"] else "set a speed"
    draft.findings.append(
        f"Walks are lengths for now. To get seconds, {tool} in gamespace edit (key S), or write "
        f"speed, in map units a second, under [movement.{case.movement}]."
    )


def _add_nodes(draft: Draft, case: Case, lost: list[str]) -> None:
    """Writes [nodes] with examples, and with entries that drop the objects off the floor."""
    point = "[x, y]" if case.map.dimensions == 2 else "[x, y, z]"
    spawns = sum(node.is_spawn for node in case.nodes.values())
    draft.is_ready = len(case.map.file.teams) > 1 or spawns > 1
    draft.lines += ["", "[nodes]"]
    if not draft.is_ready:
        draft.lines += [
            '# Checks need a base for each team, or two nodes with tags = ["spawn"] and no team.',
            f'# blue_base = {{ at = {point}, team = "blue", tags = ["base"] }}',
        ]
    draft.lines += [
        "# A node with a value is a resource.",
        f"# gold = {{ at = {point}, value = 5 }}",
    ]
    draft.lines += [f"{quoted(name)} = false  # it is not on the floor" for name in lost]
    if case.nodes:
        draft.findings.append(f"The level's own nodes are {listed(case.nodes)}.")
    if lost:
        draft.doubts.append(f"Left out what is not on the floor: {listed(lost)}. See [nodes].")


def _add_rooms(draft: Draft, case: Case) -> None:
    """Writes a node for each room and junction."""
    spots = named(case, rooms_and_junctions(case))
    digits = max(1, 3 - int(np.floor(np.log10(case.map.diagonal))))
    draft.lines += ["", "# Rooms and junctions. Rename, move, tag or delete them as you like."]
    for name, position in spots.items():
        at = [round(value, digits) + 0.0 for value in case.map.to_coordinates(position[None])[0]]
        draft.lines.append(f"{name} = {{ at = {at} }}")
    draft.findings.append(f"Placed {counted(len(spots), 'untagged node')}.")
