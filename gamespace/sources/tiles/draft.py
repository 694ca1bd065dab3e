"""Drafts [source] for a tile map: which level, and what in it is wall."""

from gamespace.errors import MapError
from gamespace.mapfile.disk import Unreadable, beside
from gamespace.phrases import listed, number
from gamespace.sources.draft import Draft, quoted
from gamespace.sources.tiles.ldtk import LdtkProject
from gamespace.sources.tiles.level import TileLevel
from gamespace.sources.tiles.walls import walls_and_gaps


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
    names = dict.fromkeys(walls, "wall") | dict.fromkeys(gaps, "gap")

    width, height = level.grid.size
    if level.squash != 1:
        draft.lines.append("# scale = [1, 1]  # if players cross the screen as fast every way")
        draft.findings.append(
            "Walks are measured on the ground, where a pixel down the screen is as long as "
            f"{number(level.squash)} across it."
        )
    draft.lines += ["", "[source.names]  # by layer, class or value; all else is floor"]
    draft.lines += [f'{quoted(label.strip())} = "{surface}"' for label, surface in names.items()]
    layers = dict.fromkeys(one.name for one in level.layers if not one.is_picture)
    with_area = (one for one in level.layers if any(not patch.lacks_area for patch in one.patches))
    unnamed = dict.fromkeys(one.name for one in with_area if one.name not in names)
    draft.lines += [f'# {quoted(name)} = "wall"' for name in unnamed if name in layers]
    if gaps:
        draft.lines += ["", "[surfaces.gap]", "walkable = false", "blocks_sight = false"]
    draft.lines += [
        "",
        "[movement.walk]  # in pixels",
        f"# speed = {number(5 * width)}  # a second; results are then times",
        f"# radius = {number(min(width, height) / 4)}",
    ]

    shown = [f'"{label}"' for label in names]
    if any(patch.colliders for layer in level.layers for patch in layer.patches):
        shown.append("the tiles' collision shapes")
    draft.findings.append(f"The layers are {listed(layers, most=12) or 'none'}.")
    if shown:
        draft.findings.append(f"Took {listed(shown)} to block the way, and all else for floor.")
    else:
        draft.doubts.append(
            "Nothing in it says that it is a wall, so all is floor. Name the walls under "
            "[source.names], by layer or class."
        )
