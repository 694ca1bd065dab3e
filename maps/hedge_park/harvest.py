"""A geogame of your own, in one page: `python maps/hedge_park/harvest.py`.

Fruit lies about the park. A player carries one piece at a time to their own gate, and may swap it
for a better one on the way. Whoever brings home more points wins.
"""

from pathlib import Path

from gamespace.games import Change, Geogame, solve_geogame

GATES = {"blue": "west_gate", "red": "east_gate"}
TREES = {"kiosk": ["apple"], "statue": ["pear"], "jetty": ["melon"]}
POINTS = {"apple": 1, "pear": 2, "melon": 4}


class Harvest(Geogame):
    players = tuple(GATES)

    def lying(self):
        return TREES

    def goals(self, state, player):
        home = [GATES[player]] if state.held(player) else []
        return home + [tree for tree in TREES if self.changes(state, player, tree)]

    def changes(self, state, player, place):
        held = next(iter(state.held(player)), None)
        if place == GATES[player]:
            return [Change(drop=held)]
        better = (fruit for fruit in state.at(place) if POINTS[fruit] > POINTS.get(held, 0))
        return [Change(take=fruit, drop=held) for fruit in better]

    def value(self, state):
        blue, red = (sum(POINTS[fruit] for fruit in state.at(gate)) for gate in GATES.values())
        return blue - red


if __name__ == "__main__":
    park = Path(__file__).parent
    print(solve_geogame(Harvest(), park, list(GATES.values()), sync_time=10, speed_factor=1.1))
