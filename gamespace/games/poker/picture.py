"""A CityPoker match, drawn on its map or on a sketch of its table: a panel for each side."""

from functools import partial
from itertools import pairwise

import numpy as np

from gamespace.checks.framework.drawing import Line
from gamespace.checks.measures.terms import spot
from gamespace.games.board import Board
from gamespace.games.layout import layout
from gamespace.games.panels import Column, Panel, side_by_side
from gamespace.games.poker.hands import described
from gamespace.games.poker.match import PokerMatch
from gamespace.games.poker.players import Event
from gamespace.games.poker.text import clock
from gamespace.report import palette
from gamespace.report.picture.canvas import Canvas
from gamespace.report.picture.figure import compose, rendered


def match_picture(board: Board, match: PokerMatch, kind: str) -> bytes:
    """Each side's way and swaps, as a PNG or SVG file."""
    heading = f"{board.name}: {match.winner} wins" if match.winner else f"{board.name}: a draw"
    if board.case:
        panels = [(board.case, partial(_side, match, side)) for side in match.hands]
        return compose(heading, panels, [], kind, panel_inches=5.5)
    places = list(dict.fromkeys([*match.caches, *match.starts.values()]))
    indices = board.indices(places, "caches")
    sketch = dict(zip(places, layout(board.times())[indices], strict=True))
    columns = [
        Column(board, _title(match, side), partial(_sketched_side, match, side), sketch)
        for side in match.hands
    ]
    foot = "The places are laid out from their times. Arrows give the order of the swaps."
    return rendered(lambda: side_by_side(heading, columns, [foot]), kind)


def _sketched_side(match: PokerMatch, side: str, panel: Panel) -> None:
    colour, start = palette.team_colours(list(match.hands))[side], match.starts[side]
    swaps = {event.place: event for event in match.swaps if event.side == side}
    for leg in pairwise([start, *swaps]):
        panel.walk(*leg, None, colour, lw=2)
    for number, (place, event) in enumerate(swaps.items(), 1):
        panel.mark(place, str(number), colour, _label(event), rank=-1)
    for place in (place for place in match.caches if place not in swaps):
        panel.mark(place, "", palette.FAINT, place, rank=2)
    panel.mark(start, "", colour, f"{side} starts", rank=1)


def _side(match: PokerMatch, side: str, canvas: Canvas) -> str:
    case = canvas.case
    team = case.nodes[match.starts[side]].team
    if trail := match.trails[side]:
        canvas.lines([Line(case.map.level.to_positions(np.array(trail)), team)])
    canvas.nodes(names=False)
    swaps = {event.place: event for event in match.swaps if event.side == side}
    for place in match.caches:
        at = spot(case, case.nodes[place])
        if not canvas.is_here(at)[0]:
            continue
        canvas.axes.plot(*at[:2], "o", ms=9, mfc=palette.RESOURCE, mec=palette.INK, zorder=6)
        canvas.labels.marks.append(at)
        if event := swaps.get(place):
            canvas.labels.add(
                at, _label(event), canvas.colours.get(team or "", palette.INK), rank=-1
            )
        else:
            canvas.labels.add(at, place, rank=0)
    return _title(match, side)


def _label(swap: Event) -> str:
    return f"{swap.place}, {clock(swap.time)}\n{swap.give} for {swap.take}"


def _title(match: PokerMatch, side: str) -> str:
    return f"{side} ends with {described(match.hands[side])}"
