"""Finds layers by name, and draws each once for a case."""

import importlib
from collections.abc import Iterable
from typing import NamedTuple

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.registry import Skip, all_checks
from gamespace.errors import MapError
from gamespace.model.case import Case
from gamespace.phrases import suggest
from gamespace.report import layers
from gamespace.report.layers.layer import Layer


class Drawn(NamedTuple):
    """A layer as it comes out for one case."""

    layer: Layer
    drawing: Drawing
    note: str = ""  # why the drawing is empty


def all_layers() -> dict[str, Layer]:
    """Each layer by its name, in the order of the buttons."""
    return {
        name: importlib.import_module(f"{layers.__name__}.{name}").LAYER for name in layers.NAMES
    }


def layer_names(case: Case) -> list[str]:
    """Every name that `drawn` takes for this case, such as "routes" and "travel:blue"."""
    by_team = [name for name, layer in all_layers().items() if layer.draw_for_team]
    return [*layers.NAMES, *(f"{name}:{team}" for name in by_team for team in case.teams)]


def require_known(case: Case, show: Iterable[str]) -> None:
    """Raises MapError for a name that is neither a layer's nor a check's."""
    known = [*layer_names(case), *all_checks()]
    for name in show:
        if name not in known:
            raise MapError(case.map.path, f'"{name}" is nothing to show; {suggest(name, known)}')


def drawn(case: Case, name: str) -> Drawn:
    """Draws one of `layer_names`. If the map lacks what it needs, there is only a note."""
    return case.cached(_drawn, name)


def _drawn(case: Case, name: str) -> Drawn:
    name, _, team = name.partition(":")
    layer = all_layers()[name]
    try:
        if team and layer.draw_for_team:
            return Drawn(layer, layer.draw_for_team(case, team))
        return Drawn(layer, layer.draw(case))
    except Skip as skip:
        return Drawn(layer, Drawing(), str(skip))
