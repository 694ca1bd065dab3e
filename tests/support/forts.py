"""Two rooms at the ends of a field, 200 by 60, with a base in each. The bases are 180 apart."""

from tests.support.maps import base, rooms

BASES = {"b": base("blue", 10, 30), "r": base("red", 190, 30)}
NARROW, WIDE = [(27, 33)], [(24, 36)]  # one door in the middle, 6 or 12 wide


def forts(maps, blue, red, *, depth=40, thick=2, walls=(), nodes=None, **tables):
    """Doors are (top, bottom), in a wall that is `depth` from the map's end."""
    field = depth + thick
    floor = rooms(
        (200, 60),
        (0, 0, depth, 60),
        (field, 0, 200 - field, 60),
        (200 - depth, 0, 200, 60),
        *((depth, top, field, bottom) for top, bottom in blue),
        *((200 - field, top, 200 - depth, bottom) for top, bottom in red),
    )
    return maps.load(floor & ~rooms((200, 60), *walls), nodes=BASES | (nodes or {}), **tables)
