"""Each team's attack on the objectives, and its way home."""

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.measures.runs import Leg, runs_of
from gamespace.model.case import Case
from gamespace.report.layers.layer import Layer, LineStyle, require_teams


def draw(case: Case, only: str | None = None) -> Drawing:
    """The runs of every team, or `only` of one."""
    require_teams(case, 2)
    legs = [Leg.ATTACK, Leg.RACE]
    if case.map.file.asymmetric:
        legs.append(Leg.DEFENCE)
    if only:  # with every team shown, the ways home would hide the attacks
        legs.append(Leg.HOME)
    runs = [runs_of(case, team) for team in ([only] if only else case.teams)]
    return Drawing(
        [
            line
            for own in runs
            for leg in legs
            for run in own[leg].values()
            for line in run.line(case)
        ]
    )


LAYER = Layer(
    button="Objectives",
    title="Runs to the objectives",
    about="Each team's attack on the flags, sites or points. For one team, its way home too.",
    draw=draw,
    draw_for_team=draw,
    style=LineStyle("run"),
)
