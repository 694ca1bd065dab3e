"""A 3D file as the map file asks for it: scaled, upright, and with a surface for each face."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.errors import KeyPath, MapError, Problem
from gamespace.mapfile.disk import Unreadable, beside
from gamespace.phrases import suggest
from gamespace.progress import announce
from gamespace.sources.spatial.formats import read_parts
from gamespace.sources.spatial.formats.faces import Part
from gamespace.sources.spatial.props import NO_PROPS, Props
from gamespace.sources.spatial.table import ModelTable, NamedPartsTable
from gamespace.sources.spatial.triangles import normals_of
from gamespace.sources.wildcards import wildcard

# For each `up`, the designer's axes that become x, y and height.
AXES = {"x": [1, 2, 0], "y": [0, 2, 1], "z": [0, 1, 2]}

NO_VOLUME = -1
ALL_IGNORED = Problem("leaves nothing of the level", ("source", "ignore"))


@dataclass(frozen=True)
class Model:
    """A level's triangles, in map units, each with its surface."""

    corners: Floats  # three positions for each face; one that faces up is anticlockwise
    surfaces: Ints  # for each face, its place in `names`
    names: list[str]
    # For each face, a number for the volume that it bounds, or NO_VOLUME. A volume, such as a
    # game's area of water, gives the floor in it a surface, and is in nobody's way.
    volumes: Ints
    likelier_up: str | None = None  # an axis along which the level would be much flatter
    quantum: float = 0  # the spacing of the coarsest grid that compression has moved corners onto


def parts_of(map_path: Path, source: ModelTable) -> list[Part]:
    """The parts of the model that the map file at `map_path` names. Raises MapError."""
    announce(f"Reading {source.typed_path}")
    try:
        return read_parts(beside(map_path, source.typed_path))
    except Unreadable as error:
        raise MapError(map_path, source.problem(str(error))) from None


def read_model(map_path: Path, source: ModelTable, props: Props = NO_PROPS) -> Model:
    """Reads that model, less what is ignored or is a prop. Raises MapError."""
    parts = parts_of(map_path, source)
    names, own = source.surface_names, [part.names for part in parts]
    kept, surfaces = surfaces_of(map_path, source, own, "object or material")
    scale, axes = np.broadcast_to(source.scale, 3), AXES[source.up]
    if props.paths:
        # What `names` gives a surface is that surface, and no prop.
        indices = np.flatnonzero(kept)
        owners = (None if surfaces[at] else props.owner(parts[at].holders) for at in indices)
        upright = [(parts[at].corners * scale)[..., axes] for at in indices]
        kept[kept] = ~props.among(upright, owners)
    faces = [part.corners for part, keep in zip(parts, kept, strict=True) if keep]
    corners = np.concatenate(faces) * scale
    # Seen from above y, z runs the other way round; and a negative scale mirrors too.
    is_mirrored = (source.up == "y") != (np.prod(scale) < 0)
    positions = corners[..., axes][:, :: -1 if is_mirrored else 1]
    sizes = [len(some) for some in faces]
    quantum = max(part.quantum for part in parts) * float(np.abs(scale).max())
    surfaces, volumes = np.repeat(surfaces[kept], sizes), np.full(len(positions), NO_VOLUME)
    return Model(positions, surfaces, names, volumes, _likelier_up(corners, source.up), quantum)


def surfaces_of(
    map_path: Path, source: NamedPartsTable, parts: list[list[str]], what: str
) -> tuple[Bools, Ints]:
    """Which parts `ignore` leaves, and the index of each part's surface in `surface_names`.

    A part is given as all its names. Raises MapError if a pattern matches no part; `what` is the
    word for a part in that message.
    """
    problems: list[Problem] = []
    kept = np.ones(len(parts), dtype=np.bool_)
    for index, pattern in enumerate(source.ignore):
        kept &= ~_matching(parts, pattern, ("source", "ignore", index), what, problems)
    names = source.surface_names
    surfaces = np.zeros(len(parts), np.int64)
    for pattern, name in source.names.items():
        named = _matching(parts, pattern, ("source", "names", pattern), what, problems)
        surfaces[named] = names.index(name)
    if problems:
        raise MapError(map_path, *problems)
    if not kept.any():
        raise MapError(map_path, ALL_IGNORED)
    return kept, surfaces


def _matching(
    parts: list[list[str]], pattern: str, key: KeyPath, what: str, problems: list[Problem]
) -> Bools:
    """Which parts have a name that fits a pattern. If none has, that is added to `problems`."""
    fits = wildcard(pattern).match
    found = np.array([any(map(fits, names)) for names in parts])
    if not found.any():
        # Maya lists an object and its parents on one line, with spaces between.
        found = np.array([any(map(fits, " ".join(names).split())) for names in parts])
    if not found.any():
        advice = suggest(pattern, dict.fromkeys(name for part in parts for name in part))
        message = f'no {what} is named "{pattern}"; {advice}'
        problems.append(Problem(message, key, is_sentence=True))
    return found


def _likelier_up(corners: Floats, up: str) -> str | None:
    """Another axis, if the level is thinnest along it and far more of its area faces along it."""
    facing = np.abs(normals_of(corners)).sum(axis=0)
    best, given = int(facing.argmax()), "xyz".index(up)
    is_thinnest = np.ptp(corners, axis=(0, 1)).argmin() == best
    return "xyz"[best] if is_thinnest and facing[best] > 1.5 * facing[given] else None
