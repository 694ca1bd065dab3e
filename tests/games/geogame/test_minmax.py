"""The general search, against one that looks at everything."""

import random
from functools import cache

import pytest

from gamespace.games.geogame.minmax import CHANCE, Fork, MinMax


def random_game(seed, players):
    """Positions lead to later ones, so many are met by several ways. The last ten end the game."""
    dice, game = random.Random(seed), {}
    for at in range(50):
        later = dice.sample(range(at + 1, min(at + 12, 60)), dice.randint(1, 4))
        game[at] = Fork(dice.choice([CHANCE, *range(players)] * 2), [(to, to) for to in later])
    for at in range(50, 60):
        values = tuple(dice.uniform(-9, 9) for _ in range(players))
        game[at] = float(round(values[0])) if players == 2 else values
    return game


@pytest.mark.parametrize("players", [2, 3])
def test_pruning_and_memory_change_no_value(players):
    for seed in range(100):
        game = random_game(seed, players)

        @cache
        def plain(at, game=game):
            if not isinstance(fork := game[at], Fork):
                return fork if players > 2 else (fork, -fork)
            values = [plain(to) for to, _ in fork.options]
            if fork.player == CHANCE:
                return tuple(sum(own) / len(own) for own in zip(*values, strict=True))
            return max(values, key=lambda value: value[fork.player])

        search = MinMax(game.__getitem__)
        for at in range(60):
            assert search.value(at) == pytest.approx(plain(at) if players > 2 else plain(at)[0])


def test_a_player_may_move_twice_and_weighs_a_gamble_by_its_mean():
    game = {
        "start": Fork(0, [("safe", "one"), ("on", "again")]),
        "again": Fork(0, [("hand over", "theirs"), ("gamble", "coin")]),
        "theirs": Fork(1, [("kind", "six"), ("cruel", "loss")]),
        "coin": Fork(CHANCE, [("tails", "loss"), ("heads", "six")]),
        "one": 1.0,
        "six": 6.0,
        "loss": -2.0,
    }
    search = MinMax(game.__getitem__)
    assert search.value("start") == 2
    assert [move for move, _ in search.best_play("start")] == ["on", "gamble", "heads"]
