"""Sweeps an agent's body along arcs with shapely, sharing no code with what finds them."""

import numpy as np
import shapely


def arc(take_off, landing, is_jump, height, distance, step):
    """The feet's positions, at most `step` apart, on the parabola that a jump's sizes give."""
    gravity = 8 * height / distance**2  # at a speed of 1
    upward = gravity * distance / 2 * is_jump
    time = max(np.roots([-gravity / 2, upward, take_off[2] - landing[2]]).real)
    fastest = np.hypot(1, max(upward, gravity * time - upward))
    times = np.linspace(0, time, int(time * fastest / step) + 2)
    feet = take_off + (landing - take_off) * (times / time)[:, None]
    feet[:, 2] = take_off[2] + upward * times - gravity * times**2 / 2
    return feet, time


def hits(faces, feet, radius, height, graze):
    """Whether an upright cylinder at any of some positions is more than `graze` into a face."""
    low, high = faces.min(axis=1), faces.max(axis=1)
    below, above = np.array([radius, radius, -graze]), np.array([radius, radius, height - graze])
    near = ((low < feet.max(axis=0) + above) & (high > feet.min(axis=0) - below)).all(axis=1)
    faces, low, high = faces[near], low[near], high[near]
    meets = (low < feet[:, None] + above) & (high > feet[:, None] - below)
    return any(
        _slice(faces[face], feet[at, 2] + graze, feet[at, 2] + height - graze).distance(
            shapely.Point(feet[at, :2])
        )
        < radius - graze
        for at, face in np.argwhere(meets.all(axis=2))
    )


def _slice(face, low, high):
    """The part of a face between two heights, seen from above."""
    points = [corner for corner in face if low <= corner[2] <= high]
    for tail, head in zip(face, np.roll(face, 1, axis=0), strict=True):
        points += [
            tail + (head - tail) * (level - tail[2]) / (head[2] - tail[2])
            for level in (low, high)
            if (tail[2] - level) * (head[2] - level) < 0
        ]
    return shapely.MultiPoint(np.array(points)[:, :2]).convex_hull


def bad_arcs(space, count, seed=0):
    """Of a sample of the arcs that were found, those that are too long or hit the level."""
    movement, faces = space.case.profile.movement, space.case.map.level.solids
    legs = space.case.profile.anybody.leaps.legs
    legs = np.random.default_rng(seed).permutation(legs[legs["move"] > 0])[:count]
    assert len(legs)
    graze, jump, bad = movement.radius / 12, movement.jump, []
    for leg in legs:
        start, end = leg["take_off"], leg["landing"]
        feet, time = arc(start, end, leg["move"] == 2, jump.height, jump.distance, 3 * graze)
        is_too_long = np.hypot(*(end - start)[:2]) > time + graze or leg["cost"] < time - graze
        if is_too_long or hits(faces, feet, movement.radius, movement.height, graze):
            bad.append((start, end))
    return bad
