"""The layers that a reader can lay over the map, and a check's cause, as plain data."""

from dataclasses import asdict

import numpy as np
import shapely

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.result import Result
from gamespace.model.case import Case
from gamespace.navmesh.mesh import Cut
from gamespace.report import cells
from gamespace.report.layers.layer import WALKS, LineStyle
from gamespace.report.layers.registry import all_layers, drawn
from gamespace.report.looks import stressed
from gamespace.report.shapes import middles
from gamespace.report.web.encoder import Data, PageEncoder
from gamespace.report.web.shading import bands, owners


def buttons() -> list[Data]:
    """What the viewer needs to offer each layer."""
    return [
        {
            "name": name,
            "button": layer.button,
            "about": layer.about,
            "covers_floor": layer.covers_floor,
            "starts_on": layer.starts_on,
            "by_team": layer.draw_for_team is not None,
            "is_recorded": layer.is_recorded,
        }
        for name, layer in all_layers().items()
    ]


def layer(case: Case, name: str) -> Data:
    """One of the registry's `layer_names`. If the map lacks what it needs, only a note."""
    found, drawing, note = drawn(case, name)
    if note:
        return {"note": note}
    data = encoded(case, drawing, found.style)
    if found.draw_periods:
        periods = found.draw_periods(case, name.partition(":")[2] or None).items()
        data["periods"] = [
            encoded(case, one, found.style) | {"when": when} for when, one in periods
        ]
    return data


def cause(case: Case, result: Result) -> Data:
    """What a check draws, the nodes to give a halo, and the nodes to label."""
    named = result.nodes if result.status != "pass" else []
    return encoded(case, result.drawing) | {"stressed": stressed(result), "named": named}


def encoded(case: Case, drawing: Drawing, style: LineStyle = WALKS) -> Data:
    """A drawing as the viewer paints it."""
    encoder, given = PageEncoder(case), set(case.profile.given_links)  # which the scene has
    found: Data = {
        "style": asdict(style),
        "lines": [*map(encoder.ray if style.through_air else encoder.line, drawing.lines)],
        "rings": [*map(encoder.ring, drawing.rings)],
        "links": encoder.links(link for link in drawing.links if link not in given),
    }
    if drawing.cells is not None:
        found |= _cells(encoder, drawing.cells)
    if drawing.territories:
        found["territories"] = owners(encoder, drawing.territories)
    if (shading := drawing.shading) is None:
        return found
    if shading.teams is None:
        return found | bands(encoder, shading)
    return found | {"owners": owners(encoder, shading), "title": shading.title}


def _cells(encoder: PageEncoder, cut: Cut) -> Data:
    nodes = encoder.case.nodes.values()
    on = encoder.storeys.of(middles(cut.mesh))
    parts = [
        {"storey": storey, "team": node.team, "tint": tint}
        | {"loops": encoder.loops(cut.mesh, (cut.labels == node.index) & (on == storey))}
        for node, tint in zip(nodes, cells.tints(cut, len(nodes)), strict=True)
        for storey in np.unique(on[cut.labels == node.index]).tolist()
    ]
    (ends, triangles), borders = cells.borders(cut), []
    for storey in np.unique(on[triangles]).tolist():
        edges = shapely.MultiLineString(list(ends[on[triangles] == storey, :, :2]))
        lines = map(shapely.get_coordinates, shapely.get_parts(shapely.line_merge(edges)))
        borders.append({"storey": storey, "paths": encoder.paths(lines)})
    return {"cells": parts, "borders": borders}
