"""What an edit did to a map: its floor, walks, resources and verdicts."""

from gamespace.changes.checks import CheckChange, WorseCause
from gamespace.changes.comparison import Comparison, compare, compare_since
from gamespace.changes.floor import FloorChange
from gamespace.changes.walks import Handover, WalkChange

__all__ = [
    "CheckChange",
    "Comparison",
    "FloorChange",
    "Handover",
    "WalkChange",
    "WorseCause",
    "compare",
    "compare_since",
]
