"""From where a base can be shot at."""

import numpy as np

from gamespace.arrays import Floats
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.principles.terms import SAFE, first_by, floor_walks


def threat_line(space: Space, base: Node, reach: float) -> Floats | None:
    """The shortest line to a base from floor that a rival can get to and that is not safe."""
    home = space.spots([base])
    seen = space.lookout().seen(home, reach)
    walks, own = floor_walks(space, seen), space.teams.index(base.team or "")
    is_threat = np.isfinite(np.delete(walks, own, axis=0)).any(axis=0) & (
        first_by(walks, SAFE) != own
    )
    if not is_threat.any():
        return None
    threats = seen.rows[is_threat]
    return np.array([threats[np.linalg.norm(threats - home.rows, axis=1).argmin()], home.rows[0]])
