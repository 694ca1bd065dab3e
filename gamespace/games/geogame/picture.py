"""The chart of a sweep, and a best play on its board."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from gamespace.arrays import Floats
from gamespace.games.geogame.play import DRAW
from gamespace.games.geogame.sweep import Setting, Sweep
from gamespace.games.geogame.text import headline
from gamespace.games.layout import layout, turned_to
from gamespace.games.panels import Column, Panel, Sketch, side_by_side
from gamespace.report import palette
from gamespace.report.looks import colours_of
from gamespace.report.picture.figure import rendered

_FILLS = {
    "race": "#f5bd8c",
    "challenging": "#6cc4a8",
    "board game": "#d9dce3",
    "toss-up": "#cdbfe8",
    "upset": "#f0a3b4",
}
_MOST_FIGURES = 45, 30  # sync times and speed factors, for each square to show its depth


def chart(sweep: Sweep, kind: str) -> bytes:
    """The depth of the game, for sync time against speed factor."""
    return rendered(lambda: _chart(sweep), kind)


def play_picture(sweep: Sweep, setting: Setting, kind: str) -> bytes:
    """The walks and marks of a setting's best play, on its board."""
    board, play = sweep.board, sweep.play(setting.sync_time, setting.speed_factor)
    colours = _colours(sweep)

    def draw(panel: Panel) -> None:
        marked = [walk for walk in play.walks if walk.change]
        in_line = {cell for line in sweep.game.lines(play.end).values() for cell in line}
        for walk in play.walks:
            team = board.team_of(sweep.starts[sweep.game.players.index(walk.player)])
            # Where both walk the same way, X's wider line shows from under O's.
            style = {"lw": 2.8 if walk.player == "X" else 1.6, "ls": "-" if walk.change else ":"}
            panel.walk(walk.start, walk.goal, team, colours[walk.player], **style)
        for number, walk in enumerate(marked, 1):
            label = f"{number}. {walk.goal}, {board.spell(round(walk.arrives, 1) or walk.arrives)}"
            rank = -1 if walk.goal in in_line else 0  # below 0, a label is bold
            panel.mark(walk.goal, walk.player, colours[walk.player], label, rank=rank)
        for cell in sweep.game.cells:
            if not play.end.at(cell):
                panel.mark(cell, "", palette.FAINT, cell, rank=2)
        for start in dict.fromkeys(sweep.starts):
            who = [p for p, at in zip(sweep.game.players, sweep.starts, strict=True) if at == start]
            label = f"{who[0]} starts" if len(who) == 1 else "both start"
            panel.mark(start, "", colours[who[0]] if len(who) == 1 else palette.INK, label, rank=1)

    title = headline(sweep, setting)
    foot = "Marks are numbered in order. A winning line is in bold."
    if any(not walk.change for walk in play.walks):
        foot += " A dotted walk ends at a taken cell."
    if play.has_toss:
        foot += " A toss went this way, and could go the other."
    column = Column(board, title, draw, {} if board.case else _sketch(sweep))
    heading = board.name + ("" if board.case else ", laid out from its times")
    return rendered(lambda: side_by_side(heading, [column], [foot], size=7), kind)


def _colours(sweep: Sweep) -> dict[str, str]:
    """Each player has their team's colour, as the gates do."""
    case, (x, o) = sweep.board.case, map(sweep.board.team_of, sweep.starts)
    teams = colours_of(case.map.file) if case else {}
    if x in teams and o in teams and x != o:
        return {"X": teams[x], "O": teams[o]}
    return palette.team_colours(sweep.game.players)


def _sketch(sweep: Sweep) -> Sketch:
    """A table's cells and starts, turned so that the cells lie most like a grid of 3 by 3."""
    places = list(dict.fromkeys([*sweep.game.cells, *sweep.starts]))
    indices = sweep.board.indices(places, "cells")
    points = layout(sweep.board.times()[np.ix_(indices, indices)])
    grid = np.array([(cell % 3, -(cell // 3)) for cell in range(9)], np.float64)
    return dict(zip(places, turned_to(points, range(9), grid), strict=True))


def _chart(sweep: Sweep) -> Figure:
    figure = Figure((9, 5.6), dpi=120, facecolor="white", layout="constrained")
    axes = figure.add_subplot()
    shape = len(sweep.sync_times), len(sweep.speed_factors)
    x, y = _edges(sweep.sync_times), _edges(sweep.speed_factors)
    fills = np.array([_fill(setting) for setting in sweep.settings]).reshape(*shape, 3)
    has_figures = shape[0] <= _MOST_FIGURES[0] and shape[1] <= _MOST_FIGURES[1]
    look: dict[str, Any] = {"ec": "white", "lw": 0.4} if has_figures else {"rasterized": True}
    axes.pcolormesh(x, y, fills.transpose(1, 0, 2), **look)
    for one in sweep.settings if has_figures else ():
        words = f"O{one.depth}" if one.winner == "O" else str(one.depth)
        axes.text(one.sync_time, one.speed_factor, words, size=7, ha="center", va="center")
    for at, time in enumerate(sweep.sync_times):
        if sweep.shares[time] == 1:
            top = axes.get_xaxis_transform()
            axes.fill_between(
                x[at : at + 2], 1.008, 1.03, color=palette.STATUS["pass"], transform=top,
                clip_on=False,
            )  # fmt: skip
    axes.set(xlim=(x[0], x[-1]), ylim=(y[0], y[-1]))
    axes.set_xlabel("Sync time (s)" if sweep.board.unit else "Sync time")
    axes.set_ylabel("Speed factor: O's walking time over X's")
    for axis, values in ((axes.xaxis, sweep.sync_times), (axes.yaxis, sweep.speed_factors)):
        axis.set_ticks(values[:: 1 + len(values) // 21])
    axes.spines[:].set_visible(False)
    figure.suptitle(sweep.board.name[:70], x=0.01, ha="left", size=13, weight="bold")
    axes.set_title(sweep.verdict, loc="left", size=10.5, pad=16)
    key = _key(sweep, has_figures)
    figure.legend(handles=key, loc="outside lower left", ncols=7, frameon=False, fontsize=8.5)
    return figure


def _key(sweep: Sweep, has_figures: bool) -> list[Patch]:
    """The chart's legend: the kinds of game that occur, and how to read a square."""
    kinds = {setting.kind for setting in sweep.settings}
    key = [Patch(fc=fill, label=name) for name, fill in _FILLS.items() if name in kinds]
    if sweep.recommended:
        key.append(Patch(fc=palette.STATUS["pass"], label="recommended"))
    note = "Figures are the marks in the best play" if has_figures else "Darker is more marks"
    if has_figures and any(setting.winner == "O" for setting in sweep.settings):
        note += "; O is a win for O"
    return [*key, Patch(fc="none", label=note)]


def _fill(setting: Setting) -> Floats:
    """The colour of a setting's square. Within its kind, a longer game is darker."""
    usual_depth = 5 if setting.kind == "race" else 7
    extra_marks = 0 if setting.winner == DRAW else setting.depth - usual_depth
    return np.asarray(np.array(to_rgb(_FILLS[setting.kind])) ** (1.4**extra_marks))


def _edges(middles: list[float]) -> Floats:
    """The borders of the squares along one axis, halfway between their values."""
    if len(middles) == 1:
        return np.array([middles[0] - 0.01, middles[0] + 0.01])
    inner = np.convolve(middles, [0.5, 0.5], "valid")
    return np.array([2 * middles[0] - inner[0], *inner, 2 * middles[-1] - inner[-1]])
