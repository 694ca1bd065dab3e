"""Each team's ways from one front to another that keep clear of its rivals' defenses."""

from gamespace.checks.framework.drawing import Drawing, Line
from gamespace.checks.framework.registry import Skip
from gamespace.checks.measures.ganks.paths import find_ganks
from gamespace.checks.measures.ganks.settings import SharedGankSettings, gank_rules
from gamespace.checks.measures.terms import fronts
from gamespace.model.case import Case
from gamespace.report.layers.layer import Layer, LineStyle, require_teams


def draw(case: Case) -> Drawing:
    require_teams(case, 1)
    fronts(case, 2)  # raises Skip if there are fewer
    ganks = find_ganks(case, gank_rules(case, SharedGankSettings()))
    lines = [
        Line(one.walk.places.positions, team) for team, own in ganks.paths.items() for one in own
    ]
    if not lines:
        raise Skip("none; walls or defenses close every way between the fronts")
    return Drawing(lines, list(ganks.defenses))


LAYER = Layer(
    button="Gank paths",
    title="Gank paths",
    about="Each team's ways from front to front, and the defenses' ranges.",
    draw=draw,
    style=LineStyle("gank path"),
)
