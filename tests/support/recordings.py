"""A small yard, and recordings of players who move on it at exactly their speed."""

import csv

import numpy as np

from tests.support.maps import MapMaker, base, node, rooms

SPEED = 10
HEADER = ["match", "round", "time", "player", "team", "x", "y", "event", "winner"]

# A wall from x = 48 to 52 leaves a way round it below y = 40.
ROUND = [(8, 10), (48, 40), (52, 40), (84, 16)]  # 50 + 4 + 40 long
THROUGH = [(8, 10), (84, 10), (84, 16)]  # 76 + 6 long


def yard(folder, **tables):
    floor = rooms((100, 60), (0, 0, 48, 50), (52, 0, 100, 60), (0, 40, 100, 50))
    nodes = {
        "home": base("blue", 8, 10),
        "away": base("red", 95, 55),
        "gold": node(84, 16, value=1),
    }
    tables = {"nodes": nodes, "movement": {"run": {"speed": SPEED}}} | tables
    return MapMaker(folder).load(floor, **tables)


def walk(corners, *, match=1, turn=1, player="Ada", team="blue", start=0, step=0.5, speed=SPEED):
    """Rows of a player who runs along some corners, and stands at the last for one step."""
    corners = np.array(corners, dtype=float)
    moments = np.append(0, np.cumsum(np.hypot(*np.diff(corners, axis=0).T))) / speed
    times = np.arange(0, moments[-1] + step, step)
    x, y = (np.interp(times, moments, axis).round(2).tolist() for axis in corners.T)
    rows = zip((times + start).round(3).tolist(), x, y, strict=True)
    return [[match, turn, time, player, team, *at, "", ""] for time, *at in rows]


def rounds_of(corners, count=4, **options):
    return [row for turn in range(1, count + 1) for row in walk(corners, turn=turn, **options)]


def write(path, rows, header=HEADER, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows([header, *rows])
    return path
