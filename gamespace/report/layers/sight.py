"""The longest lines of sight."""

from gamespace.checks.framework.drawing import Drawing, Line
from gamespace.checks.framework.registry import Skip
from gamespace.model.case import Case
from gamespace.model.profile import Profile
from gamespace.model.sight import NEEDS_LEVEL, AgentSight, SightLine
from gamespace.phrases import number
from gamespace.report import palette
from gamespace.report.layers.layer import Layer, LineStyle


def draw(case: Case, count: int = 5) -> Drawing:
    if case.map.sight is None:
        raise Skip(NEEDS_LEVEL)
    lines = [
        Line(case.map.to_positions([one.start, one.end]), label=f"sight {number(one.length)}")
        for one in case.map.own_cache.call(_longest, case.profile, count)
    ]
    return Drawing(lines)


def _longest(profile: Profile, count: int) -> list[SightLine]:
    """They are the same in every matchup."""
    return AgentSight(profile).longest(count)


LAYER = Layer(
    button="Sight",
    title="The longest sight lines",
    about="The five longest lines of sight.",
    draw=draw,
    style=LineStyle("sight line, and its length", palette.SIGHT, width=1.6, through_air=True),
)
