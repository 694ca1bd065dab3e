"""Whether an edit is to blame for a finding about a resource and its counterpart.

The two lists of findings cannot tell. A check lists only the pairs that matter most, and pairs the
resources anew after any edit. So each pair of the new list is measured again on the old map.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gamespace.changes.versions import Versions, lead_in_seconds
from gamespace.checks.framework.margin import span
from gamespace.checks.framework.standings import NOISE, gap_of
from gamespace.checks.measures.symmetry.counterparts import resource_pairing
from gamespace.checks.measures.terms import HOME, from_base, wait_of
from gamespace.checks.reasons.resource_findings import ResourceFinding
from gamespace.model.case import Case
from gamespace.model.node import Node

Worsening = Literal["new", "grown", "turned", "unaccepted"]
"""How a fault is worse: it was not there, it was smaller, it was in another team's favour, or it is
much as it was and an `accept` entry covered it."""

Teams = tuple[str, str]  # the favoured one, and the one that is harmed

_ALIKE = 0.2  # resources whose values differ by a larger share were paired for want of better


def kind_of_growth(before: float, allowed: float) -> Worsening:
    """How a lead that has grown is worse, by what it was `before`. Under `allowed` it was none.

    >>> [kind_of_growth(before, allowed=1) for before in (3, 0.5, -3)]
    ['grown', 'new', 'turned']
    """
    if abs(before) <= allowed:
        return "new"
    return "grown" if before > 0 else "turned"


@dataclass(frozen=True)
class ResourceJudge:
    """Tells whether the findings about resources, of one check in one case, have got worse."""

    versions: Versions
    margin: float  # in seconds

    def worsening(self, finding: ResourceFinding) -> Worsening | None:
        """A pair is worse if it differs by more, and the favoured team gains by that."""
        versions, teams = self.versions, (str(finding.favours), str(finding.against))
        best, worst = map(versions.old_team, teams)
        own = versions.old_node(finding.own)
        if best is None or worst is None:
            return "new"
        old_teams = best, worst
        # The resource may have lost its counterpart, and been paired with whatever was left.
        others: list[Node | None] = [finding.counterpart]
        old_others = [versions.old_node(finding.counterpart)]
        if own is not None and own.is_resource:
            partner = _counterpart(versions.old, old_teams, own)
            if gap_of([own.value, partner.value]) <= _ALIKE:
                old_others.append(partner)
                others.append(self._new_node(partner))
        shortest = HOME * span(versions.new)
        now = _advantage(versions.new, teams, [finding.own, *others], shortest)
        before = _advantage(versions.old, old_teams, [own, *old_others], shortest)
        if now < before - NOISE * abs(before):
            return None
        if own is None or not own.is_resource:
            return "new"
        for other, old_other in zip(others, old_others, strict=True):
            if other is None or not other.is_resource:
                return "new"
            if old_other is not None and old_other.is_resource:
                leads = _leads(versions.new, teams, (finding.own, other))
                if how := self._how(leads, _leads(versions.old, old_teams, (own, old_other))):
                    return how
        return None

    def has_edited_any(self) -> bool:
        """Whether any resource came, went or changed, or its walks did by more than the margin."""
        old, new = self.versions.old, self.versions.new
        nodes = [node for node in new.nodes.values() if node.is_resource]
        olds = [one for node in nodes if (one := self.versions.old_node(node))]
        if len(nodes) != sum(node.is_resource for node in old.nodes.values()):
            return True
        if [(n.value, wait_of(n)) for n in nodes] != [(n.value, wait_of(n)) for n in olds]:
            return True
        return any(
            (old_team := self.versions.old_team(team)) is None
            or not np.allclose(
                from_base(new, team, nodes),
                from_base(old, old_team, olds),
                rtol=NOISE,
                atol=self.margin * new.speed,
            )
            for team in new.teams
        )

    def _how(self, now: tuple[float, ...], before: tuple[float, ...]) -> Worsening | None:
        """How the first of a pair's `_leads` that has grown by over its margin is worse."""
        before = self.versions.rescaled(before[0]), *before[1:]
        for lead, old_lead, margin in zip(now, before, (self.margin, self.margin, 0), strict=True):
            allowed = margin + NOISE * abs(lead)
            if lead > allowed and lead - old_lead > allowed:
                return kind_of_growth(old_lead, allowed)
        return None

    def _new_node(self, old: Node) -> Node | None:
        names = self.versions.names.nodes
        return next((self.versions.new.nodes[n] for n in names if names[n] == old.name), None)


def _counterpart(case: Case, teams: Teams, node: Node) -> Node:
    nodes = [one for one in case.nodes.values() if one.is_resource]
    return nodes[int(resource_pairing(case, nodes, *teams).partners[nodes.index(node)])]


def _leads(case: Case, teams: Teams, pair: tuple[Node, Node]) -> tuple[float, float, float]:
    """How much nearer a resource is than its counterpart, how much sooner ready, and richer."""
    own, other = pair
    richer = own.value if own == other else own.value - other.value
    return lead_in_seconds(case, teams, pair), wait_of(other) - wait_of(own), richer


def _advantage(case: Case, teams: Teams, nodes: list[Node | None], shortest: float) -> float:
    """The first team's lead in value / walk over some resources. No walk is under `shortest`."""
    present = list(dict.fromkeys(node for node in nodes if node is not None))
    if not present:
        return 0.0
    own, other = (from_base(case, team, present).clip(min=shortest) for team in teams)
    return float(np.array([node.value for node in present]) @ (1 / own - 1 / other))
