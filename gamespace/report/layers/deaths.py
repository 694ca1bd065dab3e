"""Where recorded players died."""

from gamespace.report.layers.recorded import HeatLayer

LAYER = HeatLayer(lambda heat: heat.deaths, "deaths").named(
    button="Deaths",
    title="Recorded deaths",
    about="Where recorded players died. Darker is more.",
)
