"""Guesses a 3D file's unit of length, which no format that is read states reliably."""

import math

PERSON = 1.8  # tall, in metres

# The longest side of a level, and the height of a person in the unit that suits it.
_UNITS = [(800, "metres", PERSON), (8000, "inches", 72.0), (math.inf, "centimetres", 180.0)]


def likely_unit(longest_side: float) -> tuple[str, float]:
    """The unit that suits a level of this size, and a person's height in it.

    >>> likely_unit(60), likely_unit(12_000)
    (('metres', 1.8), ('centimetres', 180.0))
    """
    return next((unit, height) for most, unit, height in _UNITS if longest_side < most)
