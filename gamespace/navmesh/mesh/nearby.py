"""Which points are near each other.

For a few thousand points this takes less time than importing scipy's KD-tree does.
"""

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.jit import FULL, kernel, with_room


def close_pairs(rows: Floats, others: Floats, reach: float) -> tuple[Ints, Ints]:
    """Each row and other row that are within `reach` of each other, in the order of the rows."""
    # Along a slant that few walls follow, only a narrow band of the others can be near.
    along, others_along = (0.8 * some[:, 0] + 0.6 * some[:, 1] for some in (rows, others))
    order = np.argsort(others_along)
    limits: Floats = np.c_[along - 1.01 * reach, np.nextafter(along + 1.01 * reach, np.inf)]
    bands = np.searchsorted(others_along[order], limits)

    def attempt(room: int) -> Ints | None:
        pairs = np.empty((2, room), np.int64)
        count = _close_pairs(rows, others[order], bands, reach, pairs)
        return None if count == FULL else pairs[:, :count]

    one, other = with_room(attempt, 64 * len(rows) + 1)
    return one, order[other]


@kernel
def _close_pairs(rows: Floats, others: Floats, bands: Ints, reach: float, pairs: Ints) -> int:
    count = 0
    for one in range(len(rows)):
        for other in range(bands[one, 0], bands[one, 1]):
            square = 0.0
            for axis in range(rows.shape[1]):
                square += (rows[one, axis] - others[other, axis]) ** 2
            if square <= reach * reach:
                if count == pairs.shape[1]:
                    return FULL
                pairs[0, count], pairs[1, count] = one, other
                count += 1
    return count
