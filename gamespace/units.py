"""Numbers that know their unit. They stay numbers until a sentence or a table prints them."""

import math
from dataclasses import dataclass
from enum import StrEnum

from gamespace.phrases import number, percent


class Unit(StrEnum):
    """What an amount measures. Lengths and areas are in the map's own units."""

    SECONDS = "seconds"
    WALK = "walk"  # the length of a walk, where no speed turns it into seconds
    LENGTH = "length"
    AREA = "area"
    VALUE = "value"  # of resources
    INCOME = "value a minute"
    SHARE = "share"  # from 0 to 1
    COUNT = "count"


@dataclass(frozen=True)
class Quantity:
    """An amount and its unit. It prints as a designer would write it.

    >>> print(Quantity(12.34, Unit.SECONDS), Quantity(0.25, Unit.SHARE), Quantity(3, Unit.INCOME))
    12.3 s 25% 3/min
    >>> print(Quantity(float("inf"), Unit.SECONDS))
    no way
    """

    amount: float
    unit: Unit

    @property
    def seconds(self) -> float | None:
        """The amount, if it is a time. Where no speed is given, a walk takes 1 s a unit."""
        return self.amount if self.unit in (Unit.SECONDS, Unit.WALK) else None

    @property
    def in_full(self) -> str:
        """As it stands in a sentence, where a bare length would be unclear."""
        if self.unit not in (Unit.WALK, Unit.LENGTH) or not math.isfinite(self.amount):
            return str(self)
        figure = f"{self.amount:.0f}" if abs(self.amount) >= 10 else f"{self.amount:.2g}"
        return "1 unit" if figure == "1" else f"{figure} units"

    def __str__(self) -> str:
        amount = self.amount
        match self.unit:
            case Unit.SECONDS | Unit.WALK if not math.isfinite(amount):
                return "no way"
            case Unit.SECONDS:
                return f"{amount:.1f} s" if abs(amount) >= 1 else f"{amount:.2f} s"
            case Unit.SHARE:
                return percent(amount)
            case Unit.INCOME:
                return f"{number(amount)}/min"
            case _:
                return number(amount)
