"""The compiled search: can the side to move force a draw, or a win?

A value is -1, 0 or 1, so two such questions settle it, and alpha-beta pruning comes down to
stopping at the first step that works. The stack is explicit, so the search can pause at any node.

A side is one integer, with the fields below. The caches are another: two card numbers for each,
the lower first.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamespace.arrays import Ints
from gamespace.jit import helper, kernel

HAND = (1 << 20) - 1  # a bit for each card
USED = 20  # from this bit on, one for each cache
LEFT = 25  # from this bit on, the moves still to make
MAY_DOUBLE, MAY_PASS, HAS_JUST_PASSED = 1 << 28, 1 << 29, 1 << 30
CARD_BITS, CACHE_BITS = 5, 10

NO, YES, PAUSED = 0, 1, 2

_CARD, _CACHE = (1 << CARD_BITS) - 1, (1 << CACHE_BITS) - 1
_CLUBS = 0x11111  # a hexadecimal digit for each rank
_JOKERS = MAY_DOUBLE | MAY_PASS | HAS_JUST_PASSED

# A step is the card given, the card taken, the cache and these flags, with its merit above them.
_AGAIN, _PASS, _MERIT = 1 << 13, 1 << 14, 15
_MOST_STEPS, _MOST_PLIES = 101, 14

# The bits that a row of the transposition table keeps above the caches.
_NEED, _ANSWER = 50, 51


class Search(NamedTuple):
    """The stack, with an entry for each ply; the transposition table; and the move history."""

    mover: Ints
    other: Ints
    caches: Ints
    need: Ints  # the value that the mover must reach: 0 or 1
    untried: Ints  # how many of the ply's steps, or -1 before they are listed
    steps: Ints
    tried: Ints  # the step that the next ply follows from
    depth: Ints  # one number: the ply at which to go on
    table: Ints  # rows of two: the sides; the caches, need and answer. Their count is a power of 2
    successes: Ints  # by need, moves left and cards swapped: how often that step has worked
    strengths: NDArray[np.int16]


def new_search(table_bits: int, strengths: NDArray[np.int16]) -> Search:
    def zeros(*shape: int) -> Ints:
        return np.zeros(shape, np.int64)

    mover, other, caches, need, untried, tried = zeros(6, _MOST_PLIES)
    return Search(
        mover, other, caches, need, untried, zeros(_MOST_PLIES, _MOST_STEPS), tried, zeros(1),
        zeros(1 << table_bits, 2), zeros(2, 6, 1 << CACHE_BITS), strengths,
    )  # fmt: skip


@helper
def push(search: Search, ply: int, mover: int, other: int, caches: int, need: int) -> None:
    """Asks a question at a ply. The mover must have a move left."""
    if _left(other) == 0:
        # The order no longer matters, nor does where the other has been.
        mover, other = mover & ~_JOKERS, other & HAND | 31 << USED
    for cache in range(5):
        if (mover & other) >> (USED + cache) & 1:
            caches &= ~(_CACHE << CACHE_BITS * cache)  # out of play, so more positions are alike
    search.mover[ply], search.other[ply], search.caches[ply] = mover, other, caches
    search.need[ply], search.untried[ply], search.depth[0] = need, -1, ply


@kernel
def resume(search: Search, nodes: int) -> int:
    """The answer to the question at ply 0, or PAUSED after so many nodes."""
    for _ in range(nodes):
        ply = search.depth[0]
        answer = _enter(search, ply) if search.untried[ply] < 0 else PAUSED
        while answer != PAUSED or search.untried[ply] == 0:
            if answer == PAUSED:
                answer = NO
                _store(search, ply, NO)
            if ply == 0:
                return answer
            ply -= 1
            # The two sides' needs differ, so an equal need means that the same side moved again.
            if (answer == YES) == (search.need[ply] == search.need[ply + 1]):
                answer = YES
                _store(search, ply, YES)
                _credit(search, ply)
            else:
                answer = PAUSED
        _try_next(search, ply)
    return PAUSED


@helper
def _left(side: int) -> int:
    return side >> LEFT & 7


@helper
def _may_pass(mover: int, other: int) -> bool:
    return mover & MAY_PASS != 0 and other & HAS_JUST_PASSED == 0


@helper
def _enter(search: Search, ply: int) -> int:
    """A ply's answer if it is in the last round or the table. Else lists its steps: PAUSED."""
    mover, other, caches = search.mover[ply], search.other[ply], search.caches[ply]
    if _left(mover) == 1 and _left(other) == 0:
        goal = search.strengths[other & HAND] + search.need[ply]
        return YES if _best_swap(search, mover, caches) >= goal else NO
    if _left(mover) == _left(other) == 1:
        if _meets_need_in_last_round(search, ply):
            return YES
        search.steps[ply, 0], search.untried[ply] = _PASS, _may_pass(mover, other)
        return PAUSED if _may_pass(mover, other) else NO
    row, sides, rest = _key(search, ply)
    if search.table[row, 0] == sides and search.table[row, 1] & ~(1 << _ANSWER) == rest:
        return int(search.table[row, 1] >> _ANSWER)
    _list_steps(search, ply)
    return PAUSED


@helper
def _best_with(search: Search, side: int, card: int) -> int:
    """The strength of the best hand that comes of taking a card."""
    best, rest, six = 0, side & HAND, side & HAND | 1 << card
    while rest:
        best = max(best, search.strengths[six ^ (rest & -rest)])
        rest &= rest - 1
    return best


@helper
def _best_swap(search: Search, side: int, caches: int) -> int:
    """The strength of the best hand that is one move away."""
    best = 0
    for slot in range(10):
        if not side >> (USED + slot // 2) & 1:
            best = max(best, _best_with(search, side, caches >> CARD_BITS * slot & _CARD))
    return best


@helper
def _meets_need_in_last_round(search: Search, ply: int) -> bool:
    """Whether a swap meets the need when each side has one move left, as at most nodes."""
    mover, other, caches = search.mover[ply], search.other[ply], search.caches[ply]
    need = search.need[ply]
    for slot in range(10):
        here = 1 << USED + slot // 2
        take = caches >> CARD_BITS * slot & _CARD
        if mover & here:
            continue
        # The other's best reply that does not take the card just put down.
        goal = _best_swap(search, other | here, caches)
        if not other & here:
            goal = max(goal, _best_with(search, other, caches >> CARD_BITS * (slot ^ 1) & _CARD))
        for give in range(20):
            if mover >> give & 1:
                held = search.strengths[mover & HAND ^ (1 << give | 1 << take)] - need
                if held >= goal and (other & here or held >= _best_with(search, other, give)):
                    return True
    return False


@helper
def _flush_cards(side: int, other: int, caches: int) -> int:
    """The cards of each suit in which a side might still make a royal flush."""
    in_play, found = (side | other) & HAND, 0
    for slot in range(10):
        if not (side & other) >> (USED + slot // 2) & 1:
            in_play |= 1 << (caches >> CARD_BITS * slot & _CARD)
    for suit in range(4):
        held = (side >> suit & _CLUBS) % 15  # adds up its hexadecimal digits
        if held + _left(side) >= 5 and in_play >> suit & _CLUBS == _CLUBS:
            found |= _CLUBS << suit
    return found


@helper
def _list_steps(search: Search, ply: int) -> None:
    """Lists the mover's swaps, double moves and pass, each with its merit for move ordering."""
    mover, other, caches = search.mover[ply], search.other[ply], search.caches[ply]
    count, need, left = 0, search.need[ply], _left(mover)
    # Cards of one rank are alike unless a royal flush may come of them, so one stands for all.
    plain = ~(_flush_cards(mover, other, caches) | _flush_cards(other, mover, caches))
    plain_rank = -1
    for give in range(20):
        if not mover >> give & 1:
            continue
        if plain >> give & 1:
            if give // 4 == plain_rank:
                continue
            plain_rank = give // 4
        for slot in range(10):
            if mover >> (USED + slot // 2) & 1:
                continue
            take = caches >> CARD_BITS * slot & _CARD
            cards = give | take << CARD_BITS
            held = search.strengths[mover & HAND ^ (1 << give | 1 << take)]
            # What has worked elsewhere goes first, and then the stronger hand.
            merit = search.successes[need, left, cards] * 256 + held // 32
            step = cards | slot // 2 << CACHE_BITS | merit << _MERIT
            search.steps[ply, count] = step
            count += 1
            if mover & MAY_DOUBLE and left > 1:
                search.steps[ply, count] = step | _AGAIN
                count += 1
    if _may_pass(mover, other):
        search.steps[ply, count] = _PASS
        count += 1
    search.untried[ply] = count


@helper
def _try_next(search: Search, ply: int) -> None:
    """Takes the untried step of most merit, and asks the question that follows from it."""
    last = best = search.untried[ply] - 1
    for at in range(last):
        if search.steps[ply, at] > search.steps[ply, best]:
            best = at
    step = search.tried[ply] = search.steps[ply, best]
    search.steps[ply, best], search.untried[ply] = search.steps[ply, last], last

    mover, other = search.mover[ply], search.other[ply] & ~HAS_JUST_PASSED
    caches, need = search.caches[ply], search.need[ply]
    if step & _PASS:
        mover ^= MAY_PASS | HAS_JUST_PASSED
    else:
        give, take, cache = step & _CARD, step >> CARD_BITS & _CARD, step >> CACHE_BITS & 7
        mover = (mover ^ (1 << give | 1 << take | 1 << USED + cache)) - (1 << LEFT)
        pair = caches >> CACHE_BITS * cache & _CACHE
        kept = (pair & _CARD) + (pair >> CARD_BITS) - take
        caches ^= (pair ^ (min(kept, give) | max(kept, give) << CARD_BITS)) << CACHE_BITS * cache
    if step & _AGAIN or _left(other) == 0:
        mover &= ~MAY_DOUBLE
    else:
        mover, other, need = other, mover, 1 - need
    push(search, ply + 1, mover, other, caches, need)


@helper
def _key(search: Search, ply: int) -> tuple[int, int, int]:
    """A question's row in the table, and the whole question in two words."""
    sides = search.mover[ply] | search.other[ply] << 31
    rest = search.caches[ply] | search.need[ply] << _NEED
    mixed = (sides ^ sides >> 29) * 0x2545F4914F6CDD1D + rest * 0x1B03738712FAD5C9
    return (mixed >> 36 ^ mixed >> 17) & len(search.table) - 1, sides, rest


@helper
def _store(search: Search, ply: int, answer: int) -> None:
    row, sides, rest = _key(search, ply)
    search.table[row, 0], search.table[row, 1] = sides, rest | answer << _ANSWER


@helper
def _credit(search: Search, ply: int) -> None:
    """Counts a success for the cards that a ply's step swapped: the history heuristic."""
    step = search.tried[ply]
    if not step & _PASS:
        search.successes[search.need[ply], _left(search.mover[ply]), step & _CACHE] += 1
