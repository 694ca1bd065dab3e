"""Plays GeoTicTacToe over sync times and speed factors, to find where it is worth playing."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby, product
from typing import Literal, NamedTuple

import numpy as np

from gamespace.checks.framework.result import Result
from gamespace.errors import MapError
from gamespace.games.board import Board, Names, Source
from gamespace.games.geogame.clock import TICKS, Phase, Position
from gamespace.games.geogame.kernel import Course, new_stack, solve_all
from gamespace.games.geogame.play import DRAW, Play, best_play
from gamespace.games.geogame.setup import Setup, require_possible
from gamespace.games.geogame.tictactoe import TicTacToe
from gamespace.phrases import listed
from gamespace.progress import announce

Kind = Literal["race", "challenging", "board game", "toss-up", "upset"]

MOST_SETTINGS = 100_000
SPEED_FACTORS = tuple(hundredths / 100 for hundredths in range(101, 121))
_LONGEST_RACE = 5  # marks: the winner's three, and two that did not stop them
_BATCH = 250  # settings between two reports of progress


class Setting(NamedTuple):
    """The outcome of best play at one sync time and speed factor."""

    sync_time: float
    speed_factor: float
    winner: str  # X, O or draw
    depth: int  # the number of marks
    kind: Kind
    value: float  # to X: 10 - depth for a win, and the mean over any tosses

    @property
    def outcome(self) -> str:
        if self.kind == "toss-up":
            return "neither is ahead"
        ending = "a draw" if self.winner == DRAW else f"{self.winner} wins"
        return f"{ending} at mark {self.depth}"


class Sweep(Result):
    """The outcomes of all settings. It is true if some sync time can be recommended."""

    def __init__(
        self,
        board: Board,
        cells: Sequence[str],
        starts: Sequence[str],
        sync_times: Sequence[float] | None,
        speed_factors: Sequence[float],
    ) -> None:
        self.board, self.game, self.starts = board, TicTacToe(cells), list(starts)
        self._cells = board.indices(cells, "cells", distinct=True)
        setup, times = self._setup(0, 1), []
        for player, start in enumerate(board.indices(starts, "starts")):
            board.require_ways([*self._cells, start], self._cells, setup.team(player))
            times.append(setup.times(player)[np.ix_([*self._cells, start], self._cells)])
        self._course = Course.of(np.array(times))
        if sync_times is None:
            sync_times = _likely_sync_times(self._course.times[:, :9].max())
        if (count := len(sync_times) * len(speed_factors)) > MOST_SETTINGS:
            problem = f"{count:,} settings are more than {MOST_SETTINGS:,}; take longer steps"
            raise MapError(board.path, problem)
        require_possible(board, sync_times, speed_factors)
        self.sync_times = sorted({float(time) for time in sync_times})
        self.speed_factors = sorted({float(factor) for factor in speed_factors})
        self.settings = self._solve(list(product(self.sync_times, self.speed_factors)))
        nearest = self.typical.sync_time
        super().__init__(
            self.verdict[0].lower() + self.verdict[1:],
            1 - self.shares[nearest],
            table=self._faults([one for one in self.settings if one.sync_time == nearest]),
            id="tictactoe",
            status="pass" if self.recommended else "fail",
        )

    def at(self, sync_time: float, speed_factor: float) -> Setting:
        """The outcome of one setting, which need not be in the sweep."""
        require_possible(self.board, [sync_time], [speed_factor])
        return self._solve([(sync_time, speed_factor)])[0]

    def play(self, sync_time: float, speed_factor: float) -> Play:
        """One best play of a setting."""
        stack, setting = new_stack(), np.array([[sync_time, speed_factor]], np.float64)
        values, tied = np.empty(1), np.empty(1, np.bool_)

        def compiled_value(position: Position) -> float | None:
            """The kernel's value of a position, unless it is one that the kernel cannot hold."""
            if any(runner.phase > Phase.MOVING for runner in position.runners):
                return None
            piles = [position.holdings[2 + cell] for cell in self._cells]
            for player, (phase, place, left) in enumerate(position.runners):
                mark = (self.game.players[player],)
                stack["marks"][0, player] = sum(1 << c for c in range(9) if piles[c] == mark)
                stack["place"][0, player] = [*self._cells, place].index(place)
                stack["left"][0, player] = left / TICKS
                stack["is_moving"][0, player] = phase == Phase.MOVING
            solve_all(self._course, setting, stack, values, tied)
            return float(values[0])

        # A dead heat is shown only where best play cannot avoid it.
        setup = self._setup(sync_time, speed_factor)
        return best_play(
            self.game, setup, compiled_value, lambda end: len(self.game.lines(end)) < 2
        )

    @cached_property
    def recommended(self) -> list[float]:
        """The sync times at which the game is challenging at every speed factor."""
        return [time for time, share in self.shares.items() if share == 1]

    @cached_property
    def shares(self) -> dict[float, float]:
        """For each sync time, the share of the speed factors at which the game is challenging."""
        by_time = groupby(self.settings, lambda setting: setting.sync_time)
        return {time: _challenging_share(list(settings)) for time, settings in by_time}

    @property
    def verdict(self) -> str:
        if self.recommended:
            return f"Recommended sync time: {self.spans(self.recommended)}"
        if most := max(self.shares.values()):
            best = self.spans([time for time, share in self.shares.items() if share == most])
            return (
                f"No sync time suits every speed factor; {best} suits {math.floor(100 * most)}% "
                "of them"
            )
        return f"No sync time suits: {_advice(self.settings)}"

    @property
    def typical(self) -> Setting:
        """A setting from the middle of the most suitable ones."""
        most = max(self.shares.values())
        times = [time for time, share in self.shares.items() if share == most]
        settings = [one for one in self.settings if one.sync_time == times[len(times) // 2]]
        settings = [one for one in settings if one.kind == "challenging"] or settings
        return settings[(len(settings) - 1) // 2]

    def check(self, sync_time: float) -> Result:
        """Passes if the game is challenging with this sync time at every speed factor."""
        require_possible(self.board, [sync_time], self.speed_factors)
        settings = self._solve([(sync_time, factor) for factor in self.speed_factors])
        gap = 1 - _challenging_share(settings)
        kinds = [one.kind for one in _judged(settings) if one.kind != "challenging"]
        games = " or ".join(
            f"{'an' if kind == 'upset' else 'a'} {kind}" for kind in dict.fromkeys(kinds)
        )
        told = f"{games} at {len(kinds)} of {len(settings)} speed factors"
        return Result(
            f"with a sync time of {self.board.spell(sync_time)} the game is "
            + (told if gap else "challenging at every speed factor"),
            gap,
            table=self._faults(settings),
            advice=f"{self.verdict}.",
            id="tictactoe",
            status="fail" if gap else "pass",
        )

    def _faults(self, settings: list[Setting]) -> list[list[str]]:
        """A table of the settings at which the game is not challenging, or [] if there are none."""
        faults = [one for one in _judged(settings) if one.kind != "challenging"]
        rows = [
            [self.board.spell(one.sync_time), f"{one.speed_factor:g}", one.kind, one.outcome]
            for one in faults
        ]
        return [["sync time", "speed factor", "game", "best play"], *rows] if rows else []

    def _setup(self, sync_time: float, speed_factor: float) -> Setup:
        return Setup(self.board, self.game.players, self.starts, sync_time, [1, speed_factor])

    def _solve(self, pairs: list[tuple[float, float]]) -> list[Setting]:
        settings: list[Setting] = []
        values, tied, stack = np.empty(_BATCH), np.empty(_BATCH, np.bool_), new_stack()
        for first in range(0, len(pairs), _BATCH):
            announce(f"Playing setting {first + 1:,} of {len(pairs):,}")
            batch = pairs[first : first + _BATCH]
            solve_all(self._course, np.array(batch, np.float64), stack, values, tied)
            settings += map(self._setting, batch, values.tolist(), tied.tolist())
        return settings

    def _setting(self, pair: tuple[float, float], value: float, is_tied: bool) -> Setting:
        """The outcome that a value stands for. After a tie, only playing the game out tells."""
        end = self.play(*pair).end if is_tied else None
        depth = self.game.depth(end) if end else min(10 - int(abs(value)), 9)
        if value == 0:
            has_line = end and self.game.lines(end)
            return Setting(*pair, DRAW, depth, "toss-up" if has_line else "board game", 0.0)
        kind: Kind = "race" if depth <= _LONGEST_RACE else "challenging"
        is_faster = pair[1] > 1 if value > 0 else pair[1] < 1
        return Setting(
            *pair, "X" if value > 0 else "O", depth, kind if is_faster else "upset", value
        )

    def spans(self, chosen: list[float]) -> str:
        """Some of the sweep's sync times in words, such as "3 to 4 s and 6 s"."""
        wanted = set(chosen)
        runs = [list(run) for is_in, run in groupby(self.sync_times, wanted.__contains__) if is_in]
        spans = (f"{run[0]:g} to {run[-1]:g}" if len(run) > 1 else f"{run[0]:g}" for run in runs)
        return listed(span + self.board.unit for span in spans)


def tictactoe(
    board: Source,
    cells: Names | None = None,
    starts: Names | None = None,
    sync_time: float | Iterable[float] | None = None,
    speed_factor: float | Iterable[float] = SPEED_FACTORS,
) -> Sweep:
    """Solves GeoTicTacToe for each sync time and speed factor. Raises MapError on bad input.

    `cells` are nine places, row by row: by default the nodes tagged "cell". `starts` are X's and
    O's, or one for both: by default the first two teams' bases. O takes `speed_factor` times as
    long as X for a walk. By default the sync times go up to about 1.5 times the longest walk
    between cells.
    """
    board = Board(board)
    times = None if sync_time is None else _several(sync_time)
    cells, starts = board.chosen(cells, "cell", 9), board.starts(starts, TicTacToe.players)
    return Sweep(board, cells, starts, times, _several(speed_factor))


def _several(values: float | Iterable[float]) -> list[float]:
    return list(values) if isinstance(values, Iterable) else [values]


def _likely_sync_times(longest_walk: float) -> list[float]:
    """The sync times to try by default: some 15 to 40 round numbers."""
    last = 1.5 * longest_walk or 1.0
    power = math.floor(math.log10(last / 40))
    digit = next(digit for digit in (1, 2, 5, 10) if last / (digit * 10.0**power) <= 40)
    steps = math.ceil(last / (digit * 10.0**power))
    return [float(f"{at * digit}e{power}") for at in range(steps + 1)]


def _judged(settings: list[Setting]) -> list[Setting]:
    """The settings that count for a sync time. A draw at equal speeds is right, and does not."""
    return [one for one in settings if (one.speed_factor, one.winner) != (1, DRAW)] or settings


def _challenging_share(settings: list[Setting]) -> float:
    judged = _judged(settings)
    return sum(one.kind == "challenging" for one in judged) / len(judged)


def _advice(settings: list[Setting]) -> str:
    kinds = {setting.kind for setting in settings}
    if "upset" in kinds:
        return "a player who is not the faster can win, so move a start"
    if kinds == {"race"}:
        return "each is a race, so try longer ones"
    if "race" not in kinds:
        return "each ends in a draw, so try shorter ones or a greater speed factor"
    return "a race turns straight into a draw, so try finer steps or move a start"
