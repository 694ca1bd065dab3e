"""The layers that a reader can lay over the map, and a check's cause, as plain data."""

import numpy as np
import shapely

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.result import Result
from gamespace.model.case import Case
from gamespace.report import cells
from gamespace.report.layers import shown
from gamespace.report.shapes import middles
from gamespace.report.web.encoder import Data, Sheet
from gamespace.report.web.shading import bands, owners


def layer(case: Case, name: str) -> Data:
    """One of `shown.layer_names`. If the map lacks what it needs, it holds only a note."""
    sheet = Sheet(case)
    if name == shown.CELLS:
        return _cells(sheet) if case.nodes else {"note": "needs a node"}
    found = shown.shown(case, name)
    if found.note:
        return {"note": found.note}
    if found.kind == "sight line":
        return {"lines": [sheet.ray(line) for line in found.drawing.lines], "kind": found.kind}
    return _drawn(sheet, found.drawing, found.top) | {"kind": found.kind}


def cause(case: Case, result: Result) -> Data:
    sheet = Sheet(case)
    found = _drawn(sheet, result.drawing)
    if territory := shown.territory(case, result):
        found["territories"] = owners(sheet, territory)
    return found | {"stressed": shown.stressed(result)}


def _drawn(sheet: Sheet, layer: Drawing, top: float | None = None) -> Data:
    found: Data = {
        "lines": [sheet.line(line) for line in layer.lines],
        "rings": [sheet.ring(ring) for ring in layer.rings],
    }
    if (shading := layer.shading) is None:
        return found
    if shading.teams is None:
        return found | bands(sheet, shading, top)
    return found | {"owners": owners(sheet, shading), "title": shading.title}


def _cells(sheet: Sheet) -> Data:
    nodes, cut = sheet.case.nodes.values(), sheet.case.profile.cells.cut
    on = sheet.storeys.of(middles(cut.mesh))
    parts = [
        {"storey": storey, "team": node.team, "tint": tint}
        | {"loops": sheet.loops(cut.mesh, (cut.labels == node.index) & (on == storey))}
        for node, tint in zip(nodes, cells.tints(cut, len(nodes)), strict=True)
        for storey in np.unique(on[cut.labels == node.index]).tolist()
    ]
    (ends, triangles), borders = cells.borders(cut), []
    for storey in np.unique(on[triangles]).tolist():
        edges = shapely.MultiLineString(list(ends[on[triangles] == storey, :, :2]))
        lines = map(shapely.get_coordinates, shapely.get_parts(shapely.line_merge(edges)))
        borders.append({"storey": storey, "paths": sheet.paths(lines)})
    return {"cells": parts, "borders": borders}
