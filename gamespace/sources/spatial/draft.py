"""Drafts [source] and an agent for a 3D file: what it holds, which way is up, and its scale."""

import math
import re

import numpy as np

from gamespace.arrays import Floats
from gamespace.phrases import number
from gamespace.sources.draft import Choices, Draft, quoted
from gamespace.sources.mesh.bake import least_cell_size
from gamespace.sources.navmesh import NavmeshTable
from gamespace.sources.spatial.models import AXES, read_model
from gamespace.sources.spatial.triangles import axis_under, normals_of

_PERSON = 1.8  # in metres
# A person's other sizes and speed, in metres and seconds. An agent's are in proportion to these.
_RADIUS, _CLIMB, _DROP, _JUMP_HEIGHT, _JUMP_DISTANCE, _SPEED = 0.4, 0.45, 3.0, 1.0, 3.0, 5.0
# The longest side of a level, and the height of a person in the unit that suits it.
_UNITS = [(800, "metres", _PERSON), (8000, "inches", 72.0), (math.inf, "centimetres", 180.0)]


def draft_mesh(draft: Draft, typed: str, given: Choices) -> None:
    """Writes [source] and a movement profile for a model file, guessing what is not `given`."""
    corners = read_model(draft.path, NavmeshTable(navmesh=typed, up="z")).corners
    up = (
        given.up
        or axis_under(given.places, corners, least=3)
        or _up(corners, is_gltf=typed.lower().endswith((".glb", ".gltf")))
    )
    corners = corners[..., AXES[up]]
    kind, why = (given.kind, "as asked") if given.kind else _kind(corners, typed)
    width, depth = np.ptp(corners[..., :2], axis=(0, 1))
    height, unit = (given.height, "as asked") if given.height else _height(max(width, depth))

    what, other = {
        "mesh": ("level geometry, from which the floor is baked", "navmesh"),
        "navmesh": ("an engine's navmesh, all of which is floor", "mesh"),
    }[kind]
    draft.lines += ["[source]", f"{kind} = {quoted(typed)}  # {what}", f'up = "{up}"']
    draft_agent(draft, height, corners if kind == "mesh" else None)
    advice = "" if given.kind else f"; if not, use --as {other}"
    draft.findings += [
        f"Took it for {what} ({why}{advice}).",
        f"With {up} up, it is {number(width)} by {number(depth)}. "
        f"The agent is {number(height)} tall ({unit}).",
    ]


def draft_agent(draft: Draft, height: float, solids: Floats | None) -> None:
    """Ends [source], and writes a profile. `solids` are what its floor is baked from, if it is."""
    metre = height / _PERSON
    radius = _RADIUS * metre
    least = 0 if solids is None else least_cell_size(solids)
    if least > radius / 2:
        draft.lines.append(
            f"cell_size = {number(1.02 * least)}  # the finest that this size allows"
        )
    if least > radius:
        draft.doubts.append(
            "The level is so large for its agent that narrow doors may close in the bake."
        )
    draft.lines += ["", "[movement.walk]  # in the level's units", f"height = {number(height)}"]
    if solids is not None:
        jump = f"height = {number(_JUMP_HEIGHT * metre)}, "
        jump += f"distance = {number(_JUMP_DISTANCE * metre)}"
        draft.lines += [
            f"radius = {number(radius)}",
            f"climb = {number(_CLIMB * metre)}  # the highest step",
            "slope = 45  # the steepest ramp, in degrees",
            f"drop = {number(_DROP * metre)}  # the greatest fall",
            f"jump = {{ {jump} }}  # remove it if players cannot jump",
        ]
    draft.lines.append(f"# speed = {number(_SPEED * metre)}  # a second; results are then times")


def _up(corners: Floats, *, is_gltf: bool) -> str:
    """The axis that most faces look along and that the level is thin in."""
    normals, sides = normals_of(corners), np.ptp(corners, axis=(0, 1))
    facing = np.abs(normals).sum(axis=0)
    # Walls face each other and cancel out, where floors without undersides do not.
    score = (facing + 3 * np.abs(normals.sum(axis=0))) / (sides + 0.1 * sides.max() + 1e-30)
    # Hardly any tool has x up, and glTF's specification says y.
    prior = [0.3, 4 if is_gltf else 1.3, 1]
    return "xyz"[int((score * prior).argmax())]


def _kind(corners: Floats, typed: str) -> tuple[str, str]:
    """Guesses whether a model is a "mesh" or a "navmesh", and gives the reason."""
    normals = normals_of(corners)
    areas, plan = np.linalg.norm(normals, axis=1), normals[:, 2]
    is_named = bool(re.search(r"nav.?mesh", typed.rpartition("/")[2], re.IGNORECASE))
    undersides = min(areas[plan > 0].sum(), areas[plan < 0].sum())
    walls = areas[np.abs(plan) < 0.25 * areas].sum()  # steeper than about 75 degrees
    if max(walls, undersides) > (0.15 if is_named else 0.02) * areas.sum():
        return "mesh", "it has walls or undersides"
    box = np.ptp(corners[..., :2], axis=(0, 1)).prod()
    if not is_named and abs(np.abs(plan).sum() / 2 - box) < 0.01 * box:
        return "mesh", "it is one unbroken sheet, as terrain is"
    return "navmesh", "it has no walls"


def _height(size: float) -> tuple[float, str]:
    """Guesses the agent's height from the level's longest side, and gives the reason."""
    advice = "if not, use --height"
    if 0 < size < 3 * _PERSON:
        return float(f"{size / 20:.1g}"), f"as suits a small model; {advice}"
    unit, height = next((unit, height) for most, unit, height in _UNITS if size < most)
    return height, f"a person, if the unit is {unit}; {advice}"
