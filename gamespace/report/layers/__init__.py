"""What can be drawn over a map.

A layer is one module here that defines `LAYER`, and its name in `NAMES`. The picture, the page, the
editor and the Godot dock all take it from there.
"""

# In the order of their buttons. They are names, so that --help lists them without importing any.
NAMES = [
    "cells",
    "control",
    "travel",
    "traffic",
    "expected",
    "presence",
    "deaths",
    "routes",
    "objectives",
    "spawns",
    "links",
    "ganks",
    "chokepoints",
    "sight",
    "shortcuts",
]
