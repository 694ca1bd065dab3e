"""A CityPoker deal: which cards each side starts with, and which lie in each cache."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ValidationError, field_validator

from gamespace.errors import MapError
from gamespace.games.poker.cards import DECK, Cards, in_order, parse_cards
from gamespace.mapfile.fields import Table
from gamespace.mapfile.messages import problems
from gamespace.mapfile.read import read_tables
from gamespace.phrases import listed

CACHES = 5

_UNNAMED = Path("deal")

Typed = str | Sequence[str]
"""Cards as one text, or one by one."""


@dataclass(frozen=True)
class Deal:
    """All twenty cards, highest first in each hand and cache. `parse` and `read` check them."""

    max: Cards
    min: Cards
    caches: tuple[Cards, ...]

    @staticmethod
    def parse(max: Typed, min: Typed, caches: Sequence[Typed]) -> Deal:
        """A deal from cards as people type them. Raises MapError.

        >>> caches = ["Ad Kh", "Ks Qd", "Kd Qh", "Ac Qs", "Kc Qc"]
        >>> Deal.parse("Jc Jh As 10s 10d", "Js Jd Ah Tc Th", caches).max
        ('As', 'Jh', 'Jc', 'Ts', 'Td')
        """
        piles = list(caches) if isinstance(caches, tuple) else caches
        return _validated(_UNNAMED, {"max": max, "min": min, "caches": piles})

    @staticmethod
    def read(location: str | PathLike[str]) -> Deal:
        """The deal in a TOML file. Raises MapError, with all that is wrong."""
        path, advice = Path(location), "give a .toml file with max, min and caches"
        if not path.exists():
            raise MapError(path, f"does not exist; {advice}")
        tables = read_tables(path) if path.suffix.lower() == ".toml" else None
        if tables is None or "source" in tables:
            raise MapError(path, f"is not a deal; {advice}")
        return _validated(path, tables)

    def __str__(self) -> str:
        """As it stands in a deal file."""
        max_hand, min_hand, *caches = (f'"{" ".join(pile)}"' for pile in self.piles)
        return f"max = {max_hand}\nmin = {min_hand}\ncaches = [{', '.join(caches)}]"

    @property
    def piles(self) -> tuple[Cards, ...]:
        return self.max, self.min, *self.caches


DealSource = Deal | str | PathLike[str]
"""A deal, or the path of its file."""


def open_deal(source: DealSource) -> tuple[Deal, Path]:
    """The deal, checked, and the path to name in errors about it."""
    if isinstance(source, Deal):
        return Deal.parse(source.max, source.min, source.caches), _UNNAMED
    return Deal.read(source), Path(source)


def _cards(typed: Any) -> Cards:
    if isinstance(typed, list | tuple) and all(isinstance(card, str) for card in typed):
        typed = " ".join(typed)
    if not isinstance(typed, str):
        raise ValueError('must be cards in quotes, such as "Ah Kd"')
    return parse_cards(typed)


def _pile(size: int, what: str) -> BeforeValidator:
    def check(typed: Any) -> Cards:
        if len(cards := _cards(typed)) != size:
            raise ValueError(f"must have {size} cards, as {what} does, and not {len(cards)}")
        return in_order(cards)

    return BeforeValidator(check)


class _DealFile(Table):
    """The schema of a deal's TOML file."""

    max: Annotated[Cards, _pile(5, "each hand")]
    min: Annotated[Cards, _pile(5, "each hand")]
    caches: list[Annotated[Cards, _pile(2, "each cache")]]

    @field_validator("caches")
    @classmethod
    def _are_five(cls, caches: list[Cards]) -> list[Cards]:
        if len(caches) != CACHES:
            raise ValueError(f"must have {CACHES} entries, and not {len(caches)}")
        return caches


def _validated(path: Path, tables: dict[str, Any]) -> Deal:
    repeats = list(_repeats(tables))
    try:
        file = _DealFile.model_validate(tables)
    except ValidationError as error:
        raise MapError(path, *problems(error, _DealFile), *repeats) from None
    deal = Deal(file.max, file.min, tuple(file.caches))
    if repeats:
        absent = [card for card in DECK if not any(card in pile for pile in deal.piles)]
        raise MapError(path, *repeats, f"that leaves out {listed(absent)}; deal each card once")
    return deal


def _repeats(tables: dict[str, Any]) -> Iterator[str]:
    """A message for each card that is dealt twice, even in a file that has other faults."""
    piles = {key: tables.get(key) for key in ("max", "min")}
    if isinstance(caches := tables.get("caches"), list):
        piles |= {f"caches[{at}]": cache for at, cache in enumerate(caches)}
    keys = defaultdict(list)
    for key, typed in piles.items():
        with suppress(ValueError):
            for card in _cards(typed):
                keys[card].append(key)
    for card, where in keys.items():
        if len(where) > 1:
            yield f"{card} is dealt more than once, in {listed(dict.fromkeys(where))}"
