"""Suggested repairs as a picture: the map before, and the map after each."""

from functools import partial

from gamespace.checks.framework.drawing import Drawing
from gamespace.model.case import Case
from gamespace.phrases import counted
from gamespace.repair.search import Advice
from gamespace.repair.trials import Repair, case_of
from gamespace.report import palette
from gamespace.report.layers.layer import LineStyle
from gamespace.report.looks import blamed
from gamespace.report.picture.canvas import Canvas
from gamespace.report.picture.figure import compose
from gamespace.report.picture.lead import MESSAGE, NOTE, Paragraph
from gamespace.report.picture.views import View

_MOST_CAUSES, _MOST_STEPS = 4, 4
_CHANGE = LineStyle("change", palette.GAINED)


def repairs_picture(case: Case, advice: Advice, kind: str) -> bytes:
    """Draws the profile and variant that has the first cause."""
    causes, repairs = advice.causes, advice.repairs
    before = case_of(case, causes[0].result) if causes else case
    panels: list[tuple[Case, View]] = [(before, partial(_before, advice))]
    lead = [Paragraph(cause.message, MESSAGE) for cause in causes[:_MOST_CAUSES]]
    lead += [Paragraph(doubt, NOTE) for doubt in advice.doubts]
    for place, repair in enumerate(repairs, 1):
        panels.append((case_of(repair.case, causes[0].result), partial(_after, place, repair)))
        words = [str(step) for step in repair.steps[:_MOST_STEPS]]
        if len(repair.steps) > _MOST_STEPS:
            words.append(f"and {len(repair.steps) - _MOST_STEPS} more")
        why = "".join(f" ({reason})" for reason in repair.reasons)
        lead.append(Paragraph(f"{place}. {'; '.join(words)}{why}"))
    lead += [Paragraph(f"In the level: {step}") for step in advice.to_build]
    found = counted(len(repairs), "repair") if repairs else "no repair was found"
    heading = f"{case.map.name}: {found if causes else 'nothing to repair'}"
    return compose(heading, panels, [], kind, lead=lead)


def _before(advice: Advice, canvas: Canvas) -> str:
    for cause in advice.causes[:1]:
        canvas.draw(Drawing(cause.result.drawing.lines, cause.result.drawing.rings))
    steps = [step for repair in advice.repairs[:1] for step in repair.steps]
    for step in steps + advice.to_build:
        canvas.draw(step.before)
    canvas.nodes([name for cause in advice.causes for name in blamed(cause)])
    return "Before"


def _after(place: int, repair: Repair, canvas: Canvas) -> str:
    canvas.draw(repair.after, _CHANGE)
    canvas.nodes()
    left = len({result.id for result in repair.left})
    return f"After repair {place}: " + (f"{counted(left, 'check')} left" if left else "all pass")
