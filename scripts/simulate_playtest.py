"""Write the simulated playtest of Twin Rivers: `python -m scripts.simulate_playtest`.

No person played it. Bots walk from their base to resources at random, and some die at the last.
They can wade one ford that the map lacks. A coin decides each round.
"""

import csv
from collections.abc import Iterator
from itertools import product

import numpy as np

import gamespace
from gamespace.mapfile.edit import APPEND, Edit
from gamespace.model.case import Case
from gamespace.model.map import Map
from scripts.draw_manual import ROOT

MAP = ROOT / "maps" / "twin_rivers"
FORD = {"from": [37.0, 28.0], "to": [45.0, 28.0]}
MATCHES, ROUNDS, BOTS = 4, 2, 3  # bots on each team
STEP, SPEED = 0.5, 5  # seconds, and units a second
HEADER = ["match", "round", "time", "player", "team", "x", "y", "event", "winner"]


def life(space: gamespace.Gamespace, team: str, random: np.random.Generator) -> Iterator[list]:
    """Rows of time, x, y and event."""
    goals = [node for node in space.nodes.values() if node.is_resource or node.is_front]
    odds = np.array([node.value + 1 for node in goals])
    here, clock = np.add(space.nodes[f"{team}_base"].at, random.uniform(-2, 2, 2)).tolist(), 0.0
    for at in random.choice(len(goals), 2, replace=False, p=odds / odds.sum()):
        corners = np.array(space.route(here, goals[at]).points)
        lengths = np.append(0, np.cumsum(np.hypot(*np.diff(corners, axis=0).T)))
        pace = STEP * SPEED * min(random.uniform(0.8, 1.15), 1)
        for done in np.arange(0, lengths[-1] + pace, pace):
            here = [round(float(np.interp(done, lengths, axis)), 2) for axis in corners.T]
            yield [clock, *here, ""]
            clock += STEP
        if goals[at].is_resource:
            yield [clock - STEP, *here, "take"]
    if random.random() < 0.5:
        yield [clock - STEP, *here, "death"]


def main() -> None:
    whole, random = gamespace.load(MAP).case.map, np.random.default_rng(0)
    forded = Map.open(whole.document.edited([Edit(("links", APPEND), FORD)]), whole)
    space = gamespace.Gamespace(Case.of(forded))
    with (MAP / "simulated_playtest.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows([["# Simulated by scripts/simulate_playtest.py"], HEADER])
        for when in product(range(1, MATCHES + 1), range(1, ROUNDS + 1)):
            for bot, team in enumerate(space.teams * BOTS):
                for time, *rest in life(space, team, random):
                    writer.writerow([*when, time, f"bot{bot}", team, *rest, ""])
            writer.writerow([*when, *[""] * 6, random.choice(space.teams)])


if __name__ == "__main__":
    main()
