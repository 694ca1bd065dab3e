"""Searches for fair deals."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, count, islice

from gamespace.errors import MapError
from gamespace.games.poker.cards import DECK, in_order
from gamespace.games.poker.deal import Deal, DealSource, open_deal
from gamespace.games.poker.fairness import Case, Some, cases_of
from gamespace.games.poker.rules import ALTERNATE, USUAL_MOVES
from gamespace.games.poker.solver import Solver
from gamespace.phrases import counted

USUAL_TRIES = 2000
MOST_TRIES = 1_000_000

_PILE_OF = (0,) * 5 + (1,) * 5 + (2, 2, 3, 3, 4, 4, 5, 5, 6, 6)  # for each of a deal's cards
_PAIRS = [(a, b) for a, b in combinations(range(len(DECK)), 2) if _PILE_OF[a] != _PILE_OF[b]]


@dataclass(frozen=True, repr=False)
class FairDeals:
    """The fair deals that a search found. It is true if there are any."""

    deals: list[Deal]
    tried: int
    cases: list[Case]  # each deal is a draw in all of them
    near: Deal | None

    def __bool__(self) -> bool:
        return bool(self.deals)

    def __repr__(self) -> str:
        return f"<{self}>"

    def __str__(self) -> str:
        found = counted(len(self.deals), "fair deal") if self.deals else "no fair deals"
        return f"{found} among {self.tried:,} tried"


def fair_deals(
    time_model: Some = ALTERNATE,
    moves: Some = USUAL_MOVES,
    *,
    either_first: bool = False,
    count: int = 1,
    seed: int = 1,
    near: DealSource | None = None,
    tries: int = USUAL_TRIES,
) -> FairDeals:
    """Solves shuffled deals until `count` are fair in every case, or `tries` have been tried.

    With `near`, it tries that deal, then each exchange of two of its cards, then more exchanges.
    """
    near, where = open_deal(near) if near else (None, "deal search")
    cases = cases_of(where, time_model, moves, either_first)
    if not 1 <= tries <= MOST_TRIES:
        raise MapError(where, f"tries: must be from 1 to {MOST_TRIES:,}, not {tries}")
    if not 1 <= count <= tries:
        raise MapError(where, f"count: must be from 1 to the {tries:,} tried, not {count}")
    chance, solver = random.Random(seed), Solver(cases[-1].moves)
    found: list[Deal] = []
    for tried, deal in enumerate(islice(_distinct(_candidates(near, chance)), tries), 1):
        solver.begin(f"Found {len(found)} of {count}. Solving deal {tried:,}")
        if all(solver.is_draw(case.opening(deal)) for case in cases):
            found.append(deal)
        if len(found) == count:
            break
    return FairDeals(found, tried, cases, near)


def _candidates(near: Deal | None, chance: random.Random) -> Iterator[list[str]]:
    """An endless series of decks to try, each as max's hand, min's hand and then the caches."""
    while near is None:
        yield chance.sample(DECK, len(DECK))
    deck = [card for pile in near.piles for card in pile]
    yield deck
    for pair in chance.sample(_PAIRS, len(_PAIRS)):
        yield _exchanged(deck, [pair])
    for tried in count():
        exchanges = 2 + (tried // USUAL_TRIES) % len(DECK)  # one more after every USUAL_TRIES
        yield _exchanged(deck, chance.choices(_PAIRS, k=exchanges))


def _exchanged(deck: list[str], pairs: list[tuple[int, int]]) -> list[str]:
    deck = list(deck)
    for a, b in pairs:
        deck[a], deck[b] = deck[b], deck[a]
    return deck


def _distinct(decks: Iterator[list[str]]) -> Iterator[Deal]:
    seen = set()
    for deck in decks:
        caches = tuple(in_order(deck[at : at + 2]) for at in range(10, len(deck), 2))
        deal = Deal(in_order(deck[:5]), in_order(deck[5:10]), caches)
        if (key := str(deal)) not in seen:
            seen.add(key)
            yield deal
