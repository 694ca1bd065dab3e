"""Whether one player can claim two resources without moving."""

from collections.abc import Hashable
from dataclasses import dataclass
from math import comb

import numpy as np

from gamespace.checks.framework.drawing import Drawing, Ring
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Absolute, Skip, check
from gamespace.checks.framework.sentence import Cell, Sentence
from gamespace.checks.measures.overlaps import overlaps
from gamespace.checks.measures.terms import resources, spot
from gamespace.mapfile.fields import NotNegative
from gamespace.model.case import Case
from gamespace.phrases import coordinates, counted, listed
from gamespace.units import Quantity, Unit


class OverlapSettings(Absolute):
    """The settings of resource_overlap."""

    reach: NotNegative = 0
    """A player's range, in map units, which is added to every resource's radius."""


@dataclass(frozen=True, kw_only=True)
class OverlappingClaims(Finding):
    """Two resources can be claimed from `at`. Its size is how far their circles overlap."""

    @property
    def subjects(self) -> set[Hashable]:
        return {(type(self), name) for name in self.nodes}

    @property
    def message(self) -> str:
        return f"{listed(self.nodes)} can both be claimed from {coordinates(self.at or ())}"

    @property
    def advice(self) -> str:
        return f"Move {listed(self.nodes)} {self.size.in_full} farther apart, or cut a radius."


@check(OverlapSettings, place=115, teams=0)
def resource_overlap(case: Case, settings: OverlapSettings) -> Measurement:
    """No point of the floor lies within `radius` + `reach` of two resources."""
    nodes = resources(case)
    radii = np.array([(node.radius or 0) + settings.reach for node in nodes])
    if not radii.any():
        raise Skip("needs a resource with a radius, or a reach under [checks.resource_overlap]")
    findings = [
        OverlappingClaims(
            size=Quantity(depth, Unit.LENGTH),
            nodes=(one.name, other.name),
            at=case.map.to_coordinates(stand[None])[0],
        )
        for one, other, depth, stand in overlaps(case, nodes, radii)
    ]

    rows: list[list[Cell]] = [[*one.nodes, one.size, coordinates(one.at or ())] for one in findings]
    named = {name for finding in findings for name in finding.nodes}
    rings = [
        Ring(spot(case, node), radius, is_fault=node.name in named, key="resource's range")
        for node, radius in zip(nodes, radii, strict=True)
        if radius
    ]
    return Measurement.counting(
        findings,
        comb(len(nodes), 2),
        _summary(len(findings)),
        table=[["resource", "and", "overlap", "stand at"], *rows],
        drawing=Drawing(rings=rings),
    )


def _summary(pairs: int) -> Sentence:
    if not pairs:
        return Sentence("no two resources can be claimed from one spot")
    if pairs == 1:
        return Sentence("{finding}")
    return Sentence("{finding}, and so can {more}", more=counted(pairs - 1, "more pair"))
