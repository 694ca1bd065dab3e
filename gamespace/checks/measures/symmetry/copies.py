"""Finds the copies of one team's resource on all the other sides of a symmetric map."""

from dataclasses import dataclass
from typing import Self

from gamespace.checks.measures.symmetry.counterparts import layout_between
from gamespace.checks.measures.symmetry.layout import image_on_floor
from gamespace.checks.measures.terms import Coordinates
from gamespace.model.case import Case
from gamespace.model.node import Node


@dataclass(frozen=True)
class Copies:
    """What lies at a resource's image on each other team's side."""

    present: dict[str, Node]  # by team
    missing: dict[str, Coordinates]  # by team: where its copy belongs
    is_whole: bool  # whether no third team has a copy that could not be found

    @classmethod
    def of(cls, case: Case, node: Node, team: str, resources: list[Node]) -> Self:
        """The copies of a team's resource. A map with no symmetry has none, and misses none."""
        present, missing, shared = {}, {}, 0
        for other in case.teams:
            if other != team and (layout := layout_between(case, team, other)):
                found = layout.at_image(case, node, resources)
                if found is None and (to := image_on_floor(case, layout.symmetry, node)):
                    missing[other] = to
                elif found == node:
                    shared += 1
                elif found is not None:
                    present[other] = found
        known = 1 + len(present) + len(missing) + shared
        return cls(present, missing, len(case.teams) in (2, known))
