import random
import re
from collections import Counter
from functools import reduce
from itertools import combinations

import pytest

from gamespace import MapError, progress
from gamespace.games import Deal, fair_deals, solve_deal
from gamespace.games.poker import solver
from gamespace.games.poker.hands import category, strength
from gamespace.games.poker.rules import Position
from tests.support import poker as plain
from tests.support.commands import python
from tests.support.maps import ROOT

EXAMPLES = ROOT / "maps" / "city_poker"
TWO_PAIRS = EXAMPLES / "two_pairs.toml"


def test_each_kind_of_hand_is_as_common_as_counting_says():
    assert Counter(map(category, combinations(plain.DECK, 5))) == {
        "royal flush": 4,
        "four of a kind": 5 * 16,
        "full house": 5 * 4 * 4 * 6,
        "straight": 4**5 - 4,
        "three of a kind": 5 * 4 * 6 * 4**2,
        "two pair": 10 * 6**2 * 12,
        "pair": 5 * 6 * 4 * 4**3,
    }


def test_hands_rank_by_kind_then_ranks_then_kickers_and_never_by_suit():
    rising = [
        *("Tc Td Ah Ks Qs", "Jc Jd Kh Qs Ts", "Jc Jd Ah Qs Ts", "Kc Kd Qh Qs As"),
        *("Ac Ad Th Ts Js", "Ac Ad Th Ts Qs", "Tc Td Th Js Qs", "Ac Kc Qc Jc Td"),
        *("Tc Td Th As Ac", "Jc Jd Jh Ts Tc", "Tc Td Th Ts Jc", "Tc Td Th Ts Ac", "Ac Kc Qc Jc Tc"),
    ]
    strengths = [strength(hand.split()) for hand in rising]
    assert strengths == sorted(set(strengths))
    assert strength(["Ac", "Ad", "Kh", "Qs", "Js"]) == strength(["Ah", "As", "Kc", "Qd", "Jd"])


def test_all_hands_rank_as_in_the_reference():
    pairs = sorted(
        {(str(plain.worth(hand)), strength(hand)) for hand in combinations(plain.DECK, 5)}
    )
    strengths = [own for _, own in pairs]
    assert strengths == sorted(set(strengths))
    assert len(dict(pairs)) == len(pairs)


def test_the_papers_deals_have_the_independent_values_up_to_four_moves(corpus):
    found = {
        (name, case.time_model, case.moves): value
        for name, deal in plain.published_deals(corpus).items()
        for case, value in solve_deal(Deal.parse(*deal), (1, 2, 3), range(1, 5)).cases.items()
    }
    known = plain.known_values(corpus)
    assert found == {key: value for key, (value, _) in known.items() if key[2] < 5}


def test_five_moves_of_the_quickest_deal_have_the_independent_value(corpus):
    deal = Deal.parse(*plain.published_deals(corpus)["III"])
    assert solve_deal(deal, 1, 5).value == plain.known_values(corpus)["III", 1, 5][0]


def test_the_manuals_table_and_the_examples_are_those_of_the_corpus(corpus):
    page, table = (ROOT / "docs/citypoker.md").read_text("utf-8"), {}
    for model, name, cells in re.findall(r"^\| (\d) \| (I+) \|(.*)\|$", page, re.M):
        for moves, cell in enumerate(cells.split("|"), 1):
            value, published = [*map(int, re.findall(r"-?\d", cell)), None][:2]
            assert ("**" in cell) == (published not in (None, value))
            table[name, int(model), moves] = value, published
    assert table == plain.known_values(corpus)
    files = (EXAMPLES / f"{name}.toml" for name in ("two_pairs", "royal_flush", "one_pair"))
    deals = plain.published_deals(corpus).values()
    assert list(map(Deal.read, files)) == [Deal.parse(*deal) for deal in deals]


@pytest.mark.parametrize("model", [1, 2, 3])
def test_shuffled_deals_have_the_references_values_whoever_starts(model):
    chance, seen = random.Random(model), set()
    for _ in range(3):
        first, second, caches = plain.shuffled(chance)
        verdict = solve_deal(Deal.parse(first, second, caches), model, (1, 2), either_first=True)
        for case, value in verdict.cases.items():
            hands, sign = ((first, second), 1) if case.first == "max" else ((second, first), -1)
            assert value == sign * plain.value(*hands, caches, model, case.moves)
            seen.add(value)
    assert len(seen) > 1


@pytest.mark.parametrize("model", [1, 2, 3])
def test_late_positions_with_uneven_moves_left_have_the_references_values(model):
    chance, search = random.Random(model), solver.Solver(2)  # its small table overflows
    deals = [Deal.read(EXAMPLES / "royal_flush.toml")] * 8  # where suits matter most
    for deal in deals + [Deal.parse(*plain.shuffled(chance)) for _ in range(8)]:
        moves, left = chance.choice(
            [(5, (2, 2)), (5, (3, 1)), (5, (1, 3)), (4, (2, 1)), (3, (1, 2))]
        )
        position = Position.opening(deal, model, moves)
        for side, count in zip(("max", "min"), left, strict=True):
            for _ in range(moves - count):
                position = position.seen_by(side)
                swaps = position.swaps(chance.choice(position.mover.open_caches))
                position = position.after(chance.choice(swaps))
        sides = position.mover, position.other
        used = [[cache - 1 for cache in side.used] for side in sides]
        hands = (side.hand for side in sides)
        assert search.value(position) == plain.value(*hands, position.caches, model, moves, used)


@pytest.mark.parametrize("model", [1, 2, 3])
@pytest.mark.parametrize("name", ["two_pairs", "royal_flush", "one_pair"])
def test_the_best_play_is_legal_and_ends_as_the_value_says(name, model):
    verdict = solve_deal(EXAMPLES / f"{name}.toml", model, 3)
    deal, line = verdict.deal, verdict.best_play
    hands, caches = {"max": set(deal.max), "min": set(deal.min)}, [*map(set, deal.caches)]
    for move in filter(lambda move: move.cache, line):
        hands[move.side].remove(move.give)
        caches[move.cache - 1].remove(move.take)
        hands[move.side].add(move.take)
        caches[move.cache - 1].add(move.give)
    for side in hands:
        own = [move for move in line if move.side == side]
        assert len({move.cache for move in own} - {None}) == 3
        assert sum(move.again for move in own) <= (model == 2)
        assert len(own) - 3 <= (model == 3)
    top, other = (plain.worth(frozenset(hand)) for hand in hands.values())
    assert (top > other) - (top < other) == verdict.value
    assert reduce(Position.after, line, verdict.shown.opening(deal)).is_over


def test_a_long_search_pauses_to_show_progress_and_gets_the_same_value(monkeypatch):
    monkeypatch.setattr(solver, "_NODES", 7)
    said = []
    with progress.listening(said.append):
        assert solve_deal(TWO_PAIRS, 3, 2).value == 0
    assert sum("million positions" in text for text in said) > 10


def test_a_verdict_on_several_cases_is_fair_only_if_all_are_draws():
    assert solve_deal(EXAMPLES / "royal_flush.toml", (1, 3), (2, 3))
    verdict = solve_deal(EXAMPLES / "royal_flush.toml", (1, 2, 3), (2, 3))
    assert (bool(verdict), verdict.value, verdict.favours) == (False, 1, "max")
    assert verdict.shown == (2, 3, "max")
    assert "1 of 6 cases" in verdict.message


def test_a_failed_assertion_shows_the_winning_play(tmp_path):
    test = f"def test_it():\n    assert solve_deal({str(TWO_PAIRS)!r}, moves=2)\n"
    (tmp_path / "test_deal.py").write_text(f"from gamespace.games import solve_deal\n{test}")
    printed = python("-m", "pytest", "-q", "-p", "no:xdist", cwd=tmp_path).stdout
    assert "min can force a win with 2 moves each, time model 1 (taking turns)" in printed
    assert "min ends with" in printed


@pytest.mark.parametrize(
    ("model", "moves", "words"),
    [(4, 3, "no time model 4"), (1, 6, "1 to 5 moves"), (1, 0, "not 0"), ([], 1, "no time model")],
)
def test_impossible_rules_are_refused(model, moves, words):
    with pytest.raises(MapError, match=words):
        solve_deal(TWO_PAIRS, model, moves)


def test_found_deals_are_draws_to_the_reference_and_follow_the_seed():
    found = fair_deals((1, 3), 2, either_first=True, count=2, seed=5)
    assert len(set(found.deals)) == 2
    for deal in found.deals:
        for model in 1, 3:
            assert plain.value(deal.max, deal.min, deal.caches, model, 2) == 0
            assert plain.value(deal.min, deal.max, deal.caches, model, 2) == 0
    assert fair_deals((1, 3), 2, either_first=True, count=2, seed=5).deals == found.deals
    assert fair_deals((1, 3), 2, either_first=True, count=2, seed=6).deals != found.deals


def test_a_search_near_a_deal_moves_two_cards_or_none():
    old, [new] = Deal.read(TWO_PAIRS), fair_deals(1, 2, near=TWO_PAIRS).deals
    assert sum(len(set(a) - set(b)) for a, b in zip(old.piles, new.piles, strict=True)) == 2
    assert plain.value(new.max, new.min, new.caches, 1, 2) == 0
    assert fair_deals(1, 2, near=new).deals == [new]


def test_a_search_that_finds_nothing_is_false_and_says_so():
    found = fair_deals(1, 2, near=TWO_PAIRS, tries=1)
    assert (bool(found), repr(found)) == (False, "<no fair deals among 1 tried>")
