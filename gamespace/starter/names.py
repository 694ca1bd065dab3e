"""Names places by where they lie in the picture: north_west_room, upper_centre_junction_2."""

from collections import Counter
from itertools import chain, count
from typing import NamedTuple

from gamespace.arrays import Floats
from gamespace.model.case import Case
from gamespace.starter.floor import in_play, over_and_under
from gamespace.starter.places import Spot

# By whether a place lies over another storey, and whether it lies under one.
_STOREYS = {(True, False): "upper", (False, True): "lower", (True, True): "middle"}


class _Label(NamedTuple):
    """A name without its number, and the offsets from the middle that order the numbers.

    Offsets are shares of the floor's size.
    """

    stem: str
    outwards: float
    south: float
    east: float


def named(case: Case, spots: list[Spot]) -> dict[str, Floats]:
    """Each spot's position by its name. Numbers run outwards, so that counterparts share theirs."""
    level, mesh = case.map.level, case.profile.anybody.mesh.only(in_play(case))
    corners = mesh.points[mesh.triangles[mesh.walkable]]
    low = complex(corners.real.min(), corners.imag.min())
    size = complex(corners.real.max(), corners.imag.max()) - low

    def label(spot: Spot) -> _Label:
        offset = complex(*spot.position[:2]) - low - size / 2
        east = round(offset.real / size.real, 4) * (-1 if level.x_points_left else 1)
        south = round(offset.imag / size.imag, 4) * (1 if level.y_points_down else -1)
        bearing = _third(south, "north", "south") + _third(east, "west", "east")
        over, under = over_and_under(mesh, spot.position[None], case.profile.storey_height)
        storey = _STOREYS.get((bool(over[0]), bool(under[0])))
        stem = "_".join(filter(None, [storey, *(bearing or ["centre"]), spot.kind]))
        return _Label(stem, round(abs(offset) / abs(size), 4), south, east)

    labelled = sorted(((label(spot), spot) for spot in spots), key=lambda pair: pair[0])
    totals = Counter(one.stem for one, _ in labelled)
    names: dict[str, Floats] = {}
    for one, spot in labelled:
        plain = [one.stem] if totals[one.stem] == 1 else []
        options = chain(plain, (f"{one.stem}_{number}" for number in count(1)))
        names[next(n for n in options if n not in names and n not in case.nodes)] = spot.position
    return names


def _third(offset: float, before: str, after: str) -> list[str]:
    """The word for the third of the floor that an offset is in. The middle third has none."""
    if abs(offset) <= 1 / 6:
        return []
    return [before if offset < 0 else after]
