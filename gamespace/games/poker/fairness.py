"""Whether a deal is fair: whether the game is drawn when neither side errs."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from os import PathLike
from typing import NamedTuple

from gamespace.checks.framework.result import Result
from gamespace.games.poker.deal import Deal, DealSource, open_deal
from gamespace.games.poker.hands import described
from gamespace.games.poker.rules import (
    ALTERNATE,
    MAX,
    MIN,
    TIME_MODELS,
    USUAL_MOVES,
    Move,
    Position,
    require_rules,
)
from gamespace.games.poker.solver import Solver
from gamespace.phrases import counted

Some = int | Iterable[int]

_OUTCOMES = {1: "max wins", 0: "draw", -1: "min wins"}


class Case(NamedTuple):
    """A way to play a deal."""

    time_model: int
    moves: int
    first: str = MAX

    def __str__(self) -> str:
        model = f"time model {self.time_model} ({TIME_MODELS[self.time_model]})"
        return f"{counted(self.moves, 'move')} each, {model}, {self.first} first"

    def opening(self, deal: Deal) -> Position:
        return Position.opening(deal, self.time_model, self.moves, self.first)


@dataclass(frozen=True, repr=False, kw_only=True)
class DealVerdict(Result):
    """True if the deal is fair in every case. A value is 1 if max wins, -1 if min does, or 0."""

    deal: Deal
    cases: dict[Case, int]
    shown: Case  # the first case that is unfair, or else the first of all
    best_play: list[Move] = field(default_factory=list)  # in that case

    @property
    def fair(self) -> bool:
        return self.passed

    @property
    def value(self) -> int:
        """The value of the case that is shown, which is 0 only for a fair deal."""
        return self.cases[self.shown]

    def explanation(self, *, whole: bool = True) -> list[str]:
        end = reduce(Position.after, self.best_play, self.shown.opening(self.deal)).seen_by(MAX)
        return [
            *super().explanation(whole=True),
            f"Best play with {self.shown}:" if len(self.cases) > 1 else "Best play:",
            *(f"  {move}" for move in self.best_play),
            *(f"{side.name} ends with {described(side.hand)}" for side in (end.mover, end.other)),
        ]


def solve_deal(
    deal: DealSource,
    time_model: Some = ALTERNATE,
    moves: Some = USUAL_MOVES,
    *,
    either_first: bool = False,
) -> DealVerdict:
    """Solves a deal exactly, for each of some time models and numbers of moves.

    Max moves first. With `either_first` the deal is solved with min moving first as well.

    Here max keeps four aces by swapping its king, and min can reach only four queens:

    >>> from gamespace.games import Deal
    >>> caches = ["Qs Kd", "Kh Ks", "Jd Jh", "Js Td", "Th Ts"]
    >>> deal = Deal.parse("Ac Ad Ah As Kc", "Qc Qd Qh Jc Tc", caches)
    >>> solve_deal(deal, moves=1).value
    1
    """
    deal, where = open_deal(deal)
    cases = cases_of(where, time_model, moves, either_first)
    solver = Solver(max(case.moves for case in cases))
    values = {}
    for at, case in enumerate(cases, 1):
        solver.begin(f"Solving case {at} of {len(cases)}")
        values[case] = solver.value(case.opening(deal)) * (1 if case.first == MAX else -1)
    unfair = [case for case in cases if values[case]]
    shown = (unfair or cases)[0]
    solver.begin("Finding the best play")
    winners = {MAX if values[case] > 0 else MIN for case in unfair}
    return DealVerdict(
        _message(values, unfair),
        id="poker",
        status="fail" if unfair else "pass",
        favours=min(winners) if len(winners) == 1 else None,
        table=_table(values) if len(cases) > 1 else [],
        deal=deal,
        cases=values,
        shown=shown,
        best_play=solver.best_play(shown.opening(deal)),
    )


def cases_of(
    where: str | PathLike[str], time_model: Some, moves: Some, either_first: bool
) -> list[Case]:
    """Each combination, the quickest to solve first. Raises MapError."""
    models, counts = (
        sorted(set(some)) if isinstance(some, Iterable) else [some] for some in (time_model, moves)
    )
    require_rules(where, models, counts)
    combinations = product(counts, models, [MAX, MIN] if either_first else [MAX])
    return [Case(int(model), int(count), first) for count, model, first in combinations]


def _message(values: dict[Case, int], unfair: list[Case]) -> str:
    if len(values) > 1 and unfair:
        return f"the deal is unfair: a side can force a win in {len(unfair)} of {len(values)} cases"
    if len(values) > 1:
        return f"the deal is fair: best play draws in all {len(values)} cases"
    [(case, value)] = values.items()
    if value:
        return f"the deal is unfair: {MAX if value > 0 else MIN} can force a win with {case}"
    return f"the deal is fair: best play draws with {case}"


def _table(values: dict[Case, int]) -> list[list[str]]:
    counts = sorted({case.moves for case in values})
    rows = sorted({(case.time_model, case.first) for case in values})
    return [
        ["time model", "first", *(counted(count, "move") for count in counts)],
        *(
            [f"{model}: {TIME_MODELS[model]}", first]
            + [_OUTCOMES[values[Case(model, count, first)]] for count in counts]
            for model, first in rows
        ),
    ]
