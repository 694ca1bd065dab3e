import pytest

from gamespace import MapError
from gamespace.games import Deal
from gamespace.games.poker.past_games import Record, read_past_games

CACHES = 'caches = ["Ad Kh", "Ks Qd", "Kd Qh", "Ac Qs", "Kc Qc"]'
MIN = 'min = "Js Jd Ah Tc Th"'


def read(folder, *lines):
    (folder / "deal.toml").write_text("\r\n".join(lines), encoding="utf-8-sig")
    return Deal.read(folder / "deal.toml")


def problems(reading, *arguments):
    with pytest.raises(MapError) as error:
        reading(*arguments)
    return list(error.value.problems)


def past(folder, text):
    (folder / "past.csv").write_text(text, encoding="utf-8")
    return read_past_games(folder / "past.csv", ["gate", "Mill"])


@pytest.mark.parametrize(
    "typed",
    [
        '"jc JH aS 10s 10D"',
        '"J♣, J♥\ufe0f, A♠,10♠; 10 ♢"',
        '"  JcJhAsTsTd "',
        '["Jc", "Jh", "As", "10s", "Td"]',
    ],
)
def test_cards_may_be_typed_in_many_ways(tmp_path, typed):
    assert read(tmp_path, f"max = {typed}", MIN, CACHES).max == ("As", "Jh", "Jc", "Ts", "Td")


def test_all_of_a_deals_faults_are_listed_at_once(tmp_path):
    caches = 'caches = ["Ad Ah", "Ks", 7, "Ac Qs", "Kc Qc"]'
    found = problems(read, tmp_path, 'max = "Jc Jh 9s Tx Td"', MIN, caches, "cashes = 1")
    assert found == [
        'max = "Jc Jh 9s Tx Td" holds "9s", "Tx", which are not cards; '
        "write A, K, Q, J or 10, then c, d, h or s, such as Qh",
        'caches[1] = "Ks" must have 2 cards, as each cache does, and not 1',
        'caches[2] = 7 must be cards in quotes, such as "Ah Kd"',
        'cashes is not a known key; did you mean "caches"?',
        "Ah is dealt more than once, in min and caches[0]",
    ]


def test_a_repeated_card_names_the_one_that_it_pushed_out(tmp_path):
    assert problems(read, tmp_path, 'max = "Jc Jc As Ts Td"', MIN, CACHES) == [
        "Jc is dealt more than once, in max",
        "that leaves out Jh; deal each card once",
    ]


def test_missing_parts_and_other_files_are_named(tmp_path):
    assert problems(read, tmp_path, MIN, 'caches = ["Ad Kh"]') == [
        "max is missing",
        'caches = ["Ad Kh"] must have 5 entries, and not 1',
    ]
    assert "is not a deal" in problems(read, tmp_path, "[source]")[0]
    assert "is not a deal" in problems(Deal.read, tmp_path)[0]
    assert "does not exist" in problems(Deal.read, tmp_path / "none.toml")[0]


def test_past_games_are_read_as_a_spreadsheet_saves_them(tmp_path):
    text = "Spring games\n\nTeam;From;To;Speed;Search time\n"
    text += "owls;Gate;mill;1,5;?\n;;;;\nowls;-;gate;;0\n"
    assert past(tmp_path, text) == [
        Record(4, "owls", "gate", "Mill", 1.5, None, None),
        Record(6, "owls", None, "gate", None, None, 0),
    ]


def test_all_faulty_rows_of_past_games_are_listed_at_once(tmp_path):
    rows = ["a,gate,mil,1,", "a,gate,mill,0,", "a,,mill,1,", ",gate,mill,1,", "a,,gate,,4:30"]
    assert problems(past, tmp_path, "\n".join(["team,from,to,speed,search_time", *rows])) == [
        'line 2, column "to": "mil" is not a place; did you mean "Mill"?',
        'line 3, column "speed": 0 must be more than 0, and at most 1e+12',
        'line 4, column "from": must name the other place that the team came from',
        'line 5, column "team": is empty',
        'line 6, column "search_time": "4:30" is not a number such as 12.5',
    ]
    assert 'needs a column "to"' in problems(past, tmp_path, "team,speed\na,1")[0]
    assert "has no rows" in problems(past, tmp_path, "team,to,speed\n")[0]
