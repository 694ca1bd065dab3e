"""Small gardens, and the exact odds of a race along a line, by playing it a step at a time."""

from collections import Counter
from fractions import Fraction

from tests.support.maps import ROOT, base, node

GARDEN = ROOT / "maps" / "salad_garden"


def grown(**places):
    """Nodes from names such as blue and carrot_2, and points."""
    return {
        name: base(name, *at) if name in ("blue", "red", "green") else node(*at, tags=[kind(name)])
        for name, at in places.items()
    }


def kind(name):
    return name.split("_")[0]


def row(maps, length=100, **places):
    """A garden in one line, at speed 1. Each place is given by its x."""
    nodes = grown(**{name: (x, 1) for name, x in places.items()})
    return maps.load((length, 2), nodes=nodes, movement={"walk": {"speed": 1}})


def table(folder, text):
    (folder / "times.csv").write_text("\n".join(map(str.strip, text.strip().splitlines())))
    return folder / "times.csv"


def told(match):
    return [(round(event.time, 6), str(event)) for event in match.events]


def odds(places, need, wrong, duplicate):
    """Each team's exact share of the wins, and None's of the deadlocks, over every draw of lots."""
    shares, scripts = Counter(), [()]
    while scripts:
        script, drawn, chance = scripts.pop(), [], Fraction(1)

        def draw(weights, script=script, drawn=drawn):
            nonlocal chance
            options = [option for option, weight in weights.items() if weight]
            if len(drawn) >= len(script):
                scripts.extend((*drawn, option) for option in options[1:])
            drawn.append(script[len(drawn)] if len(drawn) < len(script) else options[0])
            chance *= Fraction(weights[drawn[-1]]) / sum(weights.values())
            return drawn[-1]

        winners = _play(places, set(need), wrong, duplicate, draw)
        for team in winners or [None]:
            shares[team] += chance / max(len(winners), 1)
    return shares


def _play(places, need, wrong, duplicate, draw):
    teams = ["blue", "red"]
    lying = {name: x for name, x in places.items() if name not in teams}
    at, target = {team: places[team] for team in teams}, dict.fromkeys(teams)
    held, basket = {team: [] for team in teams}, {team: [] for team in teams}

    def seek(team):
        has = {*held[team], *basket[team]}
        choices = [name for name in lying if kind(name) in need - has]
        if len(held[team]) == 2 or not choices:
            return team if held[team] else None
        for chance, mistakes in (
            (wrong.get(team, 0), [name for name in lying if kind(name) not in need]),
            (duplicate.get(team, 0), [name for name in lying if kind(name) in need & has]),
        ):
            if mistakes and draw({True: chance, False: 1 - chance}):
                choices = mistakes
                break
        least = min(abs(lying[name] - at[team]) for name in choices)
        return draw({name: int(abs(lying[name] - at[team]) == least) for name in choices})

    while True:
        for team in teams:
            if target[team] != team and target[team] not in lying:
                target[team] = seek(team)
        there = [team for team in teams if target[team] and places[target[team]] == at[team]]
        if not there:  # so time passes
            winners = [team for team in teams if need <= set(basket[team])]
            if winners or not any(target.values()):
                return winners
            for team in (team for team in teams if target[team]):
                at[team] += 1 if places[target[team]] > at[team] else -1
        if len(there) == 2 and target["blue"] == target["red"]:
            there = [draw(dict.fromkeys(teams, 1))]
        for team in there:
            if target[team] == team:
                basket[team], held[team], target[team] = basket[team] + held[team], [], None
            else:
                held[team].append(kind(target[team]))
                del lying[target[team]]
