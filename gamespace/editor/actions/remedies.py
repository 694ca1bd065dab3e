"""Deals with a failure: applies a repair, or accepts it with a reason."""

import math
from collections.abc import Iterator

from gamespace.checks.framework.judging import gap_to_accept
from gamespace.checks.framework.margin import DEFAULT_SHARE
from gamespace.checks.framework.registry import all_checks
from gamespace.checks.framework.result import Result
from gamespace.editor.questions import outcome_of
from gamespace.editor.repairs import advice_on
from gamespace.editor.session import Session
from gamespace.errors import MapError
from gamespace.mapfile.edit import APPEND, Edit
from gamespace.report.web.cases import cases
from gamespace.report.web.encoder import Data


def apply_repair(session: Session, checks: list[str], index: int) -> None:
    """Makes all the edits of one of the repairs that the page was offered."""
    whole = cases(session.document)[0]
    advice = session.worker.ask(
        session.revision, whole, lambda case: advice_on(case, checks, session)
    )
    if not 0 <= index < len(advice.repairs):
        raise MapError(session.draft.path, "There is no such repair. Look for repairs again.")
    if not advice.repairs[index].is_writable:
        raise MapError(session.draft.path, "That repair must be built in the level itself.")
    session.draft.apply(*advice.repairs[index].edits)


def accept(session: Session, checks: list[str], reason: str) -> None:
    """Lets the failures of some checks stand, in every case, for as long as they do not grow."""
    if not reason.strip():
        raise MapError(session.draft.path, "Say why it is accepted. Every verdict will show that.")
    outcome = session.worker.ask(session.revision, cases(session.document)[0], outcome_of)
    failures = [one for one in outcome.results if one.id in checks and one.status == "fail"]
    has_profiles = len(session.document.file.profiles) > 1
    session.draft.apply(*_accepting(failures, reason.strip(), has_profiles))


def _accepting(failures: list[Result], reason: str, has_profiles: bool) -> Iterator[Edit]:
    """An entry for each failure, but none for a variant's that the map's own entry covers."""
    of_the_map: list[tuple[str, Data]] = []
    for failure in sorted(failures, key=lambda one: one.variant is not None):
        entry = _bounds(failure) | ({"movement": [failure.movement]} if has_profiles else {})
        if (failure.id, entry) not in of_the_map:
            key = ("checks", failure.id, "accept", APPEND)
            yield Edit(key, entry | {"reason": reason}, variant=failure.variant)
        if failure.variant is None:
            of_the_map.append((failure.id, entry))


def _bounds(failure: Result) -> Data:
    """The keys of an `accept` entry that covers a failure, with room to grow by the margin."""
    seconds, margin = failure.seconds or 0.0, failure.margin or 0.0
    is_timed = 0 < seconds < math.inf
    gap: float | None = failure.gap or 0.0
    if all_checks()[failure.id].compares:  # a rule's gap counts its faults, and gets no room
        are_all_times = is_timed and all(one.size.seconds for one in failure.findings)
        gap = None if are_all_times else (failure.gap or 0.0) + (DEFAULT_SHARE if margin else 0.0)
    harmed = {*failure.behind, *(one.against for one in failure.findings)}
    bounds = {
        "gap": None if gap is None else gap_to_accept(min(gap, 1)),
        "seconds": math.ceil((seconds + margin) * 100) / 100 if is_timed else None,
        "favours": None if failure.favours in harmed else failure.favours,
        "nodes": failure.nodes or None,
        "matchup": failure.matchup,
    }
    return {key: value for key, value in bounds.items() if value is not None}
