"""What can be wrong with where players spawn. The size of each finding is a difference in walks."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from gamespace.checks.framework.finding import Finding
from gamespace.checks.measures.terms import Coordinates
from gamespace.checks.reasons.missing_bases import MissingBases
from gamespace.phrases import listed
from gamespace.units import Quantity


@dataclass(frozen=True, kw_only=True)
class SpawnFinding(Finding):
    """Some spawns are out of place. They are its `nodes`."""

    walks: tuple[Quantity, Quantity]  # theirs, and the one that it is set against
    goal: str  # of those walks, in words
    which: str  # a key of `TEAM_WALKS` or, with no teams, of `FreeSpawns.measures`
    strays: tuple[str, ...]  # those of its `nodes` that would each fail the check alone

    @property
    def subjects(self) -> set[Hashable]:
        return {*self.nodes}

    @property
    def names(self) -> str:
        return listed(self.nodes, most=4)

    def verb(self, singular: str, plural: str) -> str:
        return singular if len(self.nodes) == 1 else plural

    @property
    def figures(self) -> str:
        return f"({self.walks[0]} against {self.walks[1]})"


@dataclass(frozen=True, kw_only=True)
class FarSpawns(SpawnFinding):
    """Some of a team's spawns are far from the action, though its nearest is not."""

    @property
    def identity(self) -> Hashable:
        return FarSpawns, self.against

    @property
    def message(self) -> str:
        if self.size.amount == np.inf:
            return f"{self.against} has no way to {self.goal} from {self.names}"
        return f"{self.comparison}, because of {self.names}"

    @property
    def comparison(self) -> str:
        return (
            f"{self.against}'s {self.which} spawn is {self.size.in_full} farther from {self.goal} "
            f"than {self.favours}'s {self.figures}"
        )

    @property
    def advice(self) -> str:
        if self.size.amount == np.inf:
            return f"Open a way out, or move {self.verb('that spawn', 'those spawns')}."
        return (
            f"Move {self.names} nearer to {self.goal}, or spread {self.favours}'s spawns as widely."
        )


@dataclass(frozen=True, kw_only=True)
class FewerSpawns(FarSpawns):
    """A team lacks the counterparts of its rival's nearer spawns. Its own are in place."""

    missing: MissingBases

    @property
    def subjects(self) -> set[Hashable]:
        return {*self.missing.names}

    @property
    def ringed(self) -> tuple[str, ...]:
        return self.missing.names

    @property
    def missing_at(self) -> tuple[Coordinates, ...]:
        return self.missing.places

    @property
    def message(self) -> str:
        return f"{self.missing.message}: {self.comparison}"

    @property
    def advice(self) -> str:
        return self.missing.advice


@dataclass(frozen=True, kw_only=True)
class FarThoughAlike(FarSpawns):
    """The teams' spawns lie alike among themselves, so what has moved is likely to be a goal."""

    is_symptom = True


@dataclass(frozen=True, kw_only=True)
class FarTeam(FarSpawns):
    """Even a team's nearest spawn is far, so what has moved may be an objective or a resource."""

    is_symptom = True

    @property
    def message(self) -> str:
        if self.size.amount == np.inf:
            return f"{self.against} has no way to {self.goal}"
        return (
            f"all {self.against}'s spawns are farther from {self.goal} than {self.favours}'s, "
            f"the {self.which} by {self.size.in_full} {self.figures}"
        )

    @property
    def advice(self) -> str:
        return (
            f"Move {self.against}'s spawns towards {self.goal}, or {self.favours}'s away from it."
        )


@dataclass(frozen=True, kw_only=True)
class PoorSpawns(SpawnFinding):
    """In a free-for-all, a few spawns are much farther from some goals than all the others."""

    @property
    def message(self) -> str:
        return (
            f"{self.names} {self.verb('is', 'are')} {self.size.in_full} farther from {self.goal} "
            f"than any other spawn {self.figures}"
        )

    @property
    def advice(self) -> str:
        return f"Move {self.names} towards {self.goal}, or put one nearby."


@dataclass(frozen=True, kw_only=True)
class FartherInDuel(SpawnFinding):
    """One of just two spawns is farther from the objectives. Either end may be out of place."""

    rival: str  # the other spawn

    @property
    def message(self) -> str:
        farther = f"{self.size.in_full} farther from {self.goal}"
        return f"{self.names} is {farther} than {self.rival} is {self.figures}"

    @property
    def advice(self) -> str:
        return f"Move {self.goal} towards {self.names}, or {self.names} towards {self.goal}."


@dataclass(frozen=True, kw_only=True)
class RichSpawns(SpawnFinding):
    """In a free-for-all, a few spawns are much nearer to some goals than all the others."""

    @property
    def message(self) -> str:
        return (
            f"{self.names} {self.verb('is', 'are')} {self.size.in_full} nearer to {self.goal} "
            f"than any other spawn {self.figures}"
        )

    @property
    def advice(self) -> str:
        return f"Move {self.names} away from {self.goal}, or spread those out."


@dataclass(frozen=True, kw_only=True)
class RemoteSpawns(SpawnFinding):
    """In a free-for-all, a few spawns are much farther from the other players than any other."""

    precedence = 3

    @property
    def message(self) -> str:
        return (
            f"{self.names} {self.verb('is', 'are')} {self.size.in_full} farther from {self.goal} "
            f"than any other spawn {self.figures}"
        )

    @property
    def advice(self) -> str:
        return f"Move {self.names} towards the other spawns, or open a shorter way there."
