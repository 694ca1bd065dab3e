"""Tells from a tile map's own labels what blocks the way."""

import re
from collections.abc import Collection

import numpy as np

from gamespace.arrays import Ints
from gamespace.mapfile.level_object import OPEN_GROUND
from gamespace.phrases import name_parts
from gamespace.sources.tiles.level import Patch, TileLevel

_COLLIDES = (
    r"collisions?|colli[ds]ers?|collides?|collidables?|solids?|block(ed|ing|ers?)|impassable"
)
_WALLS = r"walls?|obstacles?"
_AFFIX = r"(is|tiles?|layer|objects?|map|[\W\d_])*"
_COLLISION, _WALL, _WATER, _GROUND = (
    re.compile(f"{_AFFIX}({words}){_AFFIX}", re.IGNORECASE)
    # Before Tiled had switches, and in some engines still, they are typed as text.
    for words in (
        rf"({_COLLIDES})(=true)?|{OPEN_GROUND}=false",
        rf"({_WALLS})(=true)?",
        r"water|lava|pits?",
        r"ground|floors?",
    )
)
_WHOLE = 0.999  # of the map: ground that covers this much has no holes
_SWITCHED_OFF = re.compile(r".*=0")
# As words of a longer label, such as "outer walls" or "WallShadows".
_SOLID_WORD = re.compile(rf"{_COLLIDES}|{_WALLS}|buildings?|houses?|fences?|cliffs?")
_PICTURE_WORD = re.compile(
    r"no[nt]?|passable|walkable|shadows?|deco\w*|details?|tops?|roofs?|above|over\w*|lights?"
    r"|floors?|ground|doors?|spawns?"
)


def walls_and_gaps(level: TileLevel) -> tuple[list[str], list[str]]:
    """The labels that say "wall", and those of gaps, such as water, which hide nothing."""
    labels = [one for one in level.labels if one.isprintable() and not _SWITCHED_OFF.fullmatch(one)]
    # Where a map has collision of its own, what it calls walls is only their picture.
    if collision := list(filter(_COLLISION.fullmatch, labels)):
        return collision, []
    return list(filter(_WALL.fullmatch, labels)), list(filter(_WATER.fullmatch, labels))


def likely_walls(level: TileLevel) -> list[str]:
    """The labels that only mention something solid. A map with collision of its own has none.

    These are too unsure for a default, so only `init` takes them, and shows them.
    """
    if level.has_colliders or any(map(_COLLISION.fullmatch, walls_and_gaps(level)[0])):
        return []
    return [label for label in level.labels_of_areas if _mentions_a_solid(label)]


def _mentions_a_solid(label: str) -> bool:
    """Whether a name, or the value of a property such as `type`, has a word for something solid.

    >>> [_mentions_a_solid(one) for one in ("OuterWalls", "wallH.png", "wall shadows", "wall=no")]
    [True, True, False, False]
    """
    key, _, text = label.rpartition("=")
    # A tile's number comes with its tileset's name, and a tileset "house" has floors too.
    if re.search(r"#\d+$", label) or (key and not key.lower().endswith(("type", "kind"))):
        return False
    words = name_parts(text)
    return any(map(_SOLID_WORD.fullmatch, words)) and not any(map(_PICTURE_WORD.fullmatch, words))


def drawn_floors(level: TileLevel, blocking: Collection[str]) -> list[str]:
    """The labels to name as floor, where the `blocking` ones alone would give the wrong floor.

    One is a lowest layer called ground with holes that nothing covers. Another is a kind of tile
    called floor within a layer of collision.
    """
    tiled = [[one for one in layer.patches if one.cells is not None] for layer in level.layers]
    layers = [(layer, own) for layer, own in zip(level.layers, tiled, strict=True) if own]
    within = (one for _, own in layers for one in own if not set(blocking).isdisjoint(one.labels))
    floors = [one.labels[0] for one in within if one.labels[0].casefold() == "floor"]
    if layers and _GROUND.fullmatch(name := layers[0][0].name):
        grid, ground = layers[0][0].grid, _cells(layers[0][1])
        others = (one for _, own in layers for one in own if set(blocking).isdisjoint(one.labels))
        has_holes = grid.area(ground).area < _WHOLE * level.extent.area
        if has_holes and len(_cells([*layers[0][1], *others])) == len(ground):
            floors.append(name)
    return list(dict.fromkeys(floors))


def _cells(patches: list[Patch]) -> Ints:
    """The cells that any of some patches cover, once each."""
    cells = np.concatenate([one.cells for one in patches if one.cells is not None])
    return np.unique(cells, axis=0)
