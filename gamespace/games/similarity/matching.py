"""Matches boards, and ranks a designer's own mapping."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.errors import MapError, listed
from gamespace.games.board import Board, Source
from gamespace.games.similarity import exact as branch_and_bound
from gamespace.games.similarity.cost import cost, misfits, noise
from gamespace.principles.result import Result, percent

MOST_PLACES, MOST_CHOICES = 200, 1000  # in A, and in B
MOST_FOR_EXACT = 30  # places in A, even if exactness is asked for
_ALWAYS_COUNTED = math.factorial(10)
_MOST_COUNTED, _COUNTING_SLICES = 10**8, 100  # a few seconds
_SAMPLED_TIMES = 20_000_000  # over all the random mappings that estimate a rank


def is_within_reach(places: int, choices: int) -> bool:
    """Whether the search is exact by default."""
    return math.perm(choices, places) <= (10**13 if places <= 9 else 10**10)


@dataclass(frozen=True, eq=False)
class Side:
    """The places of a board that take part, and the times between them."""

    board: Board
    places: list[str]
    times: Floats


@dataclass(frozen=True)
class Rank:
    """Where a designer's own mapping stands among all."""

    mapping: dict[str, str]
    score: float
    rank: int | None  # 1 + the number of better mappings, or None if they are too many to count
    share_better: float  # of all mappings; without a rank, of a random sample


@dataclass(frozen=True, eq=False, repr=False)
class Match:
    """The best mapping that was found. A lower score is closer, and 0 is the same game."""

    a: Side
    b: Side
    mapping: dict[str, str]  # for each place of A, the place of B that stands for it
    is_proven: bool  # that no mapping is better
    own: Rank | None = None

    @cached_property
    def misfits(self) -> dict[str, float]:
        """How far each place's times are from its counterpart's. The score is their mean."""
        chosen = np.array([self.b.places.index(place) for place in self.mapping.values()])
        amounts = misfits(self.a.times, self.b.times, chosen).tolist()
        return dict(zip(self.mapping, amounts, strict=True))

    @property
    def score(self) -> float:
        return math.fsum(self.misfits.values()) / len(self.mapping)

    @property
    def gap(self) -> float:
        """The score as a share of A's size. A copy of A that is 5% larger has a gap of 5%."""
        size = float(np.linalg.norm(self.a.times, axis=1).mean())
        return self.score / size if size else math.inf if self.score else 0.0

    @property
    def mappings(self) -> int:
        """How many there are to choose from."""
        return math.perm(len(self.b.places), len(self.a.places))

    @property
    def gap_text(self) -> str:
        return percent(round(self.gap, 9)) if self.gap < math.inf else "any size"

    @property
    def verdict(self) -> str:
        return f"score {self.a.board.spell(round(self.score, 9))}, a gap of {self.gap_text}"

    @property
    def table(self) -> list[list[str]]:
        """A header, then each pair of places."""
        rows = [
            [place, self.mapping[place], self.a.board.spell(round(misfit, 9))]
            for place, misfit in self.misfits.items()
        ]
        return [[self.a.board.name, self.b.board.name, "misfit"], *rows]

    def check(self, tolerance: float) -> Result:
        """Passes if the gap is at most `tolerance`, such as 0.05."""
        if not 0 <= tolerance < math.inf:
            raise MapError(self.a.board.path, f"tolerance: {tolerance!r} must be 0 or more")
        header, *rows = self.table
        rows.sort(key=lambda row: -self.misfits[row[0]])
        doubt = "" if self.is_proven else ", not proven best"
        return Result(
            f"{header[1]} against {header[0]}: {self.verdict}{doubt} "
            f"(tolerance {percent(tolerance)})",
            self.gap,
            nodes=[row[0] for row in rows],
            table=[header, *rows],
            advice=f"Move {rows[0][1]} first, or offer more places to choose from.",
            id="match",
            status="pass" if self.gap <= tolerance + 1e-9 else "fail",
            tolerance=tolerance,
        )

    def __repr__(self) -> str:
        return f"<{self.b.board.name} against {self.a.board.name}: {self.verdict}>"


def match(
    a: Source,
    b: Source,
    *,
    tag: str | None = None,
    places: Sequence[str] | None = None,
    team: str | None = None,
    own: Mapping[str, str] | Sequence[str] | None = None,
    exact: bool | None = None,
) -> Match:
    """Finds the places of `b` that play most like those of `a`. Raises MapError on bad input.

    On a map, only nodes with `tag` take part, and the walks are `team`'s. `places` picks those of
    `a` by name. `own` is a mapping to rank: a dict, or places of `b` in the order of `a`'s.
    By default the search is `exact` where `is_within_reach`.
    """
    first, (second,) = _sides(Board(a), [Board(b)], tag, places, team)
    return _match(first, second, None if own is None else _numbered(own, first, second), exact)


def match_all(
    a: Source,
    candidates: Iterable[Source],
    *,
    tag: str | None = None,
    places: Sequence[str] | None = None,
    team: str | None = None,
    exact: bool | None = None,
) -> list[Match]:
    """The match of each candidate to `a`, closest first."""
    first, others = _sides(Board(a), list(map(Board, candidates)), tag, places, team)
    matches = [_match(first, other, None, exact) for other in others]
    return sorted(matches, key=lambda one: round(one.score, 9))


def _sides(
    a: Board, others: list[Board], tag: str | None, places: Sequence[str] | None, team: str | None
) -> tuple[Side, list[Side]]:
    if not any(board.space for board in (a, *others)) and (tag or team):
        raise MapError(a.path, f"a table of times has no {'tags' if tag else 'teams'}")

    def side(board: Board, chosen: Sequence[str] | None, least: int, most: int) -> Side:
        if chosen is None:
            chosen = board.tagged(tag) if tag and board.space else board.places
        indices = board.indices(chosen, "places", distinct=True)
        if len(chosen) < least:
            need = "match at least 2" if board is a else f"{a.name} needs {least}"
            advice = "" if board is a else "; swap the boards, or pick fewer with --places or --tag"
            raise MapError(board.path, f"places: {len(chosen)} are too few; {need}{advice}")
        if len(chosen) > most:
            problem = (
                f"places: {len(chosen)} are more than {most}; pick some with --places or --tag"
            )
            raise MapError(board.path, problem)
        try:
            board.require_ways(indices, indices, team if board.space else None)
        except MapError as error:
            advice = "; leave one out with --tag, or open gates with --team" * bool(board.space)
            raise MapError(board.path, error.problems[0] + advice) from None
        return Side(board, list(chosen), board.times(team)[np.ix_(indices, indices)])

    first = side(a, places, 2, MOST_PLACES)
    return first, [side(other, None, len(first.places), MOST_CHOICES) for other in others]


def _numbered(own: Mapping[str, str] | Sequence[str], a: Side, b: Side) -> Ints:
    if isinstance(own, Mapping):
        _require_in(a, list(own))
        if missing := [place for place in a.places if place not in own]:
            raise MapError(a.board.path, f"mapping: give a place for {listed(missing)} too")
        own = [own[place] for place in a.places]
    if len(own) != len(a.places):
        problem = f"mapping: give a place for each of {listed(a.places)}, not {len(own)}"
        raise MapError(b.board.path, problem)
    _require_in(b, own)
    return np.array([b.places.index(place) for place in own])


def _require_in(side: Side, places: Sequence[str]) -> None:
    side.board.indices(places, "mapping", distinct=True)
    if outside := [place for place in places if place not in side.places]:
        raise MapError(side.board.path, f'mapping: "{outside[0]}" is not among the places matched')


def _match(a: Side, b: Side, own: Ints | None, exact: bool | None) -> Match:
    n, m = len(a.places), len(b.places)
    if exact and n > MOST_FOR_EXACT:
        problem = f"an exact search takes at most {MOST_FOR_EXACT} places, not {n}"
        raise MapError(a.board.path, problem)
    exact = is_within_reach(n, m) if exact is None else exact
    # Of equally good mappings the expected one stands: the designer's, or like name for like.
    alike = set(a.places) <= set(b.places)
    best = np.array([b.places.index(place) for place in a.places]) if alike else np.arange(n)
    best = best if own is None else own
    if not exact or math.perm(m, n) > 10**9:
        from gamespace.games.similarity.heuristic import good  # scipy is slow to load

        best = good(a.times, b.times, best, most_tries=200 if exact else 1500)
    if exact:
        best = branch_and_bound.best(a.times, b.times, best)
    return Match(a, b, _named(best, a, b), exact, None if own is None else _rank(own, a, b))


def _named(mapping: Ints, a: Side, b: Side) -> dict[str, str]:
    return {place: b.places[other] for place, other in zip(a.places, mapping, strict=True)}


def _rank(own: Ints, a: Side, b: Side) -> Rank:
    n, count, own_cost = len(own), math.perm(len(b.places), len(own)), cost(a.times, b.times, own)
    is_small = count <= _ALWAYS_COUNTED
    share = 0.0 if is_small else _share_cheaper(a.times, b.times, own_cost)
    if n <= MOST_FOR_EXACT and share <= _MOST_COUNTED / count:
        slices = math.inf if is_small else _COUNTING_SLICES
        better, is_all = branch_and_bound.count_better(a.times, b.times, own, slices)
        if is_all:
            return Rank(_named(own, a, b), own_cost / n, better + 1, better / count)
    return Rank(_named(own, a, b), own_cost / n, None, share)


def _share_cheaper(a: Floats, b: Floats, limit: float) -> float:
    """In a seeded sample of mappings."""
    n, m, limit = len(a), len(b), limit - noise(a, b)
    random, batch = np.random.default_rng(0), np.tile(np.arange(m), (100, 1))
    shares = [
        np.mean(misfits(a, b, random.permuted(batch, axis=1)[:, :n]).sum(axis=1) < limit)
        for _ in range(max(10, min(_SAMPLED_TIMES // (100 * (n * n + m)), 1000)))
    ]
    return float(np.mean(shares))
