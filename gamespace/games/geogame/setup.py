"""The parameters of a geogame: its board, starts, sync time and speeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

from gamespace.arrays import Floats
from gamespace.errors import MapError
from gamespace.games.board import Board
from gamespace.phrases import listed

_MOST_SYNC_TIME, _MOST_SPEED_FACTOR = 1e9, 1000


@dataclass(frozen=True)
class Setup:
    """A geogame's board, starts, sync time and speeds.

    Each player walks with the gates of the team that their start belongs to.
    """

    board: Board
    players: Sequence[str]
    starts: Sequence[str]
    sync_time: float
    speed_factors: Sequence[float]  # what each player's travel times are multiplied by

    def __post_init__(self) -> None:
        if len(self.speed_factors) != len(self.players):
            wanted = f"one each for {listed(self.players)}, not {len(self.speed_factors)}"
            raise MapError(self.board.path, f"speed factor: give {wanted}")
        require_possible(self.board, [self.sync_time], self.speed_factors)

    def team(self, player: int) -> str | None:
        return self.board.team_of(self.starts[player])

    def times(self, player: int) -> Floats:
        """A player's moving time from each place to each."""
        return self.board.times(self.team(player)) * self.speed_factors[player]


def require_possible(
    board: Board, sync_times: Sequence[float], speed_factors: Sequence[float]
) -> None:
    """Raises MapError unless there are sync times and speed factors, all within their limits."""
    for what, values, least, most in (
        ("sync time", sync_times, 0, _MOST_SYNC_TIME),
        ("speed factor", speed_factors, 1 / _MOST_SPEED_FACTOR, _MOST_SPEED_FACTOR),
    ):
        if not values:
            raise MapError(board.path, f"{what}: give at least one")
        for value in values:
            if not (isinstance(value, Real) and least <= value <= most):
                problem = f"{what}: {value!r} must be a number from {least} to {most:,.0f}"
                raise MapError(board.path, problem)
