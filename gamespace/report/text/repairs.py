"""Suggested repairs, as text and as JSON."""

from collections.abc import Iterator
from typing import Any

from rich.text import Text

from gamespace.checks.framework.result import Result
from gamespace.phrases import counted, listed, percent
from gamespace.repair.search import Advice
from gamespace.repair.step import Step
from gamespace.repair.trials import Repair


def lines(advice: Advice, *, name_cases: bool) -> Iterator[Text]:
    """The causes, and then each repair with what it mends."""
    if not advice.failing:
        yield Text("No check fails, so there is nothing to repair.", "green")
        return
    yield Text(f"{counted(len(advice.causes), 'cause')} to mend", "bold red")
    yield from (Text(f"  {cause.message}") for cause in advice.causes)
    if advice.doubts:
        yield Text()
        yield from (Text(doubt, "yellow") for doubt in advice.doubts)
        can_pin = any(step.node and step.doubt for step in advice.repairs[0].steps)
        pin = "--pin the node that is right, or " if can_pin else ""
        yield Text(f"To decide, {pin}name a git revision at which the map was right with --since.")
    for place, repair in enumerate(advice.repairs, 1):
        yield Text()
        yield from _repair(place, repair, len(advice.causes), name_cases)
    yield Text()
    if advice.repairs:
        yield Text("Each was verified by running every check again.")
    else:
        yield Text("No repair was found that mends a cause and harms no other check.")
        hints = dict.fromkeys(cause.advice for cause in advice.causes if cause.advice)
        yield from (Text(f"  {hint}") for hint in hints if not advice.to_build)
    if advice.to_build:
        yield Text("A navmesh has no walls to try this on, so it is not verified. In the level:")
        yield from (Text(f"  {step}", "bold") for step in advice.to_build)
    if advice.is_cut_short:
        yield Text("The search ran out of tries; a larger --tries lets it go on.", "dim")


def _repair(place: int, repair: Repair, causes: int, name_cases: bool) -> Iterator[Text]:
    def name(result: Result) -> str:
        return f"{result.id} ({result.case})" if name_cases else result.id

    for at, step in enumerate(repair.steps):
        yield Text(f"   and {step}" if at else f"{place}. {step}", "bold")
        if step.by_hand:
            yield Text(f"   in the level's own editor: {step.by_hand}")
    yield from (Text(f"   why: {reason}") for reason in repair.reasons)
    if not repair.is_writable:
        yield Text("   build this in the level itself; it was tried on a copy of its geometry")
    if len(repair.causes) < causes:
        yield from (Text(f"   mends: {cause.message}") for cause in repair.causes)
    for old, new in repair.mended:
        gaps = f"the gap goes from {percent(old.gap or 0)} to {percent(new.gap or 0)}"
        accepted = ", which is accepted" if new.reason else ""
        yield Text(f"   {name(old)}: {gaps}{accepted}")
    if repair.left:
        yield Text(f"   still failing: {listed(map(name, repair.left), most=12)}", "yellow")


def data(advice: Advice) -> dict[str, Any]:
    repairs = [
        {
            "edits": [_edit(step) for step in repair.steps],
            "writable": repair.is_writable,
            "why": repair.reasons,
            "causes": [cause.message for cause in repair.causes],
            "mended": [
                _named(old) | {"before": old.gap, "after": new.gap} for old, new in repair.mended
            ],
            "left": [_named(result) for result in repair.left],
        }
        for repair in advice.repairs
    ]
    return {
        "failing": [_named(result) for result in advice.failing],
        "causes": [cause.message for cause in advice.causes],
        "repairs": repairs,
        "doubts": advice.doubts,
        "to_build": [_edit(step) for step in advice.to_build],
        "cut_short": advice.is_cut_short,
    }


def _named(result: Result) -> dict[str, Any]:
    return {key: getattr(result, key) for key in ("id", "movement", "variant", "matchup")}


def _edit(step: Step) -> dict[str, Any]:
    edit = step.edit
    field = {str(edit.key[2]): edit.new} if step.node and edit.key[2:] else {}
    rest = {"key": list(edit.key), "new": edit.new, "variant": edit.variant}
    return {"node": step.node, **field, "message": str(step), **rest}
