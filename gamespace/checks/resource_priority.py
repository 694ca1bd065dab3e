"""Which team gets to each resource first."""

from dataclasses import replace

import numpy as np

from gamespace.checks.framework.drawing import Drawing, Ring
from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import check
from gamespace.checks.framework.sentence import Cell
from gamespace.checks.framework.standings import Standings, gap_of
from gamespace.checks.measures.races import Races
from gamespace.checks.measures.symmetry.counterparts import resource_costs, resource_pairing
from gamespace.checks.measures.terms import names_of, reachable_resources, spot, values_of
from gamespace.checks.reasons.resource_findings import findings_lines
from gamespace.checks.reasons.sides import resource_findings
from gamespace.mapfile.fields import Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.units import Quantity, Unit

CLOSE = 0.10  # a race won by a smaller share of the walk is worth a mention


class PrioritySettings(CheckSettings):
    """The settings of resource_priority."""

    tie: Share = 0.0
    """A share of the walk that stands in for the margin of a race, where it is longer."""


@check(PrioritySettings, place=20)
def resource_priority(case: Case, settings: PrioritySettings) -> Measurement:
    """Each team's sum of the values that it reaches first. The gap is a share of all value."""
    nodes = reachable_resources(case)
    worth, races = values_of(nodes), Races.to(case, nodes, Margin.of(case, settings), settings.tie)
    scores = dict(zip(case.teams, races.credits * worth, strict=True))

    def lead(one: str, other: str) -> float:
        costs = resource_costs(case, nodes, one, other)
        excused = races.excused(one, other, costs, races.credits, worth)
        return float((scores[one].sum() - scores[other].sum() - excused) / worth.sum())

    firsts = Standings.of({team: scores[team].sum() for team in scores}, lead, out_of=worth.sum())

    # The default tolerance is for sides whose differences even out. It excuses no missing resource.
    is_excused = 0 < firsts.gap <= settings.tolerance
    is_default = "tolerance" not in settings.model_fields_set
    lacks_one = is_excused and is_default and _lacks_a_resource(case, nodes, races, firsts)

    findings = resource_findings(case, nodes, firsts, scores, settings)
    first, close = dict(zip(names_of(nodes), races.winners, strict=True)), _close(nodes, races)
    blamed = [name for finding in findings for name in finding.nodes if name in first]
    marks = [
        Ring(spot(case, node), team=team, key="first arrival" if team else "tie")
        for node, team in zip(nodes, first.values(), strict=True)
    ]
    return Measurement.comparing(
        firsts,
        firsts.sentence(
            "{best} is first to {most} in value and {worst} to {least}, "
            "a gap of {gap} of all value: {finding}",
            "each team is first to {about}{most} in value"
            if races.credits.any()
            else "no team is clearly first to any resource",
            Unit.VALUE,
            what="the value reached first",
        ),
        findings,
        breaks_rule=lacks_one,
        is_timed=True,
        table=_table(case, nodes, races, [*blamed, *close]),
        details={"first": first, "close": close},
        drawing=Drawing(findings_lines(case, findings), marks),
    )


def _lacks_a_resource(case: Case, nodes: list[Node], races: Races, firsts: Standings) -> bool:
    """Whether the best team has all that the worst has, and a further resource of its own."""
    teams = firsts.best, firsts.worst
    partners = resource_pairing(case, nodes, *teams).partners
    races = replace(races, margin=races.margin.at_least_default(case))
    return races.has_all_and_more(*teams, partners, values_of(nodes))


def _close(nodes: list[Node], races: Races) -> dict[str, float]:
    """The close races, each with its lead as a share of the walk. The closest is first."""
    shares = {
        node.name: gap_of(sorted(walks)[:2])
        for node, walks in zip(nodes, races.walks.T.tolist(), strict=True)
    }
    ordered = sorted(shares, key=shares.__getitem__)
    return {name: shares[name] for name in ordered if shares[name] < CLOSE}


def _table(case: Case, nodes: list[Node], races: Races, shown: list[str]) -> list[list[Cell]]:
    """The race to each of the resources that are named in `shown`."""
    columns, winners = {node.name: at for at, node in enumerate(nodes)}, races.winners
    table: list[list[Cell]] = [["resource", "value", *case.teams, "first"]]
    for name in dict.fromkeys(shown):
        at = columns[name]
        winner, lead = winners[at], float(races.leads[:, at].max())
        if winner is None:
            outcome = "a tie"
        else:
            outcome = f"only {winner}" if lead == np.inf else f"{winner} by {case.travel(lead)}"
        walks = map(case.travel, races.walks[:, at])
        table.append([name, Quantity(nodes[at].value, Unit.VALUE), *walks, outcome])
    return table
