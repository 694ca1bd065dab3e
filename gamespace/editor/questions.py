"""What the page can ask about one case of the draft."""

from collections.abc import Callable
from typing import Annotated

from pydantic import ConfigDict, GetPydanticSchema, validate_call

from gamespace.checks.framework.drawing import Line
from gamespace.checks.framework.result import Result
from gamespace.editor import clicks
from gamespace.editor.clicks import Click
from gamespace.errors import MapError
from gamespace.model import queries
from gamespace.model.case import Case
from gamespace.phrases import number
from gamespace.report.layers.shown import layer_names
from gamespace.report.storeys import OUT_OF_PLAY
from gamespace.report.web import cases, layers
from gamespace.report.web.encoder import Data, Sheet
from gamespace.report.web.scene import scene

Given = Annotated[Case, GetPydanticSchema(lambda _, handler: handler(object))]
"""The case, which the server supplies. Only the page's own arguments are validated."""


def _results(case: Case) -> list[Result]:
    return case.cached(cases.results)


def _verdicts(case: Given) -> list[Data]:
    return cases.listed(_results(case))


def _scene(case: Given) -> Data:
    """With a last storey for the floor that no node reaches, so that one can be put there."""
    found, sheet = scene(case), Sheet(case)
    if (apart := sheet.storeys.numbers == OUT_OF_PLAY).any():
        floor = sheet.area(apart)
        loops = {"floor": sheet.shape(floor), "others": sheet.shape(sheet.area(~apart) - floor)}
        found["storeys"][0]["name"] = found["storeys"][0]["name"] or "in play"
        found["storeys"].append({"name": "out of reach", "relief": [], "surfaces": [], **loops})
    return found


def _layer(case: Given, name: str) -> Data:
    if name not in layer_names(case):
        return {"note": "not on this map"}
    return case.cached(layers.layer, name)


def _cause(case: Given, check: str) -> Data:
    return next((layers.cause(case, one) for one in _results(case) if one.id == check), {})


def _walk(case: Given, ends: tuple[Click | str, Click | str], team: str | None) -> Data:
    """The exact walk, which needs no nodes."""
    agent = case.agent(team)
    wheres = [end if isinstance(end, str) else clicks.point(case, end) for end in ends]
    try:
        places = queries.places(case, wheres, agent)
    except MapError as error:
        return {"words": "No way", "detail": error.problems[0]}
    walk = agent.pathfinder.walk(places[0], places[1]) if places.found.all() else None
    if walk is None:
        return {"words": "No way", "detail": "no walk joins these places"}
    units, is_timed = f"{number(walk.length)} units", bool(case.profile.movement.speed)
    words = str(case.travel(walk.length)) if is_timed else units
    line = Line(walk.draped(agent.mesh).places.positions, team, words)
    return {"words": words, "detail": units * is_timed, "lines": [Sheet(case).line(line)]}


_checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))

QUESTIONS: dict[str, Callable[..., object]] = {
    function.__name__[1:]: _checked(function)
    for function in (_verdicts, _scene, _layer, _cause, _walk)
}
