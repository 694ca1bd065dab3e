"""One cause to mend, with all that is known about it."""

from collections.abc import Collection
from dataclasses import dataclass

from gamespace.checks.framework.causes import Cause
from gamespace.model.case import Case
from gamespace.repair.versions import Changes


@dataclass(frozen=True)
class Task:
    """What proposals are made for."""

    case: Case  # that has the cause
    cause: Cause
    pinned: Collection[str]  # the names of the nodes that must stay as they are
    changes: list[Changes]  # since each earlier version, the latest first
