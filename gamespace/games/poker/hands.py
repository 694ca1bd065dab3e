"""Which of two hands is better. In the search a hand is a mask, with a bit for each card."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from gamespace.games.poker.cards import DECK, RANKS, SUITS, Cards

# Weakest first. Twenty cards allow no hand without a pair or a straight, and no lesser flush.
CATEGORIES = (
    "pair", "two pair", "three of a kind", "straight", "full house", "four of a kind", "royal flush"
)  # fmt: skip
# A hand's category, by how many cards it has of each of its ranks.
_BY_COUNTS = {(2, 1, 1, 1): 0, (2, 2, 1): 1, (3, 1, 1): 2, (1,) * 5: 3, (3, 2): 4, (4, 1): 5}
_CATEGORY_STEP = len(RANKS) ** 4  # only a straight has five ranks, and all straights tie

_BITS = {card: 1 << number for number, card in enumerate(DECK)}


def mask(cards: Iterable[str]) -> int:
    """Some cards as a number with a bit for each."""
    return sum(_BITS[card] for card in cards)


def strength(hand: Iterable[str]) -> int:
    """A number that is greater for a better hand, and equal for hands that tie."""
    return int(strengths()[mask(hand)])


def category(hand: Iterable[str]) -> str:
    """What a hand is called.

    >>> category(["As", "Jh", "Jc", "Ts", "Td"])
    'two pair'
    """
    return CATEGORIES[strength(hand) // _CATEGORY_STEP]


def described(hand: Cards) -> str:
    return f"{' '.join(hand)} ({category(hand)})"


@cache
def strengths() -> NDArray[np.int16]:
    """The strength of each hand, by its mask."""
    hands = np.array(list(combinations(range(len(DECK)), 5)))
    shapes, shape_of = np.unique(hands // len(SUITS), axis=0, return_inverse=True)
    table = np.zeros(1 << len(DECK), np.int16)
    table[(1 << hands).sum(axis=1)] = np.array([_of_ranks(s) for s in shapes.tolist()])[shape_of]
    for suit in SUITS:
        table[mask(rank + suit for rank in RANKS)] = (len(CATEGORIES) - 1) * _CATEGORY_STEP
    return table


def _of_ranks(ranks: list[int]) -> int:
    """The strength of a hand that is no flush: its category, and then its ranks as digits."""
    groups = sorted(((count, rank) for rank, count in Counter(ranks).items()), reverse=True)
    kickers = sum(rank * len(RANKS) ** (3 - at) for at, (_, rank) in enumerate(groups[:4]))
    return _BY_COUNTS[tuple(count for count, _ in groups)] * _CATEGORY_STEP + int(kickers)
