"""Drafts [source] for a tile map: which level, and what in it is wall."""

from collections import Counter
from collections.abc import Iterable

from gamespace.errors import MapError
from gamespace.mapfile.disk import Unreadable, beside
from gamespace.phrases import listed, number
from gamespace.sources.draft import Draft, quoted
from gamespace.sources.guesses import bare_start, what_it_says
from gamespace.sources.tiles.ldtk import LdtkProject
from gamespace.sources.tiles.level import Patch, TileLevel
from gamespace.sources.tiles.walls import drawn_floors, likely_walls, walls_and_gaps

_MOST_OFFERED = 24  # labels other than layers' that are listed as comments


def draft_level(draft: Draft, typed: str) -> None:
    """Names the level that is most like an arena, if an LDtk project has several."""
    try:
        project = LdtkProject(beside(draft.path, typed))
    except Unreadable as error:
        raise MapError(draft.path, str(error)) from None
    if len(project.levels) > 1:
        best = max(project.levels, key=lambda name: _arena_score(project, name))
        others = [name for name in project.levels if name != best]
        draft.lines.append(f"level = {quoted(best)}")
        draft.doubts.append(
            f"Took the level {best}. For {listed(others, 'or')}, change level in the map file."
        )


def _arena_score(project: LdtkProject, name: str) -> tuple[bool, ...]:
    """Whether a level has spawns for a match, any spawn, something to play for, and anything.

    Levels that are alike in these tie, however large they are. One that cannot be read is last.
    """
    try:
        placed = project.read_level(name, (1, 1)).placed
    except Unreadable:
        return ()
    counts = Counter[str | None]()
    for one in placed:
        counts[_marker_kind(one.labels)] += one.count
    spawns = counts["spawn"]
    return spawns > 1, spawns > 0, bool(counts.keys() - {"spawn", None}), bool(placed)


def _marker_kind(labels: Iterable[str]) -> str | None:
    """The kind of spawn, objective or pickup that the labels of an object or tile name, if any.

    >>> _marker_kind(["Player2", "Entities"]), _marker_kind(["Crate", "health=20", "items#4"])
    ('spawn', None)
    """
    # A property only says what a thing has, and a tile's number comes with its tileset's name.
    names = (label for label in labels if "=" not in label and "#" not in label)
    return next(
        filter(None, ("spawn" if bare_start(one) else what_it_says(one) for one in names)), None
    )


def draft_surfaces(draft: Draft, level: TileLevel) -> None:
    """Writes source.names, from the labels that say what they are, and an agent to fill in."""
    walls, gaps = walls_and_gaps(level)
    walls += _without_repeats(level, walls, likely_walls(level))
    names = dict.fromkeys(walls, "wall") | dict.fromkeys(gaps, "gap")
    blocking, floors = list(names), drawn_floors(level, names)
    names |= dict.fromkeys(floors, "floor")

    width, height = level.grid.size
    if level.squash != 1:
        draft.lines.append("# scale = [1, 1]  # if players cross the screen as fast every way")
        draft.findings.append(
            "Walks are measured on the ground, where a pixel down the screen is as long as "
            f"{number(level.squash)} across it."
        )
    draft.lines += ["", "[source.names]  # by layer, class or value"]
    draft.lines += [f'{quoted(label.strip())} = "{surface}"' for label, surface in names.items()]
    layers = dict.fromkeys(one.name for one in level.layers if not one.is_picture)
    draft.lines += _offered(level, names)
    if gaps:
        draft.lines += ["", "[surfaces.gap]", "walkable = false", "blocks_sight = false"]
    draft.lines += [
        "",
        "[movement.walk]  # in pixels",
        f"# speed = {number(5 * width)}  # a second; results are then times",
        f"# radius = {number(min(width, height) / 4)}",
    ]

    shown = [f'"{label}"' for label in blocking]
    if level.has_colliders:
        shown.append("the tiles' collision shapes")
    draft.findings.append(f"The layers are {listed(layers, most=12) or 'none'}.")
    if floors:
        and_walls = f", and {listed(shown)} to block the way" if shown else ""
        draft.findings.append(f"Took {listed(map(quoted, floors))} for floor{and_walls}.")
    elif shown:
        draft.findings.append(f"Took {listed(shown)} to block the way, and all else for floor.")
    else:
        draft.doubts.append(
            "Nothing in it says that it is a wall, so all is floor. [source.names] lists its "
            "layers and kinds of tile: take the # off those that are walls."
        )
    if len(kinds := _named_kinds(level, names)) > 1:
        draft.doubts.append(
            f"That takes in {listed(map(quoted, kinds))}. If players can cross any of them, "
            "list it under [source], as in ignore = [...]."
        )


def _named_kinds(level: TileLevel, names: dict[str, str]) -> list[str]:
    """The named kinds of tile, such as IntGrid values, that block only because their layer does."""
    kinds = (
        patch.labels[0]
        for layer in level.layers
        for patch in layer.patches
        if patch.cells is not None and names.get(layer.name) == "wall"
    )
    return [one for one in dict.fromkeys(kinds) if one.isidentifier() and one not in names]


def _without_repeats(level: TileLevel, taken: list[str], more: list[str]) -> list[str]:
    """Those of `more` labels that cover something new, the widest first."""
    left = {patch for layer in level.layers for patch in layer.patches}
    left -= {patch for patch in left if not set(taken).isdisjoint(patch.labels)}
    counts, kept = level.labels_of_areas, []
    for label in sorted(more, key=lambda label: -counts[label])[:_MOST_OFFERED]:
        if covered := {patch for patch in left if label in patch.labels}:
            kept.append(label)
            left -= covered
    return kept


def _offered(level: TileLevel, names: dict[str, str]) -> list[str]:
    """For each layer and the commonest other labels: the comment that would make it wall.

    A label is left out if it would add no wall, the same as one before it, or wall over markers.
    """
    counts = level.labels_of_areas
    layers = dict.fromkeys(one.name for one in level.layers if one.name in counts)
    others = [label for label, _ in counts.most_common() if label not in layers]
    # A tile's number is the last resort, for a map that is drawn in one or two layers.
    others = [label for label in others if "#" not in label] or others * (len(layers) < 3)
    blocking = {label for label, surface in names.items() if surface != "floor"}
    free = [
        one for layer in level.layers for one in layer.patches if blocking.isdisjoint(one.labels)
    ]
    by_reach: dict[tuple[Patch, ...], str] = {}
    for label in [*layers, *others[:_MOST_OFFERED]]:
        reach = tuple(one for one in free if label in one.labels)
        if reach and label not in names and not _are_markers(reach):
            by_reach.setdefault(reach, label)
    return [
        f'# {quoted(label.strip())} = "wall"  # {counts[label]:,} in the level'
        for label in by_reach.values()
    ]


def _are_markers(patches: tuple[Patch, ...]) -> bool:
    """Whether some patches have a spawn, objective or pickup among their objects, or are all such.

    A layer of tiles may well be wall although one kind in it is a chest.
    """
    markers = [one for one in patches if _marker_kind(one.labels)]
    return len(markers) == len(patches) or any(one.cells is None for one in markers)
