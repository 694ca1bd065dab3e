"""Compares the doors to the teams' objectives, which are measured as the exits of a base are."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from gamespace.checks.framework.drawing import Drawing, Line
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Skip
from gamespace.checks.framework.sentence import Sentence
from gamespace.checks.measures.exits.widths import compare_exits, find_exits, wider_by
from gamespace.checks.measures.runs import objectives
from gamespace.checks.measures.terms import names_of
from gamespace.mapfile.schema import BASE
from gamespace.model.case import Case
from gamespace.phrases import listed, number
from gamespace.units import Unit

_ALLOWANCE = 0.2  # of the wider doors. No margin applies to a width, so this stands in for it.


@dataclass(frozen=True, kw_only=True)
class WiderEntrances(Finding):
    """The ways to one team's objectives are wider than those to another's, so harder to guard."""

    precedence = 4  # an objective that has moved out of its room is told by the runs to it

    wide: tuple[str, ...]  # the objectives of the team that it is against
    narrow: tuple[str, ...]
    widths: tuple[float, float] | None  # in that order; None if the first are in the open

    @property
    def subjects(self) -> set[Hashable]:
        # An objective may lie inside its team's base, and share its doors.
        return {*self.nodes, ("exits", self.favours)}

    @property
    def message(self) -> str:
        wide, narrow = listed(self.wide, most=3), listed(self.narrow, most=3)
        if self.widths is None:
            return f"walls shield {narrow} from attack, and none shield {wide}"
        return (
            f"the ways in to {wide} are {number(self.widths[0])} wide in all, "
            f"and those to {narrow} {number(self.widths[1])}"
        )

    @property
    def advice(self) -> str:
        wide, narrow = listed(self.wide, most=3), listed(self.narrow, most=3)
        if self.widths is None:
            return f"Build walls round {wide} too, or take down those round {narrow}."
        return f"Open {self.size.in_full} more of a way to {narrow}, or narrow the ways to {wide}."


def compare_entrances(case: Case, tolerance: float) -> Measurement | None:
    """The total width of the narrowest passages that cut each team's objectives off.

    Returns None if there is nothing to compare, as when no objective has a team.
    """
    own = {team: [node for node in objectives(case) if node.team == team] for team in case.teams}
    if not all(own.values()):
        return None
    # The attackers' gates count and not the defenders', if it is clear who the attackers are.
    walkers = case.teams[::-1] if len(case.teams) == 2 else case.teams
    defenders = dict(zip(walkers, case.teams, strict=True))
    as_bases = [
        replace(node, team=walker, tags=[BASE])
        for walker, team in defenders.items()
        for node in own[team]
    ]
    inward = replace(case, only_nodes=tuple(as_bases))
    try:
        doors, widths = find_exits(inward, None), compare_exits(inward, None)
    except Skip:
        return None
    gap = max(widths.gap - _ALLOWANCE, 0.0)

    def finding(walker: str) -> WiderEntrances:
        against, favours = defenders[widths.best], defenders[walker]
        wide, narrow = names_of(own[against]), names_of(own[favours])
        size = wider_by(doors, widths, walker)
        two = doors[widths.best].cordon.width, doors[walker].cordon.width
        return WiderEntrances(
            size=size,
            nodes=narrow + wide,
            favours=favours,
            against=against,
            wide=wide,
            narrow=narrow,
            widths=two if size.unit is Unit.LENGTH else None,
        )

    findings = [finding(walker) for walker in widths.trailing(tolerance + _ALLOWANCE) if gap]
    lines = [
        Line(ends, defenders[walker], number(width), key="entrance")
        for walker, one in doors.items()
        for ends, width in one.spans
    ]
    return Measurement(
        Sentence("{finding}, a gap of {gap}"),
        gap,
        findings,
        favours=findings[0].favours if len(findings) == 1 else None,
        behind={one.against or "": gap for one in findings},
        drawing=Drawing(lines),
    )
