"""Earlier versions of a map, which show what an edit changed."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gamespace.changes.floor import are_comparable
from gamespace.changes.names import OldNames
from gamespace.changes.snapshot import History
from gamespace.errors import MapError
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.space import load

# The first of these that differs from the files is the version before the latest edit.
_RECENT = {"HEAD": "since the last commit", "HEAD^": "in the last commit"}


@dataclass(frozen=True)
class Earlier:
    """A map as it was. `when` dates what has changed, as in "it moved since the last commit"."""

    case: Case
    when: str


@dataclass(frozen=True)
class Changes:
    """One case of a map as it is, beside the same variant as it was."""

    now: Case
    then: Case
    when: str

    @classmethod
    def since(cls, earlier: Earlier, now: Case) -> "Changes | None":
        """The changes from an earlier version to a case, or None if the two cannot be compared."""
        try:
            then = earlier.case.variant(now.map.variant_name)
        except MapError:
            return None
        return cls(now, then, earlier.when) if are_comparable(then, now) else None

    @cached_property
    def old_nodes(self) -> dict[str, Node]:
        """Each node that was there before as it was then, by its present name."""
        names = OldNames.between(self.then, self.now).nodes
        return {name: self.then.nodes[old] for name, old in names.items()}

    def has_moved(self, node: Node) -> bool:
        """Whether a node is not where it was. One that is new counts as moved."""
        return node.name not in self.old_nodes or self.old_nodes[node.name].at != node.at


@contextmanager
def in_git(path: Path, revision: str | None = None) -> Iterator[list[Earlier]]:
    """The map at a git revision, by default before its latest edit. Empty if there is none.

    Raises MapError only if a revision is given, and the map cannot be read there.
    """
    with ExitStack() as copies:
        if revision is not None:
            yield _at(path, revision, f"since {revision}", copies)
            return
        try:
            recent = (_at(path, one, when, copies) for one, when in _RECENT.items())
            found = next(filter(None, recent), [])
        except MapError:
            found = []
        yield found


def _at(path: Path, revision: str, when: str, copies: ExitStack) -> list[Earlier]:
    """The map at a revision, unless it was as it is now. `copies` keeps its files."""
    then = copies.enter_context(History(revision).snapshot(path))
    if then.path is None or then.lacking:
        raise MapError(path, *then.lacking or [f"did not exist at {revision}"])
    try:
        return [] if then.is_as_on_disk else [Earlier(load(then.path).case, when)]
    except MapError as error:
        why = then.reworded(error.problems[0])
        raise MapError(path, f"was broken at {revision} ({why})") from None
