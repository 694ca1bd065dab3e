"""Where recorded players spent their time."""

from gamespace.report.layers.recorded import HeatLayer

LAYER = HeatLayer(lambda heat: heat.presence, "recorded time").named(
    button="Presence",
    title="Recorded presence",
    about="Where recorded players spent their time. Darker is more.",
)
