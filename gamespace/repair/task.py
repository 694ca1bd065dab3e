"""One cause to mend, with all that is known about it."""

from collections.abc import Collection
from dataclasses import dataclass

from gamespace.checks.framework.causes import Cause
from gamespace.model.case import Case
from gamespace.repair.versions import Changes


@dataclass(frozen=True)
class Task:
    """A cause, with what is needed to make proposals for it."""

    case: Case  # the variant, profile and matchup in which the cause was found, `as_teams`
    cause: Cause
    pinned: Collection[str]  # the names of the nodes that must stay as they are
    changes: list[Changes]  # since each earlier version, the latest first
