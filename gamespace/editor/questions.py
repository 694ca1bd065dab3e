"""What the page can ask about one case of the draft."""

from abc import ABC, abstractmethod
from typing import ClassVar

from pydantic import BaseModel

from gamespace.checks.framework.drawing import Drawing, Line
from gamespace.checks.framework.verdicts import run_listed
from gamespace.editor import clicks
from gamespace.editor.clicks import Click
from gamespace.editor.repairs import advice_on
from gamespace.editor.session import Session
from gamespace.errors import MapError
from gamespace.model import queries
from gamespace.model.case import Case
from gamespace.phrases import number
from gamespace.repair.trials import Repair
from gamespace.report.layers.layer import LineStyle
from gamespace.report.layers.registry import layer_names
from gamespace.report.outcome import Outcome
from gamespace.report.storeys import OUT_OF_PLAY
from gamespace.report.web import layers
from gamespace.report.web.encoder import Data, PageEncoder
from gamespace.report.web.scene import scene
from gamespace.report.web.verdict import glance, verdict

_MEASURED = LineStyle(width=4)


def outcome_of(case: Case) -> Outcome:
    """What checking the whole map comes to, given a case that is no variant."""
    return Case.of(case.map).cached(Outcome.even_if_unfinished)


class Question(BaseModel, ABC, extra="forbid"):
    """Something that the page asks. Its fields are the arguments that the page sends."""

    needs_only_floor: ClassVar[bool] = False  # if so, it is answered even for an invalid map

    @abstractmethod
    def answer(self, case: Case) -> object:
        """The answer, as data for JSON."""


class Verdicts(Question):
    """The whole map's verdict. It is asked of a case that is no variant."""

    def answer(self, case: Case) -> Data:
        return verdict(outcome_of(case), Case.of(case.map))


class Glance(Question):
    """A headline for the case on screen, to show until the other cases are checked too."""

    def answer(self, case: Case) -> Data:
        return glance(case)


class Scene(Question):
    """The floor to draw. What no node reaches is a last storey, so that one can be put there."""

    needs_only_floor = True

    def answer(self, case: Case) -> Data:
        found, encoder = scene(case), PageEncoder(case)
        if (apart := encoder.storeys.numbers == OUT_OF_PLAY).any():
            floor = encoder.area(apart)
            loops = {
                "floor": encoder.shape(floor),
                "others": encoder.shape(encoder.area(~apart) - floor),
            }
            found["storeys"][0]["name"] = found["storeys"][0]["name"] or "in play"
            found["storeys"].append({"name": "out of reach", "relief": [], "surfaces": [], **loops})
        return found


class Frame(Question):
    """Where the map's image lies, in map units, or None if it has none."""

    needs_only_floor = True

    def answer(self, case: Case) -> Data | None:
        minimap = case.map.file.source.minimap(case.map.path)
        return minimap.bounds.model_dump() if minimap else None


class Layer(Question):
    """One layer to draw over the floor."""

    name: str

    def answer(self, case: Case) -> Data:
        if self.name not in layer_names(case):
            return {"note": "not on this map"}
        return case.cached(layers.layer, self.name)


class Cause(Question):
    """The drawing that explains one check's result."""

    check: str

    def answer(self, case: Case) -> Data:
        return layers.cause(case, run_listed(case, self.check, lenient=True))


class Repairs(Question):
    """The repairs of some failing checks, each with a drawing. It is asked of the whole map."""

    checks: list[str]
    _session: Session

    def model_post_init(self, session: Session, /) -> None:
        """Takes the context that the server validates a question in."""
        self._session = session

    def answer(self, case: Case) -> Data:
        advice = advice_on(case, self.checks, self._session)
        return {
            "repairs": [self._offer(case, repair) for repair in advice.repairs],
            "doubts": advice.doubts,
            "to_build": [*map(str, advice.to_build)],
        }

    @staticmethod
    def _offer(case: Case, repair: Repair) -> Data:
        before, after = repair.before, repair.after
        drawing = Drawing([*before.lines, *after.lines], [*before.rings, *after.rings])
        outcome = Outcome("", "", repair.results).verdict
        return {
            "words": repair.words,
            "reasons": repair.reasons,
            "is_writable": repair.is_writable,
            "outcome": f"Then the map {outcome}.",
            "layer": layers.encoded(case, drawing),
        }


class Walk(Question):
    """The shortest walk between two places, each a click or a node's name."""

    ends: tuple[Click | str, Click | str]
    team: str | None  # by default that of a base at an end

    def answer(self, case: Case) -> Data:
        wheres = [end if isinstance(end, str) else clicks.point(case, end) for end in self.ends]
        team = self.team or queries.walking_team(case, *wheres)
        agent = case.agent(team)
        try:
            places = queries.places(case, wheres, agent)
        except MapError as error:
            return {"words": "No way", "detail": error.problems[0]}
        walk = agent.pathfinder.walk(places[0], places[1]) if places.found.all() else None
        if walk is None:
            why = queries.why_no_way(case, wheres[0], wheres[1], team)
            return {"words": "No way", "detail": why or "no walk joins these places"}
        units, is_timed = f"{number(walk.length)} units", bool(case.profile.movement.speed)
        words = str(case.travel(walk.length)) if is_timed else units
        line = Line(walk.draped(agent.mesh).places.positions, team, words)
        detail = ", ".join(filter(None, [units * is_timed, team and f"for {team}"]))
        return {"words": words, "detail": detail} | layers.encoded(case, Drawing([line]), _MEASURED)


QUESTIONS: dict[str, type[Question]] = {
    "verdicts": Verdicts,
    "glance": Glance,
    "scene": Scene,
    "frame": Frame,
    "layer": Layer,
    "cause": Cause,
    "repairs": Repairs,
    "walk": Walk,
}
