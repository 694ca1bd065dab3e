"""From a designer's file to the text of a map file that is known to load."""

import os
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from gamespace.checks.framework.registry import all_settings
from gamespace.errors import MapError, Problem
from gamespace.mapfile.schema import FORMAT
from gamespace.model.case import Case
from gamespace.model.map import Map
from gamespace.phrases import listed, number
from gamespace.sources import registry
from gamespace.sources.document import validate
from gamespace.sources.draft import Choices, Draft, percent
from gamespace.starter.floor import in_play
from gamespace.starter.names import named
from gamespace.starter.places import rooms_and_junctions


def start(file: Path, target: Path, given: Choices, *, with_nodes: bool) -> Draft:
    """Drafts the map file `target`, and writes nothing. Raises MapError if it would not load."""
    suffix, typed = file.suffix.lower(), _relative(file, target)
    if not file.is_file():
        problem = "is a folder" if file.is_dir() else "does not exist"
        raise MapError(file, f"{problem}; give an image, a mesh or a Godot scene")
    kind = next((kind for kind in registry.KINDS if suffix in kind.file_types()[1]), None)
    if kind is None:
        types = listed(filter(None, (kind.file_types()[0] for kind in registry.KINDS)), "or")
        raise MapError(file, f"is not a kind of file that a map starts from; give {types}")

    draft = Draft(target, ["# A map for gamespace. Paths are relative to this file."])
    draft.lines += [f"format = {FORMAT}", ""]
    try:
        kind.draft(draft, typed, given)
        case = Case.of(_open(draft))
        _describe(draft, case)
        _add_nodes(draft, case, with_nodes)
        if with_nodes:
            _open(draft)
    except MapError as error:
        raise MapError(file, *map(_about_the_file, error.details)) from None
    return draft


def _open(draft: Draft) -> Map:
    return Map.open(validate(draft.path, draft.tables, all_settings()))


def _about_the_file(problem: Problem) -> Problem:
    """Drops the key that names the designer's file, since there is no map file to hold it yet."""
    is_about_file = any(problem.key == ("source", kind.key) for kind in registry.KINDS)
    return replace(problem, key=(), value=None) if is_about_file else problem


def _relative(file: Path, target: Path) -> str:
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
    if share < 0.99:
        (draft.doubts if share < 0.5 else draft.findings).append(
            f"{percent(1 - share)} of the floor is cut off from the main part, as roofs and "
            "islands are. If players go there, add links."
        )
    draft.doubts += [f"{note[0].upper()}{note[1:]}." for note in case.map.level.notes]


def _add_nodes(draft: Draft, case: Case, with_nodes: bool) -> None:
    """Writes [nodes] with examples and, if asked, a node in each room and junction."""
    point = "[x, y]" if case.map.dimensions == 2 else "[x, y, z]"
    draft.lines += [
        "",
        "[nodes]",
        "# Checks need a base for each team. A node with a value is a resource.",
        f'# blue_base = {{ at = {point}, team = "blue", tags = ["base"] }}',
        f"# gold = {{ at = {point}, value = 5 }}",
    ]
    if case.nodes:
        draft.findings.append(f"The scene's own nodes are {listed(case.nodes)}.")
    if not with_nodes:
        return
    spots = named(case, rooms_and_junctions(case))
    digits = max(1, 3 - int(np.floor(np.log10(case.map.diagonal))))
    draft.lines += ["", "# Rooms and junctions. Rename, move, tag or delete them as you like."]
    for name, position in spots.items():
        at = [round(value, digits) + 0.0 for value in case.map.to_coordinates(position[None])[0]]
        draft.lines.append(f"{name} = {{ at = {at} }}")
    draft.findings.append(f"Placed {len(spots)} untagged node{'s' * (len(spots) != 1)}.")
