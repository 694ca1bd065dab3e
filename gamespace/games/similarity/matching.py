"""Matches boards, and ranks a designer's own mapping."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.checks.framework.result import Result
from gamespace.errors import MapError
from gamespace.games.board import Board, Names, Source
from gamespace.games.similarity import exact as branch_and_bound
from gamespace.games.similarity.cost import cost, misfits, noise
from gamespace.phrases import listed, percent

MOST_PLACES, MOST_CHOICES = 200, 1000  # in A, and in B
TOLERANCE = 0.03
MOST_FOR_EXACT = 30  # places in A, even if exactness is asked for
_MOST_WITHOUT_HEURISTIC = 10**9  # mappings; with more, the heuristic gives the search a head start
_ALWAYS_COUNTED = math.factorial(10)  # mappings; among so few, a rank is always exact
_MOST_COUNTED, _COUNTING_SLICES = 10**8, 100  # better mappings, and slices: a few seconds
_SAMPLED_TIMES = 20_000_000  # over all the random mappings that estimate a rank


def is_within_reach(places: int, choices: int) -> bool:
    """Whether the search is exact by default."""
    return math.perm(choices, places) <= (10**13 if places <= 9 else 10**10)


@dataclass(frozen=True, eq=False)
class Side:
    """The places of a board that take part, and the times between them."""

    board: Board
    places: list[str]
    times: Floats  # in B, inf where there is no way
    team: str | None = None
    cut_off: Sequence[str] = ()  # places that were left out

    def joined(self, count: int) -> "Side":
        """The side without the places that cannot be among `count` which all reach each other."""
        is_joined, kept = np.isfinite(self.times + self.times.T), np.arange(len(self.places))
        while not (is_enough := is_joined[np.ix_(kept, kept)].sum(axis=1) >= count).all():
            kept = kept[is_enough]
        places = [self.places[at] for at in kept]
        cut_off = sorted(set(self.places) - set(places))
        return Side(self.board, places, self.times[np.ix_(kept, kept)], self.team, cut_off)

    def require_ways(self, places: Sequence[str], what: str = "places") -> None:
        """Raises MapError unless each of some places has a way to each other."""
        board = self.board
        indices = board.indices(places, what)
        try:
            board.require_ways(indices, indices, self.team if board.case else None)
        except MapError as error:
            advice = "; leave one out with --tag, or open gates with --team" if board.case else ""
            raise MapError(board.path, error.problems[0] + advice) from None


@dataclass(frozen=True)
class Rank:
    """Where a designer's own mapping stands among all."""

    mapping: dict[str, str]
    score: float
    rank: int | None  # 1 + the number of better mappings, or None if they are too many to count
    share_better: float  # of all mappings; without a rank, of a random sample


@dataclass(frozen=True, repr=False, kw_only=True)
class Match(Result):
    """The best mapping that was found. It is true if its gap is within the tolerance."""

    a: Side
    b: Side
    mapping: dict[str, str]  # for each place of A, the place of B that stands for it
    misfits: dict[str, float]  # how far each place's times are from its counterpart's
    score: float  # their mean. Lower is closer, and 0 is the same game
    gap: float  # the score as a share of A's size: 5% for a copy of A that is 5% larger
    is_proven: bool  # that no mapping is better
    own: Rank | None

    @property
    def mappings(self) -> int:
        """How many there are to choose from."""
        return math.perm(len(self.b.places), len(self.a.places))

    @property
    def gap_text(self) -> str:
        return percent(round(self.gap, 9)) if self.gap < math.inf else "any size"

    @property
    def verdict(self) -> str:
        score = self.a.board.spell(round(self.score, 9))
        boards = f"{self.b.board.name} against {self.a.board.name}"
        return f"{boards}: score {score}, a gap of {self.gap_text}"

    @property
    def notes(self) -> list[str]:
        left_out = listed(f'"{place}"' for place in self.b.cut_off)
        return [f"{self.b.board.name}: left out for want of ways: {left_out}"] if left_out else []

    def pairs(self, places: Iterable[str]) -> list[list[str]]:
        """A table of some places of A, with their counterparts."""
        rows = [
            [place, self.mapping[place], self.a.board.spell(round(self.misfits[place], 9))]
            for place in places
        ]
        return [[self.a.board.name, self.b.board.name, "misfit"], *rows]


def match(
    a: Source,
    b: Source,
    *,
    tag: str | None = None,
    places: Names | None = None,
    team: str | None = None,
    own: Mapping[str, str] | Names | None = None,
    exact: bool | None = None,
    tolerance: float = TOLERANCE,
) -> Match:
    """Finds the places of `b` that play most like those of `a`. Raises MapError on bad input.

    On a map, only nodes with `tag` take part, and the walks are `team`'s. `places` picks those of
    `a` by name. `own` is a mapping to rank: a dict, or places of `b` in the order of `a`'s.
    By default the search is `exact` where `is_within_reach`.
    """
    first, (second,) = _sides(Board(a), [Board(b)], tag, places, team)
    _require_tolerance(first, tolerance)
    numbered = None if own is None else _numbered(own, first, second)
    return _judged(_match(first, second, numbered, exact), tolerance)


def match_all(
    a: Source,
    candidates: Iterable[Source],
    *,
    tag: str | None = None,
    places: Names | None = None,
    team: str | None = None,
    exact: bool | None = None,
    tolerance: float = TOLERANCE,
) -> list[Match]:
    """The match of each candidate to `a`, closest first."""
    first, others = _sides(Board(a), list(map(Board, candidates)), tag, places, team)
    _require_tolerance(first, tolerance)
    matches = [_judged(_match(first, other, None, exact), tolerance) for other in others]
    return sorted(matches, key=lambda one: round(one.score, 9))


def _require_tolerance(side: Side, tolerance: float) -> None:
    if not 0 <= tolerance < math.inf:
        raise MapError(side.board.path, f"tolerance: {tolerance!r} must be 0 or more")


def _sides(
    a: Board, others: list[Board], tag: str | None, places: Names | None, team: str | None
) -> tuple[Side, list[Side]]:
    if not any(board.case for board in (a, *others)) and (tag or team):
        raise MapError(a.path, f"a table of times has no {'tags' if tag else 'teams'}")

    def side(board: Board, chosen: Sequence[str] | None, least: int, most: int) -> Side:
        if chosen is None:
            chosen = board.tagged(tag) if tag and board.case else board.places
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
        whole = Side(board, list(chosen), board.times(team)[np.ix_(indices, indices)], team)
        if board is a or len((joined := whole.joined(least)).places) < least:
            whole.require_ways(whole.places)
            return whole
        return joined

    first = side(a, None if places is None else a.named(places), 2, MOST_PLACES)
    return first, [side(other, None, len(first.places), MOST_CHOICES) for other in others]


def _numbered(own: Mapping[str, str] | Names, a: Side, b: Side) -> Ints:
    """A designer's mapping as the index in B of each place of A. Raises MapError."""
    if isinstance(own, Mapping):
        _require_in(a, list(own))
        if missing := [place for place in a.places if place not in own]:
            raise MapError(a.board.path, f"mapping: give a place for {listed(missing)} too")
        own = [own[place] for place in a.places]
    own = b.board.named(own)
    if len(own) != len(a.places):
        problem = f"mapping: give a place for each of {listed(a.places)}, not {len(own)}"
        raise MapError(b.board.path, problem)
    b.require_ways(own, "mapping")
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
    # No way counts as a walk so long that any mapping without it is better.
    longest = max(a.times.max(), b.times[np.isfinite(b.times)].max()) or 1.0
    theirs = np.minimum(b.times, 2 * n**1.5 * longest)
    if not exact or math.perm(m, n) > _MOST_WITHOUT_HEURISTIC:
        from gamespace.games.similarity.heuristic import good  # scipy is slow to load

        best = good(a.times, theirs, best, most_tries=200 if exact else 1500)
    if exact:
        best = branch_and_bound.best(a.times, theirs, best)
    mapping = _named(best, a, b)
    b.require_ways(list(mapping.values()))
    amounts = misfits(a.times, theirs, best).tolist()
    score = math.fsum(amounts) / n
    return Match(
        a=a,
        b=b,
        mapping=mapping,
        misfits=dict(zip(mapping, amounts, strict=True)),
        score=score,
        gap=_gap(score, a.times),
        is_proven=exact,
        own=None if own is None else _rank(own, a, replace(b, times=theirs)),
    )


def _gap(score: float, times: Floats) -> float:
    """A score as a share of a board's size, which is the mean length of its rows of times."""
    if size := float(np.linalg.norm(times, axis=1).mean()):
        return score / size
    return math.inf if score else 0.0


def _judged(found: Match, tolerance: float) -> Match:
    """The match with its verdict, in the words and fields of a check's."""
    worst_first = sorted(found.mapping, key=lambda place: -found.misfits[place])
    doubt = "" if found.is_proven else ", not proven best"
    return replace(
        found,
        id="match",
        status="pass" if found.gap <= tolerance + 1e-9 else "fail",
        message=f"{found.verdict}{doubt} (tolerance {percent(tolerance)})",
        tolerance=tolerance,
        nodes=worst_first,
        table=found.pairs(worst_first),
        advice=f"Move {found.mapping[worst_first[0]]} first, or offer more places to choose from.",
    )


def _named(mapping: Ints, a: Side, b: Side) -> dict[str, str]:
    return {place: b.places[other] for place, other in zip(a.places, mapping, strict=True)}


def _rank(own: Ints, a: Side, b: Side) -> Rank:
    """Counts the mappings that beat `own`, or estimates their share if that would take long."""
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
    """The share of a seeded sample of mappings that cost less than a given one."""
    n, m, limit = len(a), len(b), limit - noise(a, b)
    random, batch = np.random.default_rng(0), np.tile(np.arange(m), (100, 1))
    shares = [
        np.mean(misfits(a, b, random.permuted(batch, axis=1)[:, :n]).sum(axis=1) < limit)
        for _ in range(max(10, min(_SAMPLED_TIMES // (100 * (n * n + m)), 1000)))
    ]
    return float(np.mean(shares))
