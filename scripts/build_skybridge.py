"""Build maps/skybridge/level.obj: `python scripts/build_skybridge.py`.

Lengths are in metres, with y up. Blue's half is built, and red's is the same after a half turn.
"""

from collections.abc import Iterator
from pathlib import Path

from gamespace.report import files

LEVEL = Path(__file__).resolve().parent.parent / "maps" / "skybridge" / "level.obj"

Span = tuple[float, float]
Block = list[tuple[float, float, float]]

UPPER, SLAB, RAIL, WALL, STEPS = 4.0, 0.4, 1.0, 7.0, 16

# A block's corners are numbered by three bits: east, top, south.
FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def block(x: Span, y: Span, z: Span, west_top: float | None = None) -> Block:
    """A box, or with `west_top` a wedge."""
    tops = (y[1] if west_top is None else west_top, y[1])
    return [(x[east], up, south) for east in (0, 1) for up in (y[0], tops[east]) for south in z]


def half() -> Iterator[tuple[str, Block]]:
    yield "ground", block((-36, 0), (-1, 0), (-19, 19))
    yield "outer_wall", block((-37, -36), (0, WALL), (-20, 20))
    yield "outer_wall", block((-36, 36), (0, WALL), (-20, -19))

    # The spawn room opens to the sides, so that nobody on the road or the bridge can look in.
    yield "spawn_wall", block((-28, -27), (0, WALL), (-7, 7))
    for z in ((-7, -6), (6, 7)):
        yield "spawn_wall", block((-32, -28), (0, WALL), z)
        yield "{team}_gate", block((-36, -32), (0, 3), z)
    for z in ((-19, -13), (13, 19)):
        yield "corner_house", block((-36, -30), (0, WALL), z)

    # The north gallery has a ramp on blue's side, stairs on red's and an arcade under it.
    yield "gallery", block((-12, 12), (UPPER - SLAB, UPPER), (-19, -12))
    yield "ramp", block((-23, -12), (-1, UPPER), (-19, -15), west_top=0)
    for step in range(STEPS):
        east = 12 + 10 * (1 - step / STEPS)
        rise = UPPER * (step + 1) / STEPS
        yield "stairs", block((east - 10 / STEPS, east), (0, rise), (-19, -15))
    for x in (-12, -4, 3, 11):
        yield "column", block((x, x + 1), (0, UPPER - SLAB), (-13, -12))
    # The gap in the railing, from x = -10 to -8, is the drop.
    for x in ((-12, -10), (-8, -2.5), (2.5, 12)):
        yield "railing", block(x, (UPPER, UPPER + RAIL), (-12.25, -12))

    yield "bridge", block((-2.5, 2.5), (UPPER - SLAB, UPPER), (-12, 0))
    yield "railing", block((-2.5, -2.25), (UPPER, UPPER + RAIL), (-12, 12))

    # Two houses part the road from the yards.
    yield "house", block((-19, -7), (0, WALL), (-8, -4))
    yield "house", block((-16, -7), (0, WALL), (4, 8))
    yield "crate", block((-23, -21), (0, 1.2), (8, 10))


def obj() -> str:
    lines, first = [f"# {files.MARK}: scripts/build_skybridge.py"], 1
    for team, turn in (("blue", 1), ("red", -1)):
        for name, corners in half():
            lines.append(f"o {name.format(team=team)}")
            lines += [f"v {turn * x:g} {y:g} {turn * z:g}" for x, y, z in corners]
            lines += ["f " + " ".join(str(first + at) for at in face) for face in FACES]
            first += len(corners)
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    files.write(LEVEL, obj().encode())
