"""From where a base can be shot at."""

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.measures.terms import SAFE, first_by, floor_walks
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.model.sight import AgentSight


def threat_line(case: Case, base: Node, reach: float) -> Floats | None:
    """The shortest line to a base from floor that a rival can get to and that is not safe."""
    home = case.map.node_places[base.index]
    seen = AgentSight(case.profile).seen(home, reach)
    walks, own = floor_walks(case, seen), case.teams.index(base.team or "")
    is_threat = np.isfinite(np.delete(walks, own, axis=0)).any(axis=0) & (
        first_by(walks, SAFE) != own
    )
    if not is_threat.any():
        return None
    threats = seen.positions[is_threat]
    return np.array(
        [threats[np.linalg.norm(threats - home.positions, axis=1).argmin()], home.positions[0]]
    )
