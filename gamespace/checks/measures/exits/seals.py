"""The line round a base that takes the fewest guards."""

from functools import partial

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.measures.exits.enclosures import enclosure
from gamespace.checks.measures.exits.widths import Exits
from gamespace.model.case import Case
from gamespace.navmesh.chokepoints import Cordon

_SHUN_ARCS = 50.0  # a price for arcs at which a cut follows walls if it can


def guards(cordon: Cordon, reach: float) -> float:
    """How many players it takes to guard a cordon, if each guards a width of `reach`."""
    return float(np.round(_guarded(cordon.stretches(), reach).sum() / reach))


def cheapest_seal(case: Case, team: str, exits: Exits, reach: float) -> Cordon:
    """The cordon beyond the exits' radius that takes the fewest guards, and stops every link."""
    return case.narrowed().cached(_cheapest_seal, team, exits.radius, exits.shun, reach)


def _cheapest_seal(case: Case, team: str, radius: float, shun: float, reach: float) -> Cordon:
    cut = partial(enclosure(case, team).cordon, radius, shun=shun, stop_links=True)
    guarded = partial(_guarded, reach=reach)
    # A cut cannot round arcs up to whole guards, so one that shuns arcs is tried as well.
    options = [cut(), cut(guarded), cut(guarded, shun=_SHUN_ARCS)]
    return min(options, key=lambda one: (guards(one, reach), not one.is_wall_to_wall))


def _guarded(widths: Floats, reach: float) -> Floats:
    """What the guards of each passage could cover: they come in whole numbers."""
    return np.asarray(np.ceil(widths / reach - 1e-4) * reach)
