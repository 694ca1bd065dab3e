"""Where recorded players were faster than any walk allows."""

from gamespace.checks.framework.drawing import Drawing, Line, Ring
from gamespace.checks.framework.registry import Skip
from gamespace.model.case import Case
from gamespace.phrases import counted
from gamespace.report import palette
from gamespace.report.layers.layer import Layer, LineStyle
from gamespace.report.layers.recorded import recorded


def draw(case: Case) -> Drawing:
    if not (cuts := recorded(case).ways):
        raise Skip("none found")
    lines = [
        Line(
            case.map.to_positions([cut.start, cut.end]),
            label="" if cut.is_minor else f"{cut.saving}, {counted(cut.rounds, 'round')}",
            is_fault=not cut.is_minor,
            key="minor jump" if cut.is_minor else "short cut",
        )
        for cut in cuts
    ]
    ends = [
        end
        for cut, line in zip(cuts, lines, strict=True)
        if line.is_fault
        for end in (line.positions[1:] if cut.one_way else line.positions)
    ]
    return Drawing(lines, [Ring(end, is_fault=True, key="where it leads") for end in ends])


LAYER = Layer(
    button="Short cuts",
    title="Short cuts",
    about="Where recorded players were faster than any walk allows.",
    draw=draw,
    style=LineStyle(key="short cut", colour=palette.DROP, through_air=True, most_labels=3),
    is_recorded=True,
)
