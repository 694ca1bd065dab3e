"""Tells which findings of a failing check are new, have grown, or have passed to another team."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from gamespace.changes.resources import ResourceJudge, Worsening, kind_of_growth
from gamespace.changes.spawns import lead_before, stray_worsening
from gamespace.changes.versions import Versions, lead_in_seconds
from gamespace.checks.base_exits import NarrowExits
from gamespace.checks.connected import Trapped
from gamespace.checks.crossroads import OwnedCrossroads
from gamespace.checks.framework.finding import Finding, WholeCheck
from gamespace.checks.framework.margin import span
from gamespace.checks.framework.registry import all_checks
from gamespace.checks.framework.result import Result
from gamespace.checks.framework.standings import NOISE, gap_of
from gamespace.checks.gank_paths import BetterGanks
from gamespace.checks.measures.defenses import MoreDefenses
from gamespace.checks.measures.runs import Run, shortest_run
from gamespace.checks.measures.terms import HOME, NO_WAY
from gamespace.checks.neutral_distance import NearerFront
from gamespace.checks.reasons.resource_findings import BetterPlacedBase, ResourceFinding
from gamespace.checks.reasons.run_findings import UnevenRun
from gamespace.checks.reasons.spawn_findings import FarSpawns, SpawnFinding
from gamespace.checks.symmetry import Asymmetry
from gamespace.units import Unit

LEAST_SHARE = 0.005
"""A share may always grow by this much without being worse, even where there is no margin."""


@dataclass(frozen=True)
class WorseFinding:
    """A finding of the new map for which the edit is to blame."""

    finding: Finding
    how: Worsening


def worse_findings(
    was: Result, now: Result, versions: Versions, worsening: float | None = None
) -> list[WorseFinding]:
    """The findings of `now` that are worse than on the old map, in their order.

    With `worsening`, the growth of a comparison is judged by its gap, and not by the margin.
    """
    found = list(_Judge(was, now, versions).worse())
    check = all_checks()[now.id]
    if worsening is None:
        return found
    if (now.gap or 0) - (was.gap or 0) > worsening + NOISE:
        return found or [WorseFinding(one, "grown") for one in now.findings[:1]]
    # A rule's gap only counts its faults, and says nothing of their sizes.
    if not (check.compares or check.origin):
        return found
    return [one for one in found if one.how != "grown"]


class _Judge:
    """Sets one check's findings against those that it had in the same case of the old map."""

    def __init__(self, was: Result, now: Result, versions: Versions) -> None:
        self._was, self._now, self._versions = was, now, versions
        self._margin, self._tolerance = now.margin or 0.0, now.tolerance or 0.0
        self._resources = ResourceJudge(versions.as_teams(), self._margin)

    def worse(self) -> Iterator[WorseFinding]:
        findings = self._now.findings
        hows = [self._how(finding) for finding in findings]
        if findings and not any(hows) and self._has_unlisted_cause():
            hows[0] = "grown"
        return (WorseFinding(one, how) for one, how in zip(findings, hows, strict=True) if how)

    def _how(self, finding: Finding) -> Worsening | None:
        """How a finding is worse than on the old map, or None if it is not."""
        if isinstance(finding, BetterPlacedBase):
            hows = [how for part in finding.parts if (how := self._how(part))]
            return hows[0] if 2 * len(hows) > len(finding.parts) else None
        if isinstance(finding, ResourceFinding):
            return None if self._has_caught_up(finding) else self._resources.worsening(finding)
        if isinstance(finding, SpawnFinding):
            as_a_team = self._by_size(finding) if isinstance(finding, FarSpawns) else None
            return as_a_team or stray_worsening(finding, self._versions, self._margin)
        if finding.is_symptom or isinstance(finding, NarrowExits | WholeCheck):
            return self._by_gap(finding)
        return self._by_size(finding)

    def _has_caught_up(self, finding: Finding) -> bool:
        """Whether, of many teams, the favoured one has only drawn level with the earlier best."""
        best, worst = map(self._versions.old_team, (finding.favours, finding.against))
        was, behind = self._was.behind, self._now.behind.get(str(finding.against), 0)
        return best in was and worst in was and behind <= was[str(worst)] + self._share

    def _has_unlisted_cause(self) -> bool:
        """Whether edits of resources, though of none that is listed, add a whole tolerance."""
        growth = (self._now.gap or 0) - (self._was.gap or 0)
        return (
            isinstance(self._now.findings[-1], ResourceFinding)
            and growth > max(self._tolerance, LEAST_SHARE)
            and self._resources.has_edited_any()
        )

    @property
    def _share(self) -> float:
        """How much a share may grow: the margin, as a share of the walk between the bases."""
        case = self._versions.new
        return max(self._margin * case.speed / span(case), LEAST_SHARE)

    def _by_gap(self, finding: Finding) -> Worsening | None:
        """For a finding that sums up its check: whether a team has fallen further behind.

        Which team is the best does not matter, so a tie for that changes nothing.
        """
        was, now = self._was, self._now
        allowed = NOISE + (LEAST_SHARE if isinstance(finding, WholeCheck) else self._share)
        if isinstance(finding, OwnedCrossroads):  # its whole range lies within a few margins
            allowed = max(allowed, self._tolerance)
        if not now.behind:
            if was.favours and now.favours and self._versions.old_team(now.favours) != was.favours:
                return "turned"
            return "grown" if (now.gap or 0) - (was.gap or 0) > allowed else None
        others = {one.against for one in now.findings} - {finding.against}
        for team, gap in now.behind.items():
            before = was.behind.get(self._versions.old_team(team) or "", 0.0)
            if team in others or gap <= self._tolerance or gap - before <= allowed:
                continue
            if not before:
                return "turned" if was.behind else "new"
            if finding.size.seconds is None or team != finding.against:
                return "grown"
            times = [one.size.seconds or 0 for one in was.findings if one.against == team]
            if finding.size.seconds > self._versions.rescaled(max(times, default=0)) + self._margin:
                return "grown"
        return None

    def _by_size(self, finding: Finding) -> Worsening | None:
        """For one of several faults that a check lists: whether it is new, or has grown."""
        same = [one for one in self._was.findings if self._is_same(finding, one)]
        against = self._versions.old_team(finding.against)
        sizes = [one.size.amount for one in same if one.against == against]
        if (unlisted := self._measured_before(finding)) is not None:
            sizes.append(unlisted)
        if not sizes:
            return "turned" if same else "new"
        before = max(sizes)
        if finding.size.seconds is not None:
            before = self._versions.rescaled(before)
        allowed = self._allowance(finding)
        if finding.size.amount <= before + allowed + NOISE * abs(before):
            return None
        how = kind_of_growth(before, allowed)
        return "grown" if same and how == "new" else how

    def _is_same(self, finding: Finding, earlier: Finding) -> bool:
        """Whether a finding of the new map and one of the old are the same fault."""
        if isinstance(finding, Asymmetry) and isinstance(earlier, Asymmetry) and finding.region:
            # A region that is mended in part shrinks or splits, and its middle moves.
            return finding.what == earlier.what and bool(finding.region.intersects(earlier.region))
        names = self._versions.names
        if isinstance(finding, Trapped) and isinstance(earlier, Trapped):
            apart = math.dist(finding.at or (), earlier.at or ())
            return apart <= HOME * span(self._versions.new)
        if isinstance(finding, FarSpawns) and isinstance(earlier, FarSpawns):
            about = finding.goal, finding.which, self._versions.old_team(finding.against)
            return about == (earlier.goal, earlier.which, earlier.against)
        if isinstance(finding, MoreDefenses):  # some may have been mended
            olds = {names.nodes.get(name) for name in finding.nodes}
            return type(finding) is type(earlier) and olds <= set(earlier.nodes)
        if isinstance(finding, BetterGanks):  # its front may be paired with another counterpart
            pairs = zip(finding.nodes, earlier.nodes, strict=False)
            return any(names.nodes.get(name) == old_name for name, old_name in pairs)
        return names.translated(finding.identity) == earlier.identity

    def _measured_before(self, finding: Finding) -> float | None:
        """Its size on the old map, for the kinds that a check lists only when they stand out."""
        versions = self._versions
        if isinstance(finding, UnevenRun):
            short, long = map(self._run_before, (finding.short, finding.long))
            return None if short is None or long is None else (long - short) / versions.old.speed
        if isinstance(finding, FarSpawns):
            return lead_before(finding, versions)
        if not isinstance(finding, NearerFront | BetterGanks):
            return None
        own, other = (versions.old_node(versions.new.nodes[finding.nodes[at]]) for at in (0, -1))
        if isinstance(finding, NearerFront):
            best, worst = map(versions.old_team, (finding.near_team, finding.far_team))
        else:
            best, worst = map(versions.old_team, (finding.favours, finding.against))
        if not (own and other and best and worst and own.is_front and other.is_front):
            return None
        if isinstance(finding, NearerFront):
            return lead_in_seconds(versions.old, (best, worst), (own, other))
        scores = self._was.details["scores"]
        good, poor = scores[best][own.name], scores[worst][other.name]
        return gap_of([good, poor]) * (1 if good > poor else -1)

    def _run_before(self, run: Run) -> float | None:
        """The length of the same run on the old map."""
        team = self._versions.old_team(run.team)
        start, end = map(self._versions.old_node, (run.start, run.end))
        if not (team and start and end):
            return None
        return min(shortest_run(self._versions.old, team, [start], [end]).length, NO_WAY)

    def _allowance(self, finding: Finding) -> float:
        """How much a finding may grow, in its own unit."""
        match finding.size.unit:
            case Unit.SECONDS | Unit.WALK:
                return self._margin
            case Unit.LENGTH:
                return self._margin * self._versions.new.speed
            case Unit.SHARE:
                return self._share
            case _:
                return 0.0
