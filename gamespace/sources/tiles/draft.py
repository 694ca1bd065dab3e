"""Drafts [source] for a tile map: which level, and what in it is wall."""

from gamespace.errors import MapError
from gamespace.mapfile.disk import Unreadable, beside
from gamespace.phrases import listed, number
from gamespace.sources.draft import Draft, quoted
from gamespace.sources.tiles.ldtk import LdtkProject
from gamespace.sources.tiles.level import Patch, TileLevel
from gamespace.sources.tiles.walls import drawn_floors, likely_walls, walls_and_gaps

_MOST_OFFERED = 24  # labels other than layers' that are listed as comments


def draft_level(draft: Draft, typed: str) -> None:
    """Names the first level of an LDtk project that has several."""
    try:
        first, *others = LdtkProject(beside(draft.path, typed)).levels
    except Unreadable as error:
        raise MapError(draft.path, str(error)) from None
    if others:
        draft.lines.append(f"level = {quoted(first)}")
        draft.doubts.append(
            f"Took the level {first}. For {listed(others, 'or')}, change level in the map file."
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

    A label is left out if it would add no wall, or just the same as one before it.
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
        if label not in names and (reach := tuple(one for one in free if label in one.labels)):
            by_reach.setdefault(reach, label)
    return [
        f'# {quoted(label.strip())} = "wall"  # {counts[label]:,} in the level'
        for label in by_reach.values()
    ]
