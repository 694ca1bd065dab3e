"""What the Godot addon shows: verdicts, and drawings in the scene's own coordinates.

A drawing has a `fill` (a colour for each point of one of the `meshes`), `strokes` (pairs of
points) and `labels`. Points are flat lists of numbers. The addon only paints them.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from operator import add
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from gamespace.arrays import Floats, Ints, as_xy
from gamespace.checks.framework.causes import Cause
from gamespace.checks.framework.drawing import Drawing, Line, Ring, Shading
from gamespace.checks.framework.result import Result
from gamespace.checks.measures.terms import spot
from gamespace.errors import MapError
from gamespace.model.case import Case
from gamespace.navmesh.mesh import Cut
from gamespace.report import cells, palette
from gamespace.report.files import MARK
from gamespace.report.layers.layer import WALKS, LineStyle
from gamespace.report.layers.registry import all_layers, drawn
from gamespace.report.links import bundles
from gamespace.report.looks import colours_of, size_of, stressed
from gamespace.report.outcome import Outcome
from gamespace.report.raster import greatest
from gamespace.report.shapes import lengths_along, positions_along, vertices
from gamespace.report.symbols import symbol_lines
from gamespace.report.text.causes import team_ranking, what_it_fails

FORMAT = 1

Shapes = dict[str, Any]

# As shares of the floor's diagonal: the longest edge of the shaded floor, and a marked spot.
_SHADING_EDGE, _SPOT = 1 / 80, 0.02
_ARROWHEAD = 0.008  # its length, likewise
_HEAT = [palette.HEAT[0] + "00", *map(add, palette.HEAT, ["90", "c0", "d8", "e8"])]  # with opacity
_SYMBOLS = LineStyle(colour=palette.FAINT)
_CELL_OPACITIES = (0x38, 0x70, 0x54, 0x8C, 0x20)


def analysis_json(outcome: Outcome, case: Case | None) -> bytes:
    """The dock's document. A map that loads has its layers, even if no check can run on it."""
    document: dict[str, Any] = {
        "format": FORMAT,
        "generator": MARK,
        "name": outcome.name,
        "passed": outcome.passed,
        "verdict": f"{outcome.name} {outcome.verdict}",
        "tally": outcome.tally,
        "notes": outcome.notes,
        "errors": _problems(outcome.error),
        "causes": [],
        "checks": [],
    }
    if case is not None:
        painter = _Painter(case)
        has_cases = len({result.case for result in outcome.results}) > 1
        document |= {
            "dimensions": case.map.dimensions,
            "diagonal": case.map.diagonal,
            "causes": [_cause(cause, outcome, painter) for cause in outcome.causes],
            "checks": [_check(result, painter, has_cases) for result in outcome.results],
            "layers": painter.layers(),
            "meshes": painter.meshes,
        }
    return json.dumps(document, separators=(",", ":"), allow_nan=False).encode() + b"\n"


def _problems(error: MapError | None) -> list[str]:
    return str(error).splitlines() if error else []


def _cause(cause: Cause, outcome: Outcome, painter: "_Painter") -> dict[str, Any]:
    """A row like a check's. With many teams, its table ranks them."""
    return _check(cause.result, painter, has_cases=False, blamed=cause.nodes) | {
        "title": size_of(cause),
        "message": cause.message,
        "fails": what_it_fails(cause, outcome.results),
        "advice": cause.advice,
        "table": team_ranking(cause, outcome.results) or cause.result.table,
    }


def _check(
    result: Result, painter: "_Painter", has_cases: bool, blamed: list[str] | None = None
) -> dict[str, Any]:
    nodes = result.nodes if blamed is None else blamed
    origins = painter.case.map.document.object_paths
    advice = result.advice if result.status == "fail" else ""
    return {
        "id": result.id,
        "title": f"{result.id} ({result.case})" if has_cases else result.id,
        "status": result.status,
        "message": result.message,
        "advice": f"Accepted: {result.reason}" if result.reason else advice,
        "table": result.table,
        "nodes": nodes,
        "paths": [origins[name] for name in nodes if name in origins],
        "cause": painter.cause(result, stressed(result) if blamed is None else blamed),
    }


class _Painter:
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
            colours.append([*_channels(self._colours.get(node.team or "", neutral)), opacity])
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
        return {"fill": None, "strokes": [stroke] * bool(len(ends)), "labels": []}

    def _drawing(self, drawing: Drawing, style: LineStyle = WALKS) -> Shapes:
        strokes: dict[tuple[str, float], list[Floats]] = defaultdict(list)
        labels = []
        for line in [*drawing.lines, *map(self._circle, drawing.rings)]:
            own = self._colours.get(line.team or "", style.colour)
            colour = palette.FAULT if line.is_fault else own
            if len(line.positions) > 1:
                strokes[colour, style.width + line.is_fault].append(
                    line.positions.repeat(2, axis=0)[1:-1]
                )
            if line.label:
                at = self._flat(
                    positions_along(line.positions, 0.75 * lengths_along(line.positions)[-1:])
                )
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
        rim = (ring.radius or _SPOT * self.case.map.diagonal) * np.exp(
            np.linspace(0, 2j * np.pi, 41)
        )
        positions = ring.centre + np.c_[as_xy(rim), np.zeros(len(rim))]
        return Line(positions, ring.team, ring.label, ring.is_fault)

    def _shaded(self, shading: Shading) -> dict[str, Any] | None:
        """Each point of the floor blends the colours of its nearest patches."""
        if not len(shading.amounts):
            return None
        if shading.teams is None:
            known = np.where(np.isfinite(shading.amounts), shading.amounts, 0)
            shares = known / (shading.top or greatest(known) or 1)
            stops = np.array([_channels(colour) for colour in _HEAT]).T
            steps = np.linspace(0, 1, len(_HEAT))
            colours = np.column_stack([np.interp(shares, steps, channel) for channel in stops])
        else:
            own = [self._colours.get(team, palette.FAINT) + "80" for team in shading.teams]
            tints = np.array([_channels(colour) for colour in [*own, palette.FLOOR + "00"]])
            colours = tints[shading.amounts.astype(np.int64)]
        tree = KDTree(shading.patches.places.positions)
        found: Any = tree.query(self._floor, k=range(1, min(4, tree.n) + 1))
        pull = 1 / (found[0][..., None] + 0.4 * shading.patches.spacing) ** 4
        blend = (colours[found[1]] * pull).sum(axis=1) / pull.sum(axis=1)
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


def _channels(colour: str) -> Iterable[int]:
    return list(bytes.fromhex(colour[1:]))


def _packed(colours: Floats) -> list[int]:
    """Rows of red, green, blue and opacity as numbers 0xRRGGBBAA."""
    return [*(colours.round().astype(np.int64) @ (256 ** np.arange(3, -1, -1))).tolist()]
