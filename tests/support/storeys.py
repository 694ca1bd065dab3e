"""Small 3D levels with y up, each usable as geometry to bake and as a navmesh."""

import tomllib
from itertools import count

import gamespace
from gamespace.report.export import formats as export
from tests.support.maps import ROOT, toml

SKYBRIDGE = ROOT / "maps" / "skybridge"
KINDS = ["mesh", "navmesh"]
AGENT = {"radius": 0.3, "height": 1.8, "climb": 0.4}

_numbers = count()


def deck(west, east, y, north, south, east_y=None):
    """A floor of no thickness, or with `east_y` a ramp."""
    far = y if east_y is None else east_y
    return [[(west, y, north), (west, y, south), (east, far, south), (east, far, north)]]


def block(x, y, z):
    corners = [(a, b, c) for a in x for b in y for c in z]
    sides = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
    return [[corners[at] for at in side] for side in sides]


# Two halls of 30 by 10, one 3 above the other. A ramp, 5 long, leads east up to a landing, and a
# walkway along the south side leads back.
LOWER = deck(0, 30, 0, 0, 10)
UPPER = deck(0, 30, 3, 0, 10)
STAIRWELL = deck(30, 34, 0, 0, 4, east_y=3) + deck(34, 38, 3, 0, 10) + deck(30, 34, 3, 6, 10)
HALLS = LOWER + UPPER + STAIRWELL


def area(west, east, y, north, south, surface="wall"):
    """An entry of [[areas]] on the floor at one height."""
    return {"polygon": deck(west, east, y, north, south)[0], "surface": surface}


def at(x, y, z, **fields):
    return {"at": [x, y, z], **fields}


def home(team, x, y, z):
    return at(x, y, z, team=team, tags=["base"])


def write_map(folder, **tables):
    path = folder / f"map{next(_numbers)}.toml"
    path.write_text("".join(f"{key} = {toml(value)}\n" for key, value in tables.items()), "utf-8")
    return path


def write_level(folder, objects):
    lines, first = [], 1
    for name, faces in objects.items():
        lines.append(f"o {name}")
        for face in faces:
            lines += [f"v {x} {y} {z}" for x, y, z in face]
            lines.append("f " + " ".join(str(first + at) for at in range(len(face))))
            first += len(face)
    path = folder / f"level{next(_numbers)}.obj"
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def level(folder, kind, faces, named=None, agent=None, **tables):
    """A map of some faces. Each of the `named` objects is the surface of its name."""
    source = {kind: write_level(folder, {"level": faces, **(named or {})})}
    source["names"] = {name: name for name in named or {}}
    movement = {"walk": AGENT | (agent or {})}
    return gamespace.load(write_map(folder, source=source, movement=movement, **tables))


def skybridge_tables(folder, kind):
    """The arena's map file. As a navmesh it has no objects, so its gates are painted on."""
    tables = tomllib.loads((SKYBRIDGE / "gamespace.toml").read_text("utf-8"))
    tables["source"]["mesh"] = SKYBRIDGE / "level.obj"
    if kind == "navmesh":
        (folder / "navmesh.obj").write_bytes(export.navmesh(gamespace.load(SKYBRIDGE).case, "obj"))
        tables["source"] = {"navmesh": folder / "navmesh.obj"}
        tables["areas"] = [
            area(32 * side, 36 * side, 0, z, z + 1, gate)
            for gate, side in (("blue_gate", -1), ("red_gate", 1))
            for z in (-7, 6)
        ]
        del tables["checks"]["spawn_sight"]
    return tables
