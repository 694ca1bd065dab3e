"""The layers that a reader can lay over the map, and a check's cause, as plain data."""

import numpy as np
import shapely

from gamespace.model.space import Space
from gamespace.principles.layer import Layer
from gamespace.principles.result import Result
from gamespace.report import cells, shown
from gamespace.report.page.shading import bands, owners
from gamespace.report.page.sheet import Data, Sheet
from gamespace.report.shapes import middles


def layer(space: Space, name: str) -> Data:
    """One of `shown.layer_names`. If the map lacks what it needs, it holds only a note."""
    sheet = Sheet(space)
    if name == shown.CELLS:
        return _cells(sheet) if space.nodes else {"note": "needs a node"}
    found = shown.shown(space, name)
    if found.note:
        return {"note": found.note}
    if found.kind == "sight line":
        return {"lines": [sheet.ray(line) for line in found.layer.lines], "kind": found.kind}
    return _drawn(sheet, found.layer, found.top) | {"kind": found.kind}


def cause(space: Space, result: Result) -> Data:
    sheet = Sheet(space)
    found = _drawn(sheet, result.layer)
    if territory := shown.territory(space, result):
        found["territories"] = owners(sheet, territory)
    return found | {"stressed": shown.stressed(result)}


def _drawn(sheet: Sheet, layer: Layer, top: float | None = None) -> Data:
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
    nodes, cut = sheet.space.nodes.values(), sheet.space.profile().cells.cut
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
