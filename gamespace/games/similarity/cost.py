"""What mappings cost."""

import numpy as np

from gamespace.arrays import Floats, Ints


def misfits(a: Floats, b: Floats, mappings: Ints) -> Floats:
    """Each place's part of the cost, for one mapping or for a row of each."""
    gaps = a - b[mappings[..., :, None], mappings[..., None, :]]
    return np.asarray(np.sqrt(np.einsum("...c,...c->...", gaps, gaps)))


def cost(a: Floats, b: Floats, mapping: Ints) -> float:
    """The sum of a mapping's misfits, in the unit of the times.

    Two places 3 apart, mapped on two that are 5 apart, are each out by 2:

    >>> a, b = np.array([[0, 3], [3, 0]]), np.array([[0, 5], [5, 0]])
    >>> cost(a, b, np.array([0, 1]))
    4.0
    """
    return float(misfits(a, b, mapping).sum())


def noise(a: Floats, b: Floats) -> float:
    """Costs that differ by less than this are the same."""
    return 1e-12 * len(a) * (float(max(a.max(), b.max())) or 1.0)


def spread_out(times: Floats) -> Ints:
    """The places, each as far as can be from those before it. A misfit then shows early."""
    apart = times + times.T
    order = [int(apart.sum(axis=1).argmax())]
    away = apart[order[0]].copy()
    while len(order) < len(times):
        away[order] = -1
        order.append(int(away.argmax()))
        np.minimum(away, apart[order[-1]], out=away)
    return np.array(order)
