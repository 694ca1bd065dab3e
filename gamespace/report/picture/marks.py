"""The mark that stands for each kind of node in a picture."""

from typing import NamedTuple

from matplotlib.path import Path

from gamespace.model.node import Node
from gamespace.report import palette, symbols


class Mark(NamedTuple):
    """How one kind of node is drawn: a matplotlib marker, and its size in points."""

    kind: str
    marker: str | Path
    size: float
    colour: str  # where no team owns it


MARKS = (
    Mark("base", "s", 10, "white"),
    Mark("objective", Path(symbols.FLAG, closed=True), 15, "white"),
    Mark("spawn", Path(symbols.PAWN, closed=True), 11, "white"),
    Mark("front", "X", 9, "white"),
    Mark("resource", "D", 6, palette.RESOURCE),
    Mark("defense", "^", 6, "white"),
    Mark("node", ".", 5, palette.FAINT),
)
"""In the order in which nodes get their labels."""


def mark_of(node: Node) -> Mark:
    """The first of MARKS whose kind a node has."""
    is_kind = {
        "base": node.is_base,
        "objective": node.is_objective,
        "spawn": node.is_spawn,
        "front": node.is_front,
        "resource": node.is_resource,
        "defense": node.is_defense,
        "node": True,
    }
    return next(mark for mark in MARKS if is_kind[mark.kind])
