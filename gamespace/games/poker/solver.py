"""Values and best moves, from the compiled search."""

from collections.abc import Iterable

from gamespace.games.poker import search
from gamespace.games.poker.cards import DECK
from gamespace.games.poker.hands import mask, strengths
from gamespace.games.poker.rules import Move, Position, Side
from gamespace.progress import announce

_NODES = 500_000  # between returns to Python: about a tenth of a second
_MOST_TABLE_BITS = 21  # 32 MB


class Solver:
    """Finds positions' values, and keeps what it learns for any deal and time model.

    `moves` only sets the size of its transposition table.
    """

    def __init__(self, moves: int) -> None:
        self._search = search.new_search(min(4 * moves + 2, _MOST_TABLE_BITS), strengths())
        self._task, self._millions = "", 0.0

    def begin(self, task: str) -> None:
        """Names the work that follows, for the progress line."""
        self._task, self._millions = task, 0.0
        announce(task)

    def value(self, position: Position) -> int:
        """1 if the mover can force a win, 0 if only a draw, and otherwise -1."""
        return int(self.reaches(position, 1)) if self.reaches(position, 0) else -1

    def is_draw(self, position: Position) -> bool:
        return self.reaches(position, 0) and not self.reaches(position, 1)

    def reaches(self, position: Position, need: int) -> bool:
        """Whether the mover can force a value of at least `need`, which is 0 or 1."""
        if position.is_over:
            return position.lead >= need
        slots = (at for cache in position.caches for at in sorted(map(DECK.index, cache)))
        caches = sum(card << search.CARD_BITS * slot for slot, card in enumerate(slots))
        search.push(self._search, 0, _packed(position.mover), _packed(position.other), caches, need)
        while (answer := search.resume(self._search, _NODES)) == search.PAUSED:
            self._millions += _NODES / 1e6
            announce(f"{self._task}: {self._millions:.1f} million positions")
        return answer == search.YES

    def best(self, position: Position, moves: Iterable[Move]) -> tuple[int, Move]:
        """The most that any of some moves can force, and the first of them that does."""
        moves = list(moves)
        for need in range(self.value(position), -1, -1):
            for move in moves:
                if self._keeps(position, move, need):
                    return need, move
        return -1, moves[0]

    def best_play(self, position: Position) -> list[Move]:
        """A game in which neither side errs. Of equally good swaps, each takes the best hand."""
        line: list[Move] = []
        while not position.is_over:
            swaps = [swap for cache in position.mover.open_caches for swap in position.swaps(cache)]
            swaps.sort(key=position.strength_after, reverse=True)
            line.append(self.best(position, position.with_jokers(swaps))[1])
            position = position.after(line[-1])
        return line

    def _keeps(self, position: Position, move: Move, need: int) -> bool:
        """Whether the mover can still force `need` after a move."""
        following = position.after(move)
        if following.mover.name == position.mover.name:
            return self.reaches(following, need)
        return not self.reaches(following, 1 - need)


def _packed(side: Side) -> int:
    """A side as the one integer that the search takes."""
    return (
        mask(side.hand)
        | sum(1 << (search.USED + cache - 1) for cache in side.used)
        | side.left << search.LEFT
        | (search.MAY_DOUBLE if side.may_double else 0)
        | (search.MAY_PASS if side.may_pass else 0)
        | (search.HAS_JUST_PASSED if side.has_just_passed else 0)
    )
