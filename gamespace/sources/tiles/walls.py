"""Tells from a tile map's own labels what blocks the way."""

import re

from gamespace.sources.tiles.level import TileLevel

_AFFIX = r"(is|tiles?|layer|objects?|map|[\W\d_])*"
_COLLISION, _WALL, _WATER = (
    re.compile(f"{_AFFIX}({words}){_AFFIX}", re.IGNORECASE)
    for words in (
        r"collisions?|colli[ds]ers?|collides?|collidables?|solids?|block(ed|ing|ers?)|impassable",
        r"walls?|obstacles?",
        r"water|lava|pits?",
    )
)


def walls_and_gaps(level: TileLevel) -> tuple[list[str], list[str]]:
    """The labels that say "wall", and those of gaps, such as water, which hide nothing."""
    labels = [label for label in level.labels if label.isprintable()]
    # Where a map has collision of its own, what it calls walls is only their picture.
    if collision := list(filter(_COLLISION.fullmatch, labels)):
        return collision, []
    return list(filter(_WALL.fullmatch, labels)), list(filter(_WATER.fullmatch, labels))
