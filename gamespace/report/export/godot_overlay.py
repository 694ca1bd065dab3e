"""Drawings as the Godot addon paints them, in the scene's own coordinates.

Each has a `fill` (a colour for each point of one of the `meshes`), `strokes` (pairs of points) and
`labels`. Points are flat lists of numbers.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from gamespace.arrays import Floats, Ints, as_xy
from gamespace.checks.framework.drawing import Drawing, Line, Ring, Shading
from gamespace.checks.framework.result import Result
from gamespace.checks.measures.terms import spot
from gamespace.model.case import Case
from gamespace.navmesh.mesh import Cut
from gamespace.report import cells, palette
from gamespace.report.layers.layer import WALKS, LineStyle
from gamespace.report.layers.registry import all_layers, drawn
from gamespace.report.links import bundles
from gamespace.report.looks import colours_of
from gamespace.report.raster import greatest
from gamespace.report.shapes import lengths_along, positions_along, vertices
from gamespace.report.symbols import symbol_lines

Shapes = dict[str, Any]

# As shares of the floor's diagonal:
_SHADING_EDGE = 1 / 80  # the longest edge of the shaded floor
_SPOT = 0.02  # the radius of a ring that has none of its own
_ARROWHEAD = 0.008  # the length of an arrowhead

_LABEL_AT = 0.75  # of the way along a line
_CIRCLE_SIDES = 40
_BLENDED = 4  # the patches that give a point of the floor its colour
_SYMBOLS = LineStyle(colour=palette.FAINT)

# Opacities, from 0 to 255.
_HEAT_STOPS = list(zip([palette.HEAT[0], *palette.HEAT], (0, 0x90, 0xC0, 0xD8, 0xE8), strict=True))
_CELL_OPACITIES = (0x38, 0x70, 0x54, 0x8C, 0x20)
_TEAM_OPACITY = 0x80


class Painter:
    """Turns drawings into fills, strokes and labels, and gathers the meshes that fills colour."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.meshes: dict[str, dict[str, list[Any]]] = {}
        self._colours = colours_of(case.map.file)

    def layers(self) -> dict[str, Shapes]:
        """Each layer with its switch, from the bottom up. Cells' borders get a switch too."""
        found: dict[str, Shapes] = {}
        if not self.case.profile.anybody.nodes.found.any():
            return found
        for name, button in self._switches().items():
            layer, drawing, note = drawn(self.case, name)
            about = f"{layer.about}\n{layer.button}: {note}" if note else layer.about
            switch = {"button": button, "about": about, "starts_on": layer.starts_on}
            found[name] = switch | self._drawing(drawing, layer.style)
            if drawing.cells is not None:
                switch |= {"button": "Borders", "about": "Where two cells meet."}
                found["borders"] = switch | self._borders(drawing.cells)
        if symbols := symbol_lines(self.case):
            about = "The objectives and spawns, also those that roles make of plain nodes."
            switch = {"button": "Flags and spawns", "about": about, "starts_on": True}
            found["symbols"] = switch | self._drawing(Drawing(symbols), _SYMBOLS)
        return found

    def _switches(self) -> dict[str, str]:
        """The words on each layer's switch. The layers of a playtest have one for each team."""
        found = {}
        for name, layer in all_layers().items():
            if self.case.map.file.playtest.data or not layer.is_recorded:
                found[name] = layer.button
                teams = self.case.teams if layer.is_recorded and layer.draw_for_team else []
                found |= {f"{name}:{team}": f"{layer.button}: {team}" for team in teams}
        return found

    def cause(self, result: Result, blamed: list[str]) -> Shapes:
        """What a check draws, with a ring round each node that is most responsible."""
        case, drawing = self.case.variant(result.variant), result.drawing
        rings = [
            Ring(spot(case, case.nodes[name]), is_fault=True)
            for name in blamed
            if name in case.nodes
        ]
        return self._drawing(replace(drawing, rings=[*drawing.rings, *rings]))

    def _cells(self, cut: Cut) -> Shapes:
        """Each cell in its team's colour, and no two neighbours equally strong."""
        nodes, colours = self.case.nodes.values(), []
        for node, tint in zip(nodes, cells.tints(cut, len(nodes)), strict=True):
            neutral = palette.RESOURCE if node.is_resource else palette.NEUTRAL_CELL
            opacity = _CELL_OPACITIES[tint % len(_CELL_OPACITIES)]
            colours.append(_rgba(self._colours.get(node.team or "", neutral), opacity))
        shown = cut.mesh.walkable & (cut.labels >= 0)
        corners = np.c_[cut.mesh.triangles[shown].ravel(), cut.labels[shown].repeat(3)]
        points, triangles = np.unique(corners, axis=0, return_inverse=True)
        self._keep("cells", vertices(cut.mesh)[points[:, 0]], triangles)
        fill = {"mesh": "cells", "colours": _packed(np.array(colours)[points[:, 1]])}
        # A 2D marker's gizmo has its name already.
        named = self.case.nodes.values() if self.case.map.dimensions == 3 else ()
        labels = [{"at": node.at, "text": node.name, "colour": palette.FLOOR} for node in named]
        return {"fill": fill, "labels": labels}

    def _borders(self, cut: Cut) -> Shapes:
        ends = cells.borders(cut)[0].reshape(-1, 3)
        stroke = {"ends": self._flat(ends), "colour": palette.FLOOR, "width": 1.5}
        return {"fill": None, "strokes": [stroke] if len(ends) else [], "labels": []}

    def _drawing(self, drawing: Drawing, style: LineStyle = WALKS) -> Shapes:
        strokes: dict[tuple[str, float], list[Floats]] = defaultdict(list)
        labels = []
        for line in [*drawing.lines, *map(self._circle, drawing.rings)]:
            own = self._colours.get(line.team or "", style.colour)
            colour = palette.FAULT if line.is_fault else own
            if len(line.positions) > 1:
                width = style.width + 1 if line.is_fault else style.width
                strokes[colour, width].append(line.positions.repeat(2, axis=0)[1:-1])
            if line.label:
                length = lengths_along(line.positions)[-1:]
                at = self._flat(positions_along(line.positions, _LABEL_AT * length))
                labels.append({"at": at, "text": line.label, "colour": colour})
        for bundle in bundles(self.case, drawing.links):
            segments = np.concatenate([bundle.lines, self._arrowheads(bundle.arrows)])
            colour = self._colours.get(bundle.team or "", bundle.colour)
            strokes[colour, style.width].append(segments.reshape(-1, 3))
        shapes: Shapes = {
            "fill": self._shaded(drawing.shading) if drawing.shading else None,
            "strokes": [
                {"ends": self._flat(np.concatenate(parts)), "colour": colour, "width": thickness}
                for (colour, thickness), parts in strokes.items()
            ],
            "labels": labels,
        }
        if drawing.cells is not None:
            filled = self._cells(drawing.cells)
            shapes |= {"fill": filled["fill"], "labels": labels + filled["labels"]}
        return shapes

    def _arrowheads(self, arrows: Floats) -> Floats:
        """Two barbs at the end of each arrow, as segments."""
        tips, back = arrows[:, 1], arrows[:, 0] - arrows[:, 1]
        size = _ARROWHEAD * self.case.map.diagonal
        back *= size / np.linalg.norm(back, axis=1, keepdims=True).clip(min=size)
        heading = np.angle(back[:, 0] + 1j * back[:, 1])
        aside = size / 2 * np.c_[-np.sin(heading), np.cos(heading), np.zeros(len(back))]
        return np.concatenate([np.stack([tips, tips + back + side], 1) for side in (aside, -aside)])

    def _circle(self, ring: Ring) -> Line:
        radius = ring.radius or _SPOT * self.case.map.diagonal
        rim = radius * np.exp(np.linspace(0, 2j * np.pi, _CIRCLE_SIDES + 1))
        positions = ring.centre + np.c_[as_xy(rim), np.zeros(len(rim))]
        return Line(positions, ring.team, ring.label, ring.is_fault)

    def _shaded(self, shading: Shading) -> dict[str, Any] | None:
        """A shading as a fill. Each point blends its nearest patches, by inverse distance."""
        if not len(shading.amounts):
            return None
        if shading.teams is None:
            known = np.where(np.isfinite(shading.amounts), shading.amounts, 0)
            shares = known / (shading.top or greatest(known) or 1)
            stops = np.array([_rgba(*stop) for stop in _HEAT_STOPS]).T
            steps = np.linspace(0, 1, len(_HEAT_STOPS))
            colours = np.column_stack([np.interp(shares, steps, channel) for channel in stops])
        else:
            own = [self._colours.get(team, palette.FAINT) for team in shading.teams]
            tints = [_rgba(colour, _TEAM_OPACITY) for colour in own]
            nobodys = _rgba(palette.FLOOR, 0)  # last, since its amount is -1
            colours = np.array([*tints, nobodys])[shading.amounts.astype(np.int64)]
        tree = KDTree(shading.patches.places.positions)
        found: Any = tree.query(self._floor, k=range(1, min(_BLENDED, tree.n) + 1))
        distances, nearest = found
        weights = 1 / (distances[..., None] + 0.4 * shading.patches.spacing) ** 4
        blend = (colours[nearest] * weights).sum(axis=1) / weights.sum(axis=1)
        return {"mesh": "floor", "colours": _packed(blend)}

    @cached_property
    def _floor(self) -> Floats:
        """The points of the floor in play, close enough together to carry shading."""
        profile = self.case.profile
        mesh = profile.anybody.mesh
        corners = vertices(mesh)[mesh.triangles[profile.in_play & mesh.walkable]]
        corners = _halved(corners, _SHADING_EDGE * self.case.map.diagonal)
        points, triangles = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)
        self._keep("floor", points, triangles)
        return points

    def _keep(self, name: str, positions: Floats, triangles: Ints) -> None:
        self.meshes[name] = {
            "points": self._flat(positions),
            "triangles": triangles.ravel().tolist(),
        }

    def _flat(self, positions: Floats) -> list[float]:
        """Positions as one list of the scene's coordinates, to about six figures."""
        decimals = 5 - int(np.log10(self.case.map.diagonal))
        numbers: list[float] = (
            self.case.map.level.to_coordinates(positions).round(decimals).ravel().tolist()
        )
        return numbers


def _halved(corners: Floats, longest: float) -> Floats:
    """Triangles, each cut across its longest edge until none is longer than `longest`."""
    done = [corners[:0]]
    while len(corners):
        lengths = np.linalg.norm(np.roll(corners, -1, axis=1) - corners, axis=2)
        is_small = lengths.max(axis=1) <= longest
        done.append(corners[is_small])
        order = (lengths.argmax(axis=1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(corners, order[..., None], axis=1)[~is_small].swapaxes(0, 1)
        middle = (a + b) / 2
        corners = np.concatenate([np.stack([a, middle, c], 1), np.stack([middle, b, c], 1)])
    return np.concatenate(done)


def _rgba(colour: str, opacity: int) -> list[int]:
    """The red, green and blue of a colour such as #0072b2, and an opacity, each from 0 to 255."""
    return [*bytes.fromhex(colour[1:]), opacity]


def _packed(colours: Floats) -> list[int]:
    """Rows of red, green, blue and opacity as numbers 0xRRGGBBAA."""
    return [*(colours.round().astype(np.int64) @ (256 ** np.arange(3, -1, -1))).tolist()]
