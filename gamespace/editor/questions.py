"""What the page can ask about one case of the draft."""

from collections.abc import Callable

from pydantic import ConfigDict, validate_call

from gamespace.editor import clicks
from gamespace.editor.clicks import Click
from gamespace.errors import MapError, number
from gamespace.principles.layer import Line
from gamespace.principles.result import Result
from gamespace.report.page import cases, layers
from gamespace.report.page.scene import scene
from gamespace.report.page.sheet import Data, Sheet
from gamespace.report.shown import layer_names
from gamespace.report.storeys import OUT_OF_PLAY
from gamespace.space import Gamespace


def _results(space: Gamespace) -> list[Result]:
    return space.remember(("verdicts", bool(space.matchup)), lambda: cases.results(space))


def _verdicts(space: Gamespace) -> list[Data]:
    return cases.listed(_results(space))


def _scene(space: Gamespace) -> Data:
    """With a last storey for the floor that no node reaches, so that one can be put there."""
    found, sheet = scene(space), Sheet(space)
    if (apart := sheet.storeys.numbers == OUT_OF_PLAY).any():
        floor = sheet.area(apart)
        loops = {"floor": sheet.shape(floor), "others": sheet.shape(sheet.area(~apart) - floor)}
        found["storeys"][0]["name"] = found["storeys"][0]["name"] or "in play"
        found["storeys"].append({"name": "out of reach", "relief": [], "surfaces": [], **loops})
    return found


def _layer(space: Gamespace, name: str) -> Data:
    if name not in layer_names(space):
        return {"note": "not on this map"}
    return space.remember(("layer", name), lambda: layers.layer(space, name))


def _cause(space: Gamespace, check: str) -> Data:
    return next((layers.cause(space, one) for one in _results(space) if one.id == check), {})


def _walk(space: Gamespace, ends: tuple[Click | str, Click | str], team: str | None) -> Data:
    """The exact walk, which needs no nodes."""
    walker = space.walker(team)
    wheres = [end if isinstance(end, str) else clicks.point(space, end) for end in ends]
    try:
        places = space.places(wheres, walker)
    except MapError as error:
        return {"words": "No way", "detail": error.problems[0]}
    walk = walker.walks.walk(places[0], places[1]) if places.found.all() else None
    if walk is None:
        return {"words": "No way", "detail": "no walk joins these places"}
    units, is_timed = f"{number(walk.length)} units", bool(space.profile().movement.speed)
    words = space.spell(walk.length) if is_timed else units
    line = Line(walk.draped(walker.mesh).places.rows, team, words)
    return {"words": words, "detail": units * is_timed, "lines": [Sheet(space).line(line)]}


_checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))

QUESTIONS: dict[str, Callable[..., object]] = {
    function.__name__[1:]: _checked(function)
    for function in (_verdicts, _scene, _layer, _cause, _walk)
}
