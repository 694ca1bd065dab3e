"""Where recorded players died."""

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing
from gamespace.model.case import Case
from gamespace.phrases import number
from gamespace.report.layers.recorded import HeatLayer, heat_map

_REACH = 0.02  # of the floor's diagonal


def shade(case: Case, deaths: Floats) -> Drawing:
    """Shades each patch by the number of deaths near it. The reach is rounded for the key."""
    reach = float(f"{_REACH * case.map.diagonal:.2g}")
    nearby = case.profile.patches().gather(deaths, reach)
    return heat_map(case, nearby, f"deaths within a distance of {number(reach)}")


LAYER = HeatLayer(lambda heat: heat.deaths, shade).named(
    button="Deaths",
    title="Recorded deaths",
    about="Where recorded players died. Darker is more.",
)
