"""What is on the map whichever layers are shown: floor, surfaces, links and nodes."""

from collections.abc import Iterable

import numpy as np

from gamespace.checks.measures.terms import spot
from gamespace.mapfile.schema import WALL
from gamespace.model.case import Case
from gamespace.report import palette
from gamespace.report.looks import surface_look, teams_of
from gamespace.report.storeys import OUT_OF_PLAY
from gamespace.report.web.encoder import Data, PageEncoder

_RELIEF_STEPS = 6


def scene(case: Case) -> Data:
    """A case's scene as the viewer takes it."""
    encoder, level = PageEncoder(case), case.map.level
    on = encoder.storeys.of(case.map.node_places.positions).tolist()
    return {
        "box": [float(edge) for edge in encoder.storeys.extent],
        "signs": [
            -1 if level.x_points_left else 1,
            -1 if level.y_points_down else 1,
        ],
        "storeys": [_storey(encoder, number) for number in range(encoder.storeys.count)],
        "teams": teams(teams_of(case.map.file)),
        "links": encoder.links(case.profile.given_links),
        "nodes": [
            case.map.file.nodes[name].model_dump(exclude_defaults=True)
            | {"name": name, "xy": encoder.points(spot(case, node)), "storey": on[node.index]}
            for name, node in case.nodes.items()
        ],
        "notes": case.notes,
        "has_recordings": bool(case.map.file.playtest.data),
    }


def teams(names: Iterable[str]) -> list[Data]:
    """Each team once, with its colour."""
    colours = palette.team_colours(list(dict.fromkeys(names)))
    return [{"name": name, "colour": colour} for name, colour in colours.items()]


def _storey(encoder: PageEncoder, number: int) -> Data:
    storeys, kinds = encoder.storeys, encoder.case.map.file.all_surfaces
    here = storeys.numbers == number
    rest = (storeys.numbers != OUT_OF_PLAY) & ~here
    return {
        "name": storeys.name(number),
        "floor": encoder.loops(storeys.mesh, here),
        "others": encoder.shape(encoder.area(rest) - encoder.area(here)) if rest.any() else [],
        "relief": _relief(encoder, number),
        "surfaces": [
            {"name": name, "loops": encoder.shape(shape), **look._asdict()}
            | {"walkable": kinds[name].walkable and not look.team}
            for name, shape in encoder.case.map.level.shapes_on(storeys.mesh, here).items()
            if name != WALL and not shape.is_empty and (look := surface_look(kinds[name]))
        ],
    }


def _relief(encoder: PageEncoder, number: int) -> list[Data]:
    """The floor in steps of height, each with its depth from 0 at the top to 1."""
    storeys = encoder.storeys
    steps = np.round(storeys.depths * _RELIEF_STEPS)
    return [
        {"depth": step / _RELIEF_STEPS, "loops": loops}
        for step in range(1, _RELIEF_STEPS + 1)
        if (loops := encoder.loops(storeys.mesh, (storeys.numbers == number) & (steps == step)))
    ]
