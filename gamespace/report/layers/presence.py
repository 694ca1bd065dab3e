"""Where recorded players spent their time."""

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing
from gamespace.model.case import Case
from gamespace.playtest.expected import smoothed
from gamespace.report.layers.recorded import HeatLayer, heat_map

_BLUR = 0.012  # of the floor's diagonal


def shade(case: Case, seconds: Floats) -> Drawing:
    """Shades each patch by its seconds per area, as a multiple of the floor's average."""
    patches = case.profile.patches()
    density = smoothed(patches, seconds, _BLUR * case.map.diagonal)
    average = seconds.sum() / patches.areas.sum()
    return heat_map(case, density / (average or 1), "recorded time; 1 is the average")


LAYER = HeatLayer(lambda heat: heat.presence, shade).named(
    button="Presence",
    title="Recorded presence",
    about="Where recorded players spent their time. Darker is more.",
)
