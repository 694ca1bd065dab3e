"""Each team's attack on the objectives, and its way home."""

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.measures.runs import Leg, runs_of
from gamespace.model.case import Case
from gamespace.report.layers.layer import Layer, LineStyle, require_teams


def draw(case: Case, only: str | None = None) -> Drawing:
    """The ways home run over the attacks, so they are drawn only when one team is shown."""
    require_teams(case, 2)
    legs = [Leg.ATTACK, Leg.RACE]
    legs += [Leg.DEFENCE] * case.map.file.asymmetric + [Leg.HOME] * bool(only)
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
