"""From where a base can be shot at."""

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.measures.terms import SAFE, first_by, floor_walks
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.model.sight import AgentSight


def threats_to(case: Case, base: Node, reach: float) -> Floats:
    """The positions that see a base, on floor that a rival can get to and that is not safe."""
    seen = AgentSight(case.profile).seen(case.map.node_places[base.index], reach)
    walks, own = floor_walks(case, seen), case.teams.index(base.team or "")
    is_open_to_rivals = np.isfinite(np.delete(walks, own, axis=0)).any(axis=0)
    return np.asarray(seen.positions[is_open_to_rivals & (first_by(walks, SAFE) != own)])


def threat_line(case: Case, base: Node, reach: float) -> Floats | None:
    """The shortest line to a base from any of the `threats_to` it, or None if there is none."""
    home, threats = case.map.node_places[base.index], threats_to(case, base, reach)
    if not len(threats):
        return None
    nearest = threats[np.linalg.norm(threats - home.positions, axis=1).argmin()]
    return np.array([nearest, home.positions[0]])
