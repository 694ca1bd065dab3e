"""GeoTicTacToe's search, compiled. It gives the values that the general search does."""

from typing import Any, NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Records
from gamespace.games.geogame.clock import SAME_TIME
from gamespace.games.geogame.tictactoe import LINES
from gamespace.jit import helper, kernel

_MASKS = [sum(1 << cell for cell in line) for line in LINES]
_HAS_LINE = np.array([any(marks & line == line for line in _MASKS) for marks in range(512)])
_COUNT = np.array([marks.bit_count() for marks in range(512)])
_TOSS, _ENDED = 2, 3  # a frame's turn, if it is neither X's (0) nor O's (1)
_ANY = 10.0  # beyond every value

# One position on the search's stack.
FRAME = np.dtype(
    [
        ("marks", np.int64, 2),  # for X and O: a bit for each cell
        ("place", np.int64, 2),  # a cell, or 9 for the start
        ("left", np.float64, 2),  # seconds until the player arrives, or has waited
        ("is_moving", np.int64, 2),
        ("turn", np.int64),  # X, O, _TOSS or _ENDED
        ("tried", np.int64),  # how many of the options
        ("low", np.float64),  # alpha
        ("high", np.float64),  # beta
        ("value", np.float64),
    ]
)


class Course(NamedTuple):
    """The walks of X and O, from each cell and from the start to each cell."""

    times: Floats
    nearest: Ints  # the cells in order of those times

    @classmethod
    def of(cls, times: Floats) -> "Course":
        return cls(np.ascontiguousarray(times), np.argsort(times, kind="stable"))


def new_stack() -> Records:
    """A stack that any play fits in. Its first frame is the position to solve: the opening."""
    # Each mark takes one walk, wastes at most one other walk, and may need a toss.
    stack = np.zeros(40, FRAME)
    stack["place"][0] = 9
    return stack


@kernel
def solve_all(
    course: Course, settings: Floats, stack: Records, values: Floats, tied: Bools
) -> None:
    """Fills `values` with the first frame's value for each row of sync time and speed factor.

    `tied` is set where the search met a toss that matters, or a dead heat. Elsewhere the value
    alone gives the winner and the number of marks.
    """
    for at in range(len(settings)):
        values[at], tied[at] = _search(course, settings[at, 0], settings[at, 1], stack)


@helper
def _search(course: Course, sync_time: float, factor: float, stack: Records) -> tuple[float, bool]:
    """Alpha-beta. A frame's value is exact between its low and its high, and else a bound."""
    top, tied = 1, False
    _copy(stack[0], stack[1], -_ANY, _ANY)
    _advance(stack[1], sync_time)
    while True:
        frame, child = stack[top], stack[top + 1]
        if _next_option(course, factor, sync_time, frame, child):
            _advance(child, sync_time)
            top += 1
            continue
        tied |= _HAS_LINE[frame["marks"][0]] and _HAS_LINE[frame["marks"][1]]
        if top == 1:
            return frame["value"], tied
        top -= 1
        parent, value = stack[top], frame["value"]
        if parent["turn"] == _TOSS:
            tied |= parent["tried"] == 2 and parent["value"] != value / 2
            parent["value"] += value / 2
        elif parent["turn"] == 0:
            parent["value"] = max(parent["value"], value)
            parent["low"] = max(parent["low"], value)
        else:
            parent["value"] = min(parent["value"], value)
            parent["high"] = min(parent["high"], value)


@helper
def _next_option(course: Course, factor: float, sync_time: float, frame: Any, child: Any) -> bool:
    """Makes `child` the next position that is worth a look, if there is one."""
    player = frame["turn"]
    if player == _TOSS and frame["tried"] < 2:
        _copy(frame, child, -_ANY, _ANY)
        _arrive(child, frame["tried"], sync_time)
        frame["tried"] += 1
        return True
    if player >= _TOSS or frame["low"] >= frame["high"]:
        return False
    here, taken = frame["place"][player], frame["marks"][0] | frame["marks"][1]
    while frame["tried"] < 9:
        cell = course.nearest[player, here, frame["tried"]]
        frame["tried"] += 1
        if not taken >> cell & 1:
            _copy(frame, child, frame["low"], frame["high"])
            child["place"][player], child["is_moving"][player] = cell, 1
            child["left"][player] = course.times[player, here, cell] * (factor if player else 1.0)
            return True
    return False


@helper
def _advance(frame: Any, sync_time: float) -> None:
    """Lets time pass until a player has a choice, a toss is due or the game ends."""
    marks, left, is_moving = frame["marks"], frame["left"], frame["is_moving"]
    while True:
        depth = _COUNT[marks[0] | marks[1]]
        x_has_line, o_has_line = _HAS_LINE[marks[0]], _HAS_LINE[marks[1]]
        if x_has_line or o_has_line or depth == 9:
            frame["turn"] = _ENDED
            frame["value"] = (int(x_has_line) - int(o_has_line)) * (10 - depth)
            return
        delay = min(left[0], left[1])
        for player in range(2):
            left[player] = left[player] - delay if left[player] - delay > SAME_TIME else 0.0
        x_arrives, o_arrives = is_moving[0] and not left[0], is_moving[1] and not left[1]
        if x_arrives and o_arrives and frame["place"][0] == frame["place"][1]:
            frame["turn"], frame["value"] = _TOSS, 0.0
            return
        if not (x_arrives or o_arrives):
            break
        if x_arrives:
            _arrive(frame, 0, sync_time)
        if o_arrives:
            _arrive(frame, 1, sync_time)
    # Nobody can do better than win with the next mark, or with their third.
    most = 10.0 - depth - max(1, 3 - _COUNT[marks[0]])
    least = -10.0 + depth + max(1, 3 - _COUNT[marks[1]])
    frame["low"], frame["high"] = max(frame["low"], least), min(frame["high"], most)
    frame["turn"] = 1 if left[0] else 0
    frame["value"] = most if left[0] else least
    if frame["low"] >= frame["high"]:
        frame["value"] = most if most <= frame["low"] else least


@helper
def _arrive(frame: Any, player: int, sync_time: float) -> None:
    """Ends a walk. If the cell is free, the player marks it and starts to wait."""
    frame["is_moving"][player] = 0
    if not (frame["marks"][0] | frame["marks"][1]) >> frame["place"][player] & 1:
        frame["marks"][player] |= 1 << frame["place"][player]
        frame["left"][player] = sync_time


@helper
def _copy(frame: Any, child: Any, low: float, high: float) -> None:
    for player in range(2):
        child["marks"][player] = frame["marks"][player]
        child["place"][player] = frame["place"][player]
        child["left"][player] = frame["left"][player]
        child["is_moving"][player] = frame["is_moving"][player]
    child["tried"], child["low"], child["high"] = 0, low, high
