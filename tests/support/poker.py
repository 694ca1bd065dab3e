"""CityPoker in plain Python: alpha-beta search with a memo. It shares no code with the solver."""

import csv
from collections import Counter
from functools import cache

DECK = [rank + suit for rank in "TJQKA" for suit in "cdhs"]
SHAPES = [(2, 1, 1, 1), (2, 2, 1), (3, 1, 1), (1, 1, 1, 1, 1), (3, 2), (4, 1)]


@cache
def worth(hand):
    if len({suit for _, suit in hand}) == 1:
        return len(SHAPES), []
    counts = Counter("TJQKA".index(rank) for rank, _ in hand)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    return SHAPES.index(tuple(counts[rank] for rank in ranks)), ranks


def value(first, second, caches, time_model, moves, used=((), ()), jokers=(True, True)):
    """1 if the side with the `first` hand, which is to move, wins; 0 for a draw; else -1."""
    bounds = {}

    # A side is its hand, the caches that it has used, and whether it still has its joker.
    def search(mover, other, caches, may_pass, alpha, beta):
        hand, been, has_joker = mover
        if len(been) == moves == len(other[1]):
            return (worth(hand) > worth(other[0])) - (worth(hand) < worth(other[0]))
        if len(been) == moves:
            return -search(other, mover, caches, False, -beta, -alpha)
        key = mover, other, caches, may_pass
        low, high = bounds.get(key, (-1, 1))
        if low == high or low >= beta:
            return low
        if high <= alpha:
            return high
        best = -1
        for side, piles, again, passed in steps(hand, been, has_joker, caches, may_pass):
            floor = max(alpha, best)
            if again:
                best = max(best, search(side, other, piles, True, floor, beta))
            else:
                best = max(best, -search(other, side, piles, not passed, -beta, -floor))
            if best >= beta:
                break
        bounds[key] = (best if best > alpha else low), (best if best < beta else high)
        return best

    def steps(hand, been, has_joker, caches, may_pass):
        for at, pile in enumerate(caches):
            if at in been:
                continue
            for take in sorted(pile):
                for give in sorted(hand):
                    piles = (*caches[:at], pile ^ {give, take}, *caches[at + 1 :])
                    yield (hand ^ {give, take}, been | {at}, has_joker), piles, False, False
                    if time_model == 2 and has_joker and len(been) + 1 < moves:
                        yield (hand ^ {give, take}, been | {at}, False), piles, True, False
        if time_model == 3 and has_joker and may_pass:
            yield (hand, been, False), caches, False, True

    sides = zip(map(frozenset, (first, second)), map(frozenset, used), jokers, strict=True)
    return search(*sides, tuple(map(frozenset, caches)), True, -1, 1)


def shuffled(chance):
    """Two hands and five caches."""
    deck = chance.sample(DECK, 20)
    return deck[:5], deck[5:10], [deck[at : at + 2] for at in range(10, 20, 2)]


def published_deals(corpus):
    with (corpus / "games" / "citypoker_distributions.csv").open(encoding="utf-8") as file:
        rows = [[row[0], *map(str.split, row[1:])] for row in list(csv.reader(file))[1:]]
    return {name: (first, second, caches) for name, first, second, *caches in rows}


def known_values(corpus):
    """By deal, time model and moves: the independent value, and the published one or None."""
    with (corpus / "games" / "citypoker_results.csv").open(encoding="utf-8") as file:
        return {
            (row["distribution"], int(row["time_model"]), int(row["n"])): (
                int(row["value"]),
                int(row["published"]) if row["published"] else None,
            )
            for row in csv.DictReader(file)
        }
