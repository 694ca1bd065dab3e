"""How long it takes to attack, defend and carry home the flags, sites or points of a game mode."""

from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.measurement import Details, Measurement
from gamespace.checks.framework.registry import check
from gamespace.checks.framework.sentence import Cell, Sentence
from gamespace.checks.framework.shortfalls import shortfalls
from gamespace.checks.framework.standings import Standings, most_telling
from gamespace.checks.measures.exits.entrances import compare_entrances
from gamespace.checks.measures.runs import Leg, Run, Site, objectives, runs_of, sites
from gamespace.checks.measures.terms import finite_mean, indices, names_of
from gamespace.checks.reasons.run_findings import AttackersFirst, NothingToDefend, uneven_run
from gamespace.mapfile.fields import Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case
from gamespace.phrases import listed
from gamespace.units import Quantity, Unit


class RunSettings(CheckSettings):
    """The settings of objective_runs."""

    tolerance: Share = 0.05


class _Heat(NamedTuple):
    """One run of each team, of the same kind and rank."""

    leg: Leg
    runs: dict[str, Run]
    standings: Standings


@check(RunSettings, place=4, suits_asymmetric=True)
def objective_runs(case: Case, settings: RunSettings) -> Measurement:
    """The teams' runs and doors are alike or, on an asymmetric map, the defenders arrive first."""
    margin = Margin.of(case, settings)
    if case.map.file.asymmetric:
        return _defenders_first(case, margin)
    owned = [node for node in objectives(case) if node.team]
    if owned and (idle := [team for team in case.teams if all(n.team != team for n in owned)]):
        finding = NothingToDefend(
            size=Quantity(len(owned), Unit.COUNT),
            nodes=names_of(owned),
            favours=idle[0],
            against=owned[0].team,
        )
        summary, table = Sentence("{finding}"), _site_table(case)
        return Measurement(summary, 1.0, [finding], favours=finding.favours, table=table)
    runs = _equal_runs(case, margin, settings.tolerance)
    if np.inf in runs.values.values():  # an objective that is walled in has no doors to measure
        return runs
    return runs.along_with(compare_entrances(case, settings.tolerance), settings.tolerance)


def _equal_runs(case: Case, margin: Margin, tolerance: float) -> Measurement:
    """Sets the teams' runs side by side, kind by kind and rank by rank. The widest gap counts.

    The defenders' lead is the attack less the defence, so it is equal where those two are.
    """
    runs = {team: runs_of(case, team) for team in case.teams}
    outward = {
        team: [run.length for leg in (Leg.ATTACK, Leg.RACE) for run in own[leg].values()]
        for team, own in runs.items()
    }
    values = {team: float(np.mean(walks)) for team, walks in outward.items()}
    # A defence of 1 s against 2 s is no gap of a half, so every gap is a share of the attack.
    means = [finite_mean(np.array(walks)) for walks in outward.values()]
    scale = max([margin.shortest_walk, *(mean for mean in means if mean < np.inf)])

    def heat(leg: Leg, entrants: dict[str, Run]) -> _Heat:
        walks = {team: run.length for team, run in entrants.items()}

        def lead(one: str, other: str) -> float:
            return min(float(margin.excess(np.array(walks[other] - walks[one]))) / scale, 1)

        return _Heat(leg, entrants, Standings.of(walks, lead, less_is_better=True, out_of=scale))

    heats = [
        heat(leg, entrants)
        for leg in Leg
        for entrants in _by_rank({team: [*runs[team][leg].values()] for team in case.teams})
    ]
    worst = heats[most_telling([one.standings for one in heats])]
    findings = [
        replace(
            uneven_run(case, heats[at].leg, heats[at].runs[one.best], heats[at].runs[one.worst]),
            own_gap=one.gap,
        )
        for at, one in shortfalls([one.standings for one in heats], tolerance)
    ]
    findings.sort(key=lambda one: (one.precedence, -one.size.amount))

    defences = {node: run for own in runs.values() for node, run in own[Leg.DEFENCE].items()}
    rows: list[list[Cell]] = [
        [
            team,
            node.name,
            case.travel(run.length),
            case.travel(own[Leg.HOME][node].length) if node.team else "-",
            _lead(case, Site(node, defences[node], run)) if node.team else "-",
        ]
        for team, own in runs.items()
        for node, run in (own[Leg.ATTACK] | own[Leg.RACE]).items()
    ]
    listing = {
        team: {leg.value: {n.name: run.length for n, run in own[leg].items()} for leg in Leg}
        for team, own in runs.items()
    }
    return Measurement.comparing(
        worst.standings,
        worst.standings.sentence(
            "{finding}, a gap of {gap}",
            "the runs to the objectives are {about}equally long for {all} teams",
            case.travel,
            what=f"the {worst.leg}",
        ),
        findings,
        values=values,
        is_timed=True,
        table=[["team", "objective", "attack", "way home", "defenders' lead"], *rows],
        details={"runs": listing, **_leads(case)},
        drawing=Drawing([line for run in worst.runs.values() for line in run.line(case)]),
    )


def _by_rank(runs: dict[str, list[Run]]) -> list[dict[str, Run]]:
    """Each team's shortest run, then its second, and so on. A team with fewer repeats some."""
    count = max(len(own) for own in runs.values())
    ranked = {team: sorted(own, key=lambda run: run.length) for team, own in runs.items()}
    return [
        {team: own[rank * len(own) // count] for team, own in ranked.items()}
        for rank in range(count)
    ]


def _defenders_first(case: Case, margin: Margin) -> Measurement:
    """No attacker is at a site before its defenders. The gap is a share of the defenders' walk."""
    every = sorted(sites(case), key=lambda site: site.lead)
    defended = [site for site in every if site.node.team]
    lost = [site for site in defended if margin.excess(np.array(site.lead)) < 0]
    findings = [
        AttackersFirst(
            size=case.travel(-site.lead),
            nodes=(site.node.name,),
            favours=site.attack.team,
            against=site.defence.team,
            site=site,
            walks=(case.travel(site.attack.length), case.travel(site.defence.length)),
        )
        for site in lost
    ]
    gaps = [1 - (site.attack.length + margin.length) / site.defence.length for site in lost]
    leads = listed(f"{site.node.name} {_lead(case, site)}" for site in defended)
    if lost:
        summary = Sentence("{finding}")
    elif defended:
        first = "first" if defended[0].lead >= 0 else "first by more than the margin"
        template = "no attacker arrives {first}; the defenders' leads: {leads}"
        summary = Sentence(template, first=first, leads=leads)
    else:
        summary = Sentence("no objective has a team that defends it, so any team may be first")
    runs = [run for site in every for run in (site.defence, site.attack)]
    return Measurement(
        summary,
        max(gaps, default=0.0),
        findings,
        favours=findings[0].favours if findings else None,
        breaks_rule=bool(lost),
        is_timed=True,
        table=_site_table(case),
        details=_leads(case) | {"rotations": _rotation_lengths(case)},
        drawing=Drawing([line for run in runs for line in run.line(case)]),
    )


def _rotations(case: Case) -> list[Run]:
    """The defenders' runs from each site to each other."""
    every = sites(case)
    nodes = indices(site.node for site in every)
    teams = {site.defence.team for site in every}
    walks = {team: case.agent(team).distances_among(nodes).tolist() for team in teams}
    return [
        Run(one.defence.team, one.node, other.node, walks[one.defence.team][start][end])
        for (start, one), (end, other) in permutations(enumerate(every), 2)
    ]


def _rotation_lengths(case: Case) -> list[Details]:
    return [{"from": r.start.name, "to": r.end.name, "length": r.length} for r in _rotations(case)]


def _leads(case: Case) -> Details:
    return {"leads": {site.node.name: site.lead for site in sites(case) if site.node.team}}


def _lead(case: Case, site: Site) -> Cell:
    return case.travel(site.lead) if np.isfinite(site.lead) else "-"


def _site_table(case: Case) -> list[list[Cell]]:
    """Each site with its two runs, the defenders' lead, and their time to the other sites."""
    rotations = sorted(_rotations(case), key=lambda run: run.length)
    rows: list[list[Cell]] = [
        [
            site.node.name,
            f"{case.travel(site.defence.length)} {site.defence.team}",
            f"{case.travel(site.attack.length)} {site.attack.team}",
            _lead(case, site),
            listed(
                (
                    f"{case.travel(r.length)} {r.end.name}"
                    for r in rotations
                    if r.start == site.node
                ),
                most=3,
            ),
        ]
        for site in sorted(sites(case), key=lambda site: site.lead)
    ]
    return [["site", "defenders", "attackers", "lead", "on to"], *rows]
