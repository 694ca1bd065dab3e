"""What is on the map whichever layers are shown: floor, surfaces, links and nodes."""

from collections.abc import Iterable

import numpy as np

from gamespace.checks.measures.terms import spot
from gamespace.mapfile.schema import WALL
from gamespace.model.case import Case
from gamespace.report import palette
from gamespace.report.looks import surface_look, teams_of
from gamespace.report.storeys import OUT_OF_PLAY
from gamespace.report.web.encoder import Data, Sheet

_RELIEF_STEPS = 6


def scene(case: Case) -> Data:
    sheet, level = Sheet(case), case.map.level
    on = sheet.storeys.of(case.map.node_places.positions).tolist()
    return {
        "box": [float(edge) for edge in sheet.storeys.extent],
        "signs": [
            -1 if level.x_points_left else 1,
            -1 if level.y_points_down else 1,
        ],
        "storeys": [_storey(sheet, number) for number in range(sheet.storeys.count)],
        "teams": teams(teams_of(case.map.file)),
        "links": [_link(sheet, at) for at in case.profile.anybody.link_numbers],
        "nodes": [
            case.map.file.nodes[name].model_dump(exclude_defaults=True)
            | {"name": name, "xy": sheet.points(spot(case, node)), "storey": on[node.index]}
            for name, node in case.nodes.items()
        ],
        "notes": case.notes,
    }


def teams(names: Iterable[str]) -> list[Data]:
    colours = palette.team_colours(list(dict.fromkeys(names)))
    return [{"name": name, "colour": colour} for name, colour in colours.items()]


def _storey(sheet: Sheet, number: int) -> Data:
    storeys, kinds = sheet.storeys, sheet.case.map.file.all_surfaces
    here = storeys.numbers == number
    rest = (storeys.numbers != OUT_OF_PLAY) & ~here
    return {
        "name": storeys.name(number),
        "floor": sheet.loops(storeys.mesh, here),
        "others": sheet.shape(sheet.area(rest) - sheet.area(here)) if rest.any() else [],
        "relief": _relief(sheet, number),
        "surfaces": [
            {"name": name, "loops": sheet.shape(shape), **look._asdict()}
            | {"walkable": kinds[name].walkable and not look.team}
            for name, shape in sheet.case.map.level.shapes_on(storeys.mesh, here).items()
            if name != WALL and not shape.is_empty and (look := surface_look(kinds[name]))
        ],
    }


def _relief(sheet: Sheet, number: int) -> list[Data]:
    """The floor in steps of height, each with its depth from 0 at the top to 1."""
    storeys = sheet.storeys
    steps = np.round(storeys.depths * _RELIEF_STEPS)
    return [
        {"depth": step / _RELIEF_STEPS, "loops": loops}
        for step in range(1, _RELIEF_STEPS + 1)
        if (loops := sheet.loops(storeys.mesh, (storeys.numbers == number) & (steps == step)))
    ]


def _link(sheet: Sheet, at: int) -> Data:
    link, ends = (
        sheet.case.map.file.links[at],
        sheet.case.map.link_ends.positions[2 * at : 2 * at + 2],
    )
    return {
        "ends": sheet.points(ends),
        "storeys": sheet.storeys.of(ends).tolist(),
        "one_way": link.one_way,
        "team": link.teams[0] if link.teams else None,
    }
