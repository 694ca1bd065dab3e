"""Names places by where they lie in the picture: north_west_room, upper_centre_junction_2."""

from collections import Counter

from gamespace.arrays import Floats
from gamespace.model.case import Case
from gamespace.starter.floor import in_play, over_and_under
from gamespace.starter.places import Spot


def named(case: Case, spots: list[Spot]) -> dict[str, Floats]:
    """Each spot's position by its name. Numbers run outwards, so that counterparts share theirs."""
    mesh = case.profile.anybody.mesh.only(in_play(case))
    corners = mesh.points[mesh.triangles[mesh.walkable]]
    low = complex(corners.real.min(), corners.imag.min())
    size = complex(corners.real.max(), corners.imag.max()) - low
    entries = []
    for spot in spots:
        point = complex(*spot.position[:2])
        offset = point - low - size / 2
        east = round(offset.real / size.real, 4)
        south = round(offset.imag / size.imag, 4) * (1 if case.map.level.y_points_down else -1)
        words = [_third(south, "north", "south"), _third(east, "west", "east")]
        (is_over,), (is_under,) = over_and_under(
            mesh, spot.position[None], case.profile.storey_height
        )
        storey = ["", "upper_", "lower_", "middle_"][int(is_over) + 2 * int(is_under)]
        stem = f"{storey}{'_'.join(filter(None, words)) or 'centre'}_{spot.kind}"
        entries.append((stem, round(abs(offset) / abs(size), 4), south, east, spot))
    totals, names = Counter(entry[0] for entry in entries), {}
    for stem, *_, spot in sorted(entries, key=lambda entry: entry[:4]):
        options = [stem] * (totals[stem] == 1)
        options += [f"{stem}_{count + 1}" for count in range(len(spots) + len(case.nodes))]
        names[next(n for n in options if n not in names and n not in case.nodes)] = spot.position
    return names


def _third(offset: float, before: str, after: str) -> str:
    return before if offset < -1 / 6 else after if offset > 1 / 6 else ""
