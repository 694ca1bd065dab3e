"""A CityPoker match, drawn on its map: a panel for each side."""

from functools import partial

import numpy as np

from gamespace.games.poker.hands import described
from gamespace.games.poker.match import PokerMatch
from gamespace.model.space import Space
from gamespace.principles.layer import Line
from gamespace.principles.terms import spot
from gamespace.report import palette
from gamespace.report.canvas import Canvas
from gamespace.report.games.poker import clock
from gamespace.report.picture import compose


def match_picture(space: Space, match: PokerMatch, kind: str) -> bytes:
    heading = f"{space.name}: {f'{match.winner} wins' if match.winner else 'a draw'}"
    panels = [(space, partial(_side, match, side)) for side in match.hands]
    return compose(heading, panels, [], kind, panel_inches=5.5)


def _side(match: PokerMatch, side: str, canvas: Canvas) -> str:
    space = canvas.space
    team = space.nodes[match.starts[side]].team
    if trail := match.trails[side]:
        canvas.lines([Line(space.ground.level.to_rows(np.array(trail)), team)])
    canvas.nodes(names=False)
    swaps = {event.place: event for event in match.swaps if event.side == side}
    for place in match.caches:
        at = spot(space, space.nodes[place])
        if not canvas.is_here(at)[0]:
            continue
        canvas.axes.plot(*at[:2], "o", ms=9, mfc=palette.RESOURCE, mec=palette.INK, zorder=6)
        canvas.labels.marks.append(at)
        if event := swaps.get(place):
            words = f"{place}, {clock(event.time)}\n{event.give} for {event.take}"
            canvas.labels.add(at, words, canvas.colours.get(team or "", palette.INK), rank=-1)
        else:
            canvas.labels.add(at, place, rank=0)
    return f"{side} ends with {described(match.hands[side])}"
