"""Places and the travel times between them, from a map or from a CSV table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import MapError, number, suggest
from gamespace.mapfile.matrix import TABLE_SUFFIXES, read_matrix
from gamespace.model.space import Space
from gamespace.space import load


class Board:
    """What a game is played on. `space` is None where there is only a table of times."""

    def __init__(self, source: Source) -> None:
        self.space: Space | None
        self.path: Path
        self.name: str
        self.places: list[str]
        self._table: Floats
        if isinstance(source, Board):
            vars(self).update(vars(source))
        elif isinstance(source, Space) or Path(source).suffix.lower() not in TABLE_SUFFIXES:
            self.space = source if isinstance(source, Space) else load(source)
            self.path, self.name = self.space.path, self.space.name
            self.places = list(self.space.nodes)
        else:
            self.space, self.path, self.name = None, Path(source), Path(source).stem
            self.places, self._table = read_matrix(self.path)

    def __repr__(self) -> str:
        return f"<Board {self.name}>"

    def indices(self, places: Sequence[str], what: str, *, distinct: bool = False) -> list[int]:
        """Where places stand in `self.places`. `what` names the setting that they came from."""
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
        """The time from each place (row) to each (column), or inf if there is no way."""
        if self.space is None:
            return self._table
        return self.space.distances(team) / self.space.speed

    def require_ways(
        self, starts: Sequence[int], goals: Sequence[int], team: str | None = None
    ) -> None:
        """Raises MapError unless each start has a way to each goal."""
        for row, column in np.argwhere(np.isinf(self.times(team)[np.ix_(starts, goals)]))[:1]:
            start, goal = self.places[starts[row]], self.places[goals[column]]
            whose = f" for {team}" if team else ""
            advice = "" if self.space else "; give that cell a time"
            raise MapError(self.path, f'there is no way{whose} from "{start}" to "{goal}"{advice}')

    @property
    def unit(self) -> str:
        """What follows a time: " s", or nothing on a map that gives no speed."""
        return " s" if self.space is None or self.space.profile().movement.speed else ""

    def spell(self, time: float) -> str:
        return f"{number(time)}{self.unit}"

    def team_of(self, place: str) -> str | None:
        """Whose place it is. A table of times has no teams."""
        return self.space.nodes[place].team if self.space else None

    def tagged(self, tag: str) -> list[str]:
        """The nodes that have a tag. Raises MapError if there are none."""
        if self.space is None:
            raise MapError(self.path, f'a table of times has no tags, so nothing is "{tag}"')
        nodes = self.space.nodes.values()
        if found := [node.name for node in nodes if tag in node.tags]:
            return found
        known = (known for node in nodes for known in node.tags)
        raise MapError(self.path, f'no node has the tag "{tag}"; {suggest(tag, known)}')


Source = str | PathLike[str] | Space | Board
"""A map, its path, or the path of a CSV table of travel times."""
