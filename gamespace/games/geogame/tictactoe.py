"""GeoTicTacToe: three marks in a line win, and a mark is placed by walking to its cell."""

from collections.abc import Iterable, Sequence

from gamespace.games.geogame.model import Change, Geogame, State

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class TicTacToe(Geogame):
    """The rules of GeoTicTacToe. Each player carries marks, and drops one on a free cell."""

    def __init__(self, cells: Sequence[str]) -> None:
        """`cells` are nine places, row by row."""
        self.cells = list(cells)

    def carried(self, player: str) -> Iterable[str]:
        return [player] * 7  # six marks can hold no line

    def goals(self, state: State, player: str) -> Iterable[str]:
        return [cell for cell in self.cells if not state.at(cell)]

    def changes(self, state: State, player: str, place: str) -> Iterable[Change]:
        return [] if state.at(place) else [Change(drop=player)]

    def is_over(self, state: State) -> bool:
        return self.depth(state) == 9 or bool(self.lines(state))

    def value(self, state: State) -> float:
        """An early win is best, and so is a late loss. Two lines at one instant are a draw."""
        lines = self.lines(state)
        return (("X" in lines) - ("O" in lines)) * (10 - self.depth(state))

    def depth(self, state: State) -> int:
        """The number of marks."""
        return sum(len(state.at(cell)) for cell in self.cells)

    def lines(self, state: State) -> dict[str, list[str]]:
        """The cells of a line, for each player who has one."""
        marks = [state.at(cell) for cell in self.cells]
        return {
            marks[a][0]: [self.cells[a], self.cells[b], self.cells[c]]
            for a, b, c in LINES
            if marks[a] and marks[a] == marks[b] == marks[c]
        }
