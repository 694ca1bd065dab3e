"""Whether an edit is to blame for a finding about spawns.

A finding has one size for all its spawns, and is listed only while they stand out. So each of them
is measured again on the old map.
"""

from statistics import median_low

from gamespace.changes.resources import Worsening, kind_of_growth
from gamespace.changes.versions import Versions
from gamespace.checks.framework.standings import NOISE
from gamespace.checks.measures.spawns import TEAM_WALKS, FreeSpawns, walks_by_goal
from gamespace.checks.measures.terms import NO_WAY, bases, names_of
from gamespace.checks.reasons.spawn_findings import FarSpawns, RichSpawns, SpawnFinding
from gamespace.model.case import Case


def stray_worsening(finding: SpawnFinding, versions: Versions, margin: float) -> Worsening | None:
    """A finding is worse if any of its strays is farther out of line, by over the margin."""
    old, new = (_misses(case, finding) for case in (versions.old, versions.new))
    for name in finding.strays:
        before = versions.rescaled(old.get(versions.names.nodes.get(name, ""), 0.0))
        if new[name] > before + margin + NOISE * abs(before):
            return kind_of_growth(max(before, 0), margin)
    return None


def lead_before(finding: FarSpawns, versions: Versions) -> float | None:
    """The same difference between the two teams' spawns on the old map, in seconds."""
    best, worst = map(versions.old_team, (finding.favours, finding.against))
    if not (best and worst and (walks := walks_by_goal(versions.old).get(finding.goal))):
        return None
    near, far = (min(TEAM_WALKS[finding.which](walks[team]), NO_WAY) for team in (best, worst))
    return (far - near) / versions.old.speed


def _misses(case: Case, finding: SpawnFinding) -> dict[str, float]:
    """By how many seconds each spawn is out of line in a finding's walk, if the map has that.

    The line is the nearest of the teams' worst spawns or, with no teams, the median spawn.
    """
    if isinstance(finding, FarSpawns):
        by_team = walks_by_goal(case).get(finding.goal, {}) if case.teams else {}
        spawns = [node for team in by_team for node in bases(case, team)]
        walks = [min(walk, NO_WAY) for own in by_team.values() for walk in own]
        line = min([NO_WAY, *map(max, by_team.values())])
    elif case.spawns and (own := FreeSpawns(case).measures.get(finding.which)) is not None:
        sign = -1 if isinstance(finding, RichSpawns) else 1
        spawns, walks = case.spawns, (sign * own.clip(max=NO_WAY)).tolist()
        line = median_low(walks)
    else:
        return {}
    misses = ((walk - line) / case.speed for walk in walks)
    return dict(zip(names_of(spawns), misses, strict=True))
