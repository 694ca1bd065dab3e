"""A finding is one fault: what it is about, how large it is, and whom it favours."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import ClassVar

from gamespace.units import Quantity

MOST_RINGED = 6
"""How many nodes a picture rings for one fault, since more would hide the map."""


@dataclass(frozen=True, kw_only=True)
class Finding(ABC):
    """One fault. Each kind is a subclass, which holds its numbers and puts them into words."""

    # Of the findings that make one cause, that with the lowest precedence speaks for it.
    precedence: ClassVar[int] = 2
    # A sum over the whole map, which any other fault in the same team's favour may explain.
    is_symptom: ClassVar[bool] = False
    # A symptom that a fault of either team may bring about.
    goes_either_way: ClassVar[bool] = False

    size: Quantity
    nodes: tuple[str, ...] = ()  # the most responsible first
    links: tuple[int, ...] = ()  # as indices into the map's links
    at: tuple[float, ...] | None = None  # the middle of a region, in the designer's coordinates
    favours: str | None = None
    against: str | None = None  # the team that it harms
    own_gap: float | None = None  # if its check makes several comparisons: the gap of this one's
    is_minor: bool = False  # its check would pass, or be accepted, once the others were mended
    is_distinct: bool = False  # it is surely a fault of its own, however many teams there are
    reason: "Finding | None" = None  # for a symptom: the fault that is known to account for it

    @property
    def identity(self) -> Hashable:
        """What the same fault has in common before and after an edit. Its size may differ."""
        return type(self), frozenset(self.nodes)

    @property
    def subjects(self) -> set[Hashable]:
        """Findings that share a subject have one cause. A node's name stands for that node."""
        return {self.identity}

    @property
    def root(self) -> "Finding":
        """The finding that a designer should act on: its reason, or else itself."""
        return self.reason or self

    @property
    def ringed(self) -> tuple[str, ...]:
        """The nodes that a picture of it rings."""
        return self.nodes[:MOST_RINGED]

    @property
    def missing_at(self) -> tuple[tuple[float, ...], ...]:
        """Where the nodes that the map lacks belong, in the designer's coordinates."""
        return ()

    @property
    @abstractmethod
    def message(self) -> str:
        """What is wrong and by how much, as a clause."""

    @property
    @abstractmethod
    def advice(self) -> str:
        """What to change, as a sentence."""


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Leaves out repeats, since two comparisons may find the same fault."""
    first: dict[Hashable, Finding] = {}
    for one in findings:
        first.setdefault((one.identity, one.against), one)
    return list(first.values())


@dataclass(frozen=True, kw_only=True)
class WholeCheck(Finding):
    """A failure that its check does not break down, as a studio's own. Its size is the gap."""

    check: str
    words: str
    own_advice: str = ""

    @property
    def identity(self) -> Hashable:
        return type(self), self.check

    @property
    def message(self) -> str:
        return self.words

    @property
    def advice(self) -> str:
        return self.own_advice


@dataclass(frozen=True, kw_only=True)
class SmallDifferences(Finding):
    """A comparison fails, though no one thing differs by more than the margin."""

    is_symptom = True

    @property
    def message(self) -> str:
        return f"many small differences favour {self.favours} by {self.size} in all"

    @property
    def advice(self) -> str:
        return f"Make {self.against}'s side more like {self.favours}'s, or accept the difference."
