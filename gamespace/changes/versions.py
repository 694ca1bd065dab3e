"""One case of a map before and after an edit, on which a finding can be measured again."""

from dataclasses import dataclass, replace

from gamespace.changes.names import OldNames
from gamespace.checks.measures.terms import NO_WAY, from_base
from gamespace.model.case import Case
from gamespace.model.node import Node


@dataclass(frozen=True)
class Versions:
    """The same variant, profile and matchup of the old map and the new."""

    old: Case
    new: Case
    names: OldNames

    def as_teams(self) -> "Versions":
        """For a duel, both maps with their spawns as teams. See `Case.as_teams`."""
        if not self.new.is_duel:
            return self
        names = replace(self.names, teams=self.names.nodes)
        return Versions(self.old.as_teams(), self.new.as_teams(), names)

    def old_node(self, node: Node) -> Node | None:
        """The old map's node for one of the new map's, if it has one."""
        return self.old.nodes.get(self.names.nodes.get(node.name, ""))

    def old_team(self, team: str | None) -> str | None:
        """The old name of one of the new map's teams, if it was in play."""
        name = self.names.teams.get(team or "")
        return name if name in self.old.teams else None

    def rescaled(self, seconds: float) -> float:
        """A time on the old map, at the old speed or the new, whichever makes it longer.

        A slower agent makes no lead less fair, and nor does a change of the map's units.
        """
        return max(seconds, seconds * self.old.speed / self.new.speed)


def lead_in_seconds(case: Case, teams: tuple[str, str], nodes: tuple[Node, Node]) -> float:
    """How much sooner the first team reaches the first node than the second does the second."""
    own, other = (
        min(float(from_base(case, team, [node])[0]), NO_WAY)
        for team, node in zip(teams, nodes, strict=True)
    )
    return (other - own) / case.speed
