"""Lets a dot or a tile keep the name by which the map file knows it, when it moves a little.

Such an object has no identity but its place, so it is named after that: "yellow_dot_240_60".
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping

from gamespace.mapfile.edit import Tables
from gamespace.mapfile.level_object import LevelObject

_PLACED = re.compile(r"(.+)_(-?\d{1,9})_(-?\d{1,9})")

Place = tuple[int, int]  # a pixel or a cell


def kept_names(objects: Mapping[str, LevelObject], tables: Tables) -> dict[str, str]:
    """The name in a map's `tables` for each of some objects that would now get another.

    A name goes to the nearest object of its kind. If that is about as near to another of the kind,
    it may be the neighbour of one that was deleted, and does not get the name.
    """
    kinds: dict[str, dict[str, Place]] = {}
    for name, one in objects.items():
        if one.keeps_name_within and (parts := _parts(one.full_name)):
            kinds.setdefault(parts[0], {})[name] = parts[1]
    if not kinds:
        return {}
    mentioned = set(_texts(tables))
    claims = [
        (math.dist(parts[1], place), old, name, parts[0])
        for old in mentioned - objects.keys()
        if (parts := _parts(old))
        for name, place in kinds.get(parts[0], {}).items()
        if objects[name].full_name not in mentioned
        if math.dist(parts[1], place) <= objects[name].keeps_name_within
    ]
    kept: dict[str, str] = {}
    for moved_by, old, name, kind in sorted(claims):
        places = kinds[kind]
        apart = (math.dist(places[name], places[other]) for other in places if other != name)
        is_free = name not in kept and old not in kept.values()
        if is_free and 2 * moved_by < min(apart, default=math.inf):
            kept[name] = old
    return kept


def possibly_meant(unknown: str, names: Iterable[str]) -> list[str]:
    """The names for which an unknown one may stand. One with a place keeps that, or its kind.

    >>> possibly_meant("red_dot_240_60", ["blue_dot_240_70", "red_dot_10_10", "red_dot"])
    ['red_dot_10_10', 'red_dot']
    """
    if (parts := _parts(unknown)) is None:
        return list(names)
    others = {name: _parts(name) or (name, None) for name in names}
    return [name for name, (kind, place) in others.items() if kind == parts[0] or place == parts[1]]


def _parts(name: str) -> tuple[str, Place] | None:
    """The kind and the place in a name, if it has them.

    >>> _parts("red_dot_240_60"), _parts("red_dot")
    (('red_dot', (240, 60)), None)
    """
    found = _PLACED.fullmatch(name)
    return (found[1], (int(found[2]), int(found[3]))) if found else None


def _texts(value: object) -> Iterator[str]:
    """Every key and every text in some tables."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts(item)
