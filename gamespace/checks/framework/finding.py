"""A finding is one fault: what it is about, how large it is, and whom it favours."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass

from gamespace.units import Quantity


@dataclass(frozen=True, kw_only=True)
class Finding(ABC):
    """Each kind of fault is a subclass, which holds its numbers and says what to do about it."""

    size: Quantity
    nodes: tuple[str, ...] = ()  # the most responsible first
    links: tuple[int, ...] = ()  # as indices into the map's links
    at: tuple[float, ...] | None = None  # the middle of a region, in the designer's coordinates
    favours: str | None = None
    against: str | None = None  # the team that it harms

    @property
    def identity(self) -> Hashable:
        """What the same fault has in common before and after an edit. Its size may differ."""
        return type(self), frozenset(self.nodes)

    @property
    @abstractmethod
    def advice(self) -> str:
        """What to change, as a sentence."""
