"""Puts an image's map into other units, and merges changes that were made in different units."""

import math
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gamespace.errors import KeyPath
from gamespace.mapfile.draft import Draft
from gamespace.mapfile.edit import Edit, Tables, applied, value_at
from gamespace.mapfile.read import Document
from gamespace.sources.image import ImageTable

BOUNDS = ("source", "bounds")

_EDGES = ("left", "top", "right", "bottom")
# What is tied to the picture. "*" is each entry. Speeds, sizes and ranges are the game's, and stay.
_ON_THE_PICTURE = (
    ("snap",),
    ("source", "simplify"),
    (*BOUNDS, "*"),
    ("nodes", "*", "at"),
    ("areas", "*", "polygon"),
    ("links", "*", "from"),
    ("links", "*", "to"),
)


def scaling(tables: Tables, factor: float) -> list[Edit]:
    """The edits that multiply all that is tied to the picture, in a map and its variants.

    >>> print(*scaling({"nodes": {"gold": {"at": [10, 30], "value": 6}}}, 0.5))
    change node gold: moved from [10, 30] to [5, 15]
    """
    patterns = [*_ON_THE_PICTURE, *(("variants", "*", *one) for one in _ON_THE_PICTURE)]
    olds = {key: value_at(tables, key) for one in patterns for key in _matching(tables, one)}
    edits = (Edit(key, _scaled(old, factor), old) for key, old in olds.items())
    return [edit for edit in edits if edit.new != edit.old]


def replay(draft: Draft, before: str, after: str, document: Document) -> list[KeyPath]:
    """As `Draft.replay`, but points keep their places on the image if either side was rescaled.

    `document` is any valid version of the map. If the draft has new bounds of its own, or a CSV
    file whose points cannot follow, the replayed scale is a conflict and the draft's units stay.
    """
    source = document.file.source
    if draft.text == before or not isinstance(source, ImageTable):
        return draft.replay(before, after)
    base, ours, theirs = tomllib.loads(before), tomllib.loads(after), draft.tables()
    our_factor, their_factor = (_factor(base, one, source, draft.path) for one in (ours, theirs))
    has_csv = "csv" in theirs or any(_matching(theirs, ("variants", "*", "csv")))
    if our_factor != 1 and value_at(theirs, BOUNDS) == value_at(base, BOUNDS) and not has_csv:
        draft.apply(*scaling(theirs, our_factor))
        return draft.merge(applied(base, scaling(base, our_factor)), ours)
    base = applied(base, scaling(base, their_factor))
    ours = applied(ours, scaling(ours, their_factor / our_factor))
    if our_factor != 1:
        ours = applied(ours, [Edit(BOUNDS, value_at(base, BOUNDS))])
    conflicts: list[KeyPath] = [] if our_factor in (1, their_factor) else [BOUNDS]
    return conflicts + draft.merge(base, ours)


def _factor(old: Tables, new: Tables, source: ImageTable, path: Path) -> float:
    """By how much a map was rescaled. It is 1 if the bounds were changed and the points left."""
    typed = [value_at(tables, BOUNDS) for tables in (old, new)]
    if typed[0] == typed[1]:
        return 1
    if None in typed:
        pixels = source.model_copy(update={"bounds": None}).minimap(path).bounds.model_dump()
        typed = [one or pixels for one in typed]
    was, now = ([value_at(bounds, (edge,)) for edge in _EDGES] for bounds in typed)
    if not all(isinstance(edge, int | float) for edge in was + now) or not (any(was) and any(now)):
        return 1
    factor = math.hypot(*now) / math.hypot(*was)
    if not all(math.isclose(a * factor, b, rel_tol=1e-6) for a, b in zip(was, now, strict=True)):
        return 1
    points = [edit for edit in scaling(old, factor) if isinstance(edit.old, list)]
    followed = sum(value_at(new, edit.key) == edit.new for edit in points)
    stayed = sum(value_at(new, edit.key) == edit.old for edit in points)
    return factor if followed >= stayed else 1


def _matching(tables: Tables, pattern: tuple[str, ...]) -> Iterator[KeyPath]:
    """The keys that fit a pattern."""
    if not pattern:
        yield ()
        return
    for key in _matching(tables, pattern[:-1]):
        holder = value_at(tables, key)
        if isinstance(holder, dict):
            yield from ((*key, name) for name in holder if pattern[-1] in ("*", name))
        elif isinstance(holder, list) and pattern[-1] == "*":
            yield from ((*key, index) for index in range(len(holder)))


def _scaled(value: Any, factor: float) -> Any:
    """A number, or the numbers in a list, times a factor. A node's name stays as it is."""
    if isinstance(value, list):
        return [_scaled(inner, factor) for inner in value]
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    scaled = float(f"{value * factor:.10g}")  # without the noise of binary fractions
    return int(scaled) if scaled.is_integer() else scaled
