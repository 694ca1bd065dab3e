"""Suggested repairs, as text and as JSON."""

from collections.abc import Iterator
from typing import Any

from rich.text import Text

from gamespace.checks.framework.result import Result
from gamespace.phrases import listed, percent
from gamespace.repair.search import Advice


def lines(advice: Advice, *, name_cases: bool) -> Iterator[Text]:
    def name(result: Result) -> str:
        return f"{result.id} ({result.case})" if name_cases else result.id

    if not advice.failing:
        yield Text("No check fails, so there is nothing to repair.", "green")
        return
    yield Text(f"Failing: {listed(map(name, advice.failing), most=12)}", "bold red")
    for place, repair in enumerate(advice.repairs, 1):
        yield Text()
        yield Text(f"{place}. {', and '.join(map(str, repair.edits))}", "bold")
        for old, new in repair.mended:
            gaps = f"the gap goes from {percent(old.gap or 0)} to {percent(new.gap or 0)}"
            yield Text(f"   {name(old)}: {gaps}{', which is accepted' * bool(new.reason)}")
        if repair.left:
            yield Text(f"   still failing: {listed(map(name, repair.left), most=12)}", "yellow")
    yield Text()
    if advice.repairs:
        yield Text("Each was verified by running every check again.")
    else:
        yield Text(
            "No repair was found: no move of a resource or base, or change of value, that was "
            "tried makes a failing check pass and harms no other."
            + " The walls may have to change."
            * (not advice.is_cut_short)
        )
    if advice.is_cut_short:
        yield Text("The search ran out of tries; a larger --tries lets it go on.", "dim")


def data(advice: Advice) -> dict[str, Any]:
    def named(result: Result) -> dict[str, Any]:
        return {key: getattr(result, key) for key in ("id", "movement", "variant", "matchup")}

    repairs = [
        {
            "edits": [{"node": e.name, e.key[-1]: e.new, "message": str(e)} for e in repair.edits],
            "mended": [
                named(old) | {"before": old.gap, "after": new.gap} for old, new in repair.mended
            ],
            "left": [named(result) for result in repair.left],
        }
        for repair in advice.repairs
    ]
    failing = [named(result) for result in advice.failing]
    return {"failing": failing, "repairs": repairs, "cut_short": advice.is_cut_short}
