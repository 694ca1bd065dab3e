"""The findings that several checks on resources share."""

from dataclasses import dataclass

from gamespace.arrays import Bools, Floats
from gamespace.checks.framework.finding import Finding
from gamespace.checks.measures import blame


@dataclass(frozen=True, kw_only=True)
class NearerResource(Finding):
    """One team's walk to a resource is shorter than another's to its counterpart."""

    near: str  # the favoured team's resource
    far: str  # the other team's, which may be the same one

    @property
    def advice(self) -> str:
        best, worst = self.favours, self.against
        if self.near == self.far:
            return f"Move {self.far} towards {worst}'s base, or shorten {worst}'s way there."
        return f"Move {self.near} away from {best}'s base, or {self.far} towards {worst}'s."


def unanswered(
    worth: Floats,
    walks: dict[str, Floats],
    held: dict[str, Bools],
    teams: tuple[str, str],
    resolution: float,
) -> list[int]:
    """One team's resources for which another has none like it, or else only a poorer one."""
    own, other = teams
    nearness = (held[team] / (walks[team] + resolution) for team in teams)
    partner = blame.counterparts(blame.alike(worth), *nearness)
    answer = {at: worth[partner[at]] * held[other][partner[at]] for at in partner if held[own][at]}
    extra = [at for at in sorted(answer) if not answer[at]]
    extra = extra or [at for at in sorted(answer) if answer[at] < worth[at]]
    return sorted(extra, key=lambda at: answer[at] - worth[at])
