"""What a race is run on: each team's baskets, and the ingredients that lie about."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from gamespace.checks.framework.margin import DEFAULT_SHARE, Margin
from gamespace.errors import MapError
from gamespace.games.board import BASE_NAMES, Board, words
from gamespace.games.relay.floor_ways import FloorWays
from gamespace.games.relay.table_ways import TableWays
from gamespace.games.relay.ways import Ways
from gamespace.mapfile.schema import BASE, DEFENSE, FRONT, OBJECTIVE, PINNED, SPAWN, CheckSettings
from gamespace.phrases import listed, suggest

MOST_PLACES = 500
_RESERVED_TAGS = (BASE, FRONT, DEFENSE, OBJECTIVE, SPAWN, PINNED)


class Ingredient(NamedTuple):
    """One thing to fetch. It has the name and the number of the place where it grows."""

    name: str
    kind: str


class Side(NamedTuple):
    """The garden as one team finds it."""

    ways: Ways
    baskets: list[int]
    reach: frozenset[int]  # the places that it can walk to, and back from


class Garden:
    """A board as a race sees it: its teams, their baskets, and the ingredients.

    `places` are the ingredients and then the baskets, each in order of name, so that the order of
    a file decides nothing. `beds` are the places of the ingredients that are needed. `decoys` are
    kinds that nobody needs, and None stands for all other kinds.
    """

    def __init__(
        self, board: Board, need: Sequence[str], teams: Sequence[str], decoys: Sequence[str] | None
    ) -> None:
        self.board, self.need = board, list(need)
        if not need:
            raise MapError(board.path, "need: name at least one kind, such as carrot")
        self._require_once("need", [*need, *(decoys or ())])
        self._require_once("teams", teams)
        every_basket = _baskets(board, teams)
        self.teams = self._teams(every_basket, teams)
        taken = {place for places in every_basket.values() for place in places}
        self.ingredients = self._ingredients(sorted(set(board.places) - taken), decoys)
        self.beds = [at for at, one in enumerate(self.ingredients) if one.kind in need]
        baskets = sorted(place for team in self.teams for place in every_basket[team])
        self.places = [name for name, _ in self.ingredients] + baskets
        if len(self.places) > MOST_PLACES:
            raise MapError(
                board.path,
                f"has {len(self.places)} ingredients and baskets; a race takes {MOST_PLACES}",
            )
        self.sides = {team: self._side(team, every_basket[team]) for team in self.teams}
        self.tie = max(side.ways.tie for side in self.sides.values())
        self._require_reach()
        self.margin = self._margin()

    def spell(self, time: float) -> str:
        """A time for a designer. On a map without a speed it is a length."""
        case = self.board.case
        return str(case.travel(time * case.speed)) if case else f"{time:.1f} s"

    def _margin(self) -> float:
        """The seconds that do not count: the map's margin, or the default one for a table."""
        if case := self.board.case:
            return Margin.of(case.using(matchup=self.teams), CheckSettings()).length / case.speed
        apart = min(
            one.ways.table[np.ix_(one.baskets, other.baskets)].min()
            for one, other in permutations(self.sides.values(), 2)
        )
        return float(DEFAULT_SHARE * apart) if apart < np.inf else 0.0

    def _require_once(self, what: str, names: Sequence[str]) -> None:
        for name, count in Counter(name.casefold() for name in names).items():
            if count > 1:
                raise MapError(self.board.path, f'{what}: "{name}" is there more than once')

    def _teams(self, baskets: dict[str, list[str]], chosen: Sequence[str]) -> list[str]:
        path, case = self.board.path, self.board.case
        for team in chosen:
            if team not in baskets:
                raise MapError(path, f'teams: "{team}" has no basket; {suggest(team, baskets)}')
        teams = list(chosen or (case.matchups()[0].teams if case else baskets))
        if len(teams) > 1:
            return teams
        if chosen:
            raise MapError(path, "teams: a race needs two or more")
        advice = (
            'give each a node with its team and tags = ["base"]' if case else f"name {BASE_NAMES}"
        )
        raise MapError(path, f"a race needs the baskets of two teams; {advice}")

    def _ingredients(self, places: list[str], decoys: Sequence[str] | None) -> list[Ingredient]:
        board, named = self.board, [*self.need, *(decoys or ())]
        found = []
        for place in places:
            kinds = [kind for kind in named if board.is_of_kind(place, kind)]
            if len(kinds) > 1:
                raise MapError(board.path, f'"{place}" is both {listed(kinds)}; make it one kind')
            if not kinds and decoys is None:
                kinds = _own_kinds(board, place)
            if kinds:
                found.append(Ingredient(place, kinds[0]))
        known = [kind for place in places for kind in _own_kinds(board, place)]
        lack = 'no node is tagged "{}"' if board.case else 'no place has "{}" in its name'
        if problems := [
            f"{'need' if kind in self.need else 'decoys'}: {lack.format(kind)}; "
            f"{suggest(kind, known)}"
            for kind in named
            if not any(one.kind == kind for one in found)
        ]:
            raise MapError(board.path, *problems)
        return found

    def _side(self, team: str, baskets: list[str]) -> Side:
        board, on_board = self.board, self.board.indices(self.places, "garden")
        ways: Ways
        if board.case:
            ways = FloorWays(board.case, team, on_board)
        else:
            ways = TableWays(board.times()[np.ix_(on_board, on_board)])
        homes, has_way = sorted(map(self.places.index, baskets)), np.isfinite(ways.table)
        returns = has_way[homes].any(axis=0) & has_way[:, homes].any(axis=1)
        reach = [
            *(at for at in np.flatnonzero(returns).tolist() if at < len(self.ingredients)),
            *homes,
        ]
        if not has_way[np.ix_(reach, reach)].all():
            among = [on_board[place] for place in reach]
            board.require_ways(among, among, team if board.case else None)
        return Side(ways, homes, frozenset(reach))

    def _require_reach(self) -> None:
        """A gate may keep a team from some ingredients, but not from all of a kind."""
        needed = {bed: self.ingredients[bed] for bed in self.beds}
        problems = [
            f'no team has a way from its basket to "{one.name}" and back'
            for at, one in needed.items()
            if not any(at in side.reach for side in self.sides.values())
        ]
        problems = problems or [
            f"{team} has no way from its basket to any {kind} and back"
            for team, side in self.sides.items()
            for kind in self.need
            if not any(one.kind == kind and at in side.reach for at, one in needed.items())
        ]
        if problems:
            raise MapError(self.board.path, *problems)


def _baskets(board: Board, chosen: Sequence[str]) -> dict[str, list[str]]:
    """A map's bases, or a table's places that are named like one or chosen as a team."""
    if board.case:
        return board.bases()
    spellings = {team.casefold(): team for team in chosen}
    baskets = {
        spellings.get(team.casefold(), team): others
        for team, places in board.bases().items()
        if (others := [place for place in places if place not in chosen])
    }
    for place in (place for place in chosen if place in board.places):
        baskets.setdefault(place, []).append(place)
    return baskets


def _own_kinds(board: Board, place: str) -> list[str]:
    """A node's tags that mean nothing to gamespace, or a place's name without its number."""
    if board.case:
        return [tag for tag in board.case.nodes[place].tags if tag not in _RESERVED_TAGS]
    return [words(place).rstrip("0123456789 ") or place]
