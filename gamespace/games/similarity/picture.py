"""Two boards side by side, with the same number on the places that stand for each other."""

from functools import partial

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.measures.terms import spot
from gamespace.games.layout import layout, turned_to
from gamespace.games.panels import Column, Panel, side_by_side
from gamespace.games.similarity.matching import Match, Side
from gamespace.report import palette
from gamespace.report.picture.figure import rendered

_COLOURS = ("#0072b2", "#d6452b", "#00795a", "#5b3fa8", "#a86a00", "#b5619a", "#444444")
_MOST_NAMED = 40  # places; with more, only the matched ones are named


def match_picture(found: Match, kind: str) -> bytes:
    sides, chosen = (found.a, found.b), (list(found.mapping), list(found.mapping.values()))
    points = [_points(side) for side in sides]
    matched = [
        [side.places.index(p) for p in some] for side, some in zip(sides, chosen, strict=True)
    ]
    # A sketch has no north, so it is turned to lie like the other board.
    loose = 0 if found.b.board.case else 1
    points[loose] = turned_to(points[loose], matched[loose], points[1 - loose][matched[1 - loose]])
    columns = [
        Column(
            side.board,
            side.board.name + ("" if side.board.case else ", laid out from its times"),
            partial(_draw, side, some),
            {} if side.board.case else dict(zip(side.places, xy, strict=True)),
        )
        for side, some, xy in zip(sides, chosen, points, strict=True)
    ]
    heading, worst = found.verdict, found.nodes[0]
    foot = "Places with the same number stand for each other."
    if len(found.b.places) > len(found.mapping):
        foot += " Grey ones are left out."
    if found.gap > 1e-9:
        foot += f" The worst fit is {found.mapping[worst]} for {worst}."
    if not found.is_proven:
        foot += " The mapping is not proven best."
    return rendered(lambda: side_by_side(heading, columns, [foot]), kind)


def _points(side: Side) -> Floats:
    """Where the places are on paper, with y up."""
    if (case := side.board.case) is None:
        return layout(side.times)
    xy = np.array([spot(case, case.nodes[place])[:2] for place in side.places])
    return np.asarray(xy * (1, -1 if case.map.level.y_points_down else 1))


def _draw(side: Side, chosen: list[str], panel: Panel) -> None:
    for at, place in enumerate(chosen):
        panel.mark(place, str(at + 1), _COLOURS[at % len(_COLOURS)], place)
    for place in side.places:
        if place not in chosen:
            label = place if len(side.places) <= _MOST_NAMED else ""
            panel.mark(place, "", palette.FAINT, label, rank=2)
