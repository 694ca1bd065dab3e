"""Places and the travel times between them, from a map or from a CSV table."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import MapError
from gamespace.games.matrix import TABLE_SUFFIXES, read_matrix
from gamespace.model import queries
from gamespace.model.case import Case
from gamespace.phrases import listed, number, suggest
from gamespace.space import Gamespace, load

Names = str | Iterable[str]
"""Names in a list, or in one text such as `a, b, "c, north"`."""

BASE_NAMES = 'their places like "blue base" and "red base"'

_BASE = re.compile(r"(.+?)[\W_]+(?:base|basket)(?:[\W_]*\d+)?|(?:base|basket)[\W_]+(.+)", re.I)
_WORD = re.compile(r"[^\W\d_]+|\d+")


class Board:
    """What a game is played on. `case` is None where there is only a table of times."""

    def __init__(self, source: Source) -> None:
        """Raises MapError if the map or the table cannot be read."""
        self.case: Case | None
        self.path: Path
        self.name: str
        self.places: list[str]
        self._table: Floats
        if isinstance(source, Board):
            vars(self).update(vars(source))  # a copy, so that every game takes any Source
        elif isinstance(source, Gamespace) or Path(source).suffix.lower() not in TABLE_SUFFIXES:
            case = (source if isinstance(source, Gamespace) else load(source)).case
            # A player goes on from each place, so one inside a wall must keep to one side of it.
            if (places := case.map.node_places).sides:
                case = replace(case, map=replace(case.map, node_places=places.nearest_sides))
            self.case = case
            self.path, self.name = self.case.map.path, self.case.map.name
            self.places = list(self.case.nodes)
        else:
            self.case, self.path, self.name = None, Path(source), Path(source).stem
            self.places, self._table = read_matrix(self.path)

    def __repr__(self) -> str:
        return f"<Board {self.name}>"

    def named(self, typed: Names) -> list[str]:
        """The names in a list or a text. A text that is a place's name is not split at commas."""
        return [typed] if isinstance(typed, str) and typed in self.places else names(typed)

    def indices(self, places: Sequence[str], what: str, *, distinct: bool = False) -> list[int]:
        """The indices of some places in `self.places`.

        Raises MapError for an unknown place, naming `what` as the setting that it came from.
        """
        known = {place: index for index, place in enumerate(self.places)}
        problems = [
            f'{what}: "{place}" is not a place; {suggest(place, self.places)}'
            for place in dict.fromkeys(places)
            if place not in known
        ]
        if distinct:
            repeated = [place for place, count in Counter(places).items() if count > 1]
            problems += [f'{what}: "{place}" is there more than once' for place in repeated]
        if problems:
            raise MapError(self.path, *problems)
        return [known[place] for place in places]

    def times(self, team: str | None = None) -> Floats:
        """The seconds from each place (row) to each (column), or inf if there is no way.

        On a map that gives no speed they are lengths, in the map's units.
        """
        if self.case is None:
            return self._table
        return queries.distances(self.case, team) / self.case.speed

    def require_ways(
        self, starts: Sequence[int], goals: Sequence[int], team: str | None = None
    ) -> None:
        """Raises MapError unless each start has a way to each goal."""
        if len(gaps := np.argwhere(np.isinf(self.times(team)[np.ix_(starts, goals)]))):
            row, column = gaps[0]
            start, goal = self.places[starts[row]], self.places[goals[column]]
            whose = f" for {team}" if team else ""
            advice = "" if self.case else "; give that cell a time"
            raise MapError(self.path, f'there is no way{whose} from "{start}" to "{goal}"{advice}')

    @property
    def unit(self) -> str:
        """What follows a time: " s", or nothing on a map that gives no speed."""
        return " s" if self.case is None or self.case.profile.movement.speed else ""

    @property
    def notes(self) -> list[str]:
        return list(self.case.notes) if self.case else []

    def spell(self, time: float) -> str:
        """A time in words, with its unit."""
        return f"{number(time)}{self.unit}"

    def team_of(self, place: str) -> str | None:
        """Whose place it is. A table of times has no teams."""
        return self.case.nodes[place].team if self.case else None

    def bases(self) -> dict[str, list[str]]:
        """Each team's bases. In a table they are named like "blue base" or "blue basket"."""
        bases: dict[str, list[str]] = {}
        if self.case:
            for node in self.case.nodes.values():
                if node.is_base and node.team:
                    bases.setdefault(node.team, []).append(node.name)
            return bases
        spellings: dict[str, str] = {}
        for place in self.places:
            if found := _BASE.fullmatch(place):
                team = found[1] or found[2]
                bases.setdefault(spellings.setdefault(team.casefold(), team), []).append(place)
        return bases

    def starts(self, typed: Names | None, players: Sequence[str]) -> list[str]:
        """Where each player starts. One typed place serves all; by default, the teams' bases."""
        if typed is not None:
            starts = self.named(typed)
            self.indices(starts, "starts")
            if len(starts) not in (1, len(players)):
                problem = f"starts: give one each for {listed(players)}, not {len(starts)}"
                raise MapError(self.path, problem)
            return starts * (len(players) // len(starts))
        if len(bases := self.bases()) < len(players):
            advice = 'tag a node of each team "base"' if self.case else f"name {BASE_NAMES}"
            problem = f"starts: name where {listed(players)} start with --starts, or {advice}"
            raise MapError(self.path, problem)
        # Players who are named after teams start at those teams' bases, whatever their order.
        teams = players if set(players) <= set(bases) else list(bases)[: len(players)]
        return [bases[team][0] for team in teams]

    def is_of_kind(self, place: str, kind: str) -> bool:
        """Whether a node has that tag, or a table's place has that word in its name."""
        if self.case:
            return kind.casefold() in map(str.casefold, self.case.nodes[place].tags)
        return f" {words(kind)} " in f" {words(place)} "

    def chosen(self, typed: Names | None, kind: str, count: int) -> list[str]:
        """The `count` places that were typed, or else those of a kind. Raises MapError."""
        what = f"{kind}s"
        if typed is not None:
            places = self.named(typed)
            self.indices(places, what, distinct=True)
            if len(places) != count:
                raise MapError(self.path, f"{what}: give {count} places, not {len(places)}")
            return places
        places = [place for place in self.places if self.is_of_kind(place, kind)]
        if len(places) != count:
            advice = (
                f'tag {count} nodes "{kind}"' if self.case else f'call them "{kind} 1" and so on'
            )
            problem = f"{what}: found {len(places)}; name {count} with --{what}, or {advice}"
            raise MapError(self.path, problem)
        return places

    def tagged(self, tag: str) -> list[str]:
        """The nodes that have a tag. Raises MapError if there are none."""
        if self.case is None:
            raise MapError(self.path, f'a table of times has no tags, so nothing is "{tag}"')
        nodes = self.case.nodes.values()
        if found := [node.name for node in nodes if tag in node.tags]:
            return found
        known = (known for node in nodes for known in node.tags)
        raise MapError(self.path, f'no node has the tag "{tag}"; {suggest(tag, known)}')


def names(typed: Names) -> list[str]:
    """The names in a list, or in a text with commas.

    >>> names('gate, "mill, north"')
    ['gate', 'mill, north']
    """
    if not isinstance(typed, str):
        return list(typed)
    rows = csv.reader(typed.splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]


def words(name: str) -> str:
    """A name's words and numbers, in small letters with a space between.

    >>> words("Blue_Base2")
    'blue base 2'
    """
    return " ".join(_WORD.findall(name.casefold())) or name


Source = str | PathLike[str] | Gamespace | Board
"""A map, its path, or the path of a CSV table of travel times."""
