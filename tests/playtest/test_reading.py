"""Recordings as games and spreadsheets write them, and the guards round DuckDB."""

import json

import duckdb
import pytest

from gamespace import MapError
from gamespace.playtest import limits, reading
from tests.support.maps import base
from tests.support.recordings import HEADER, THROUGH, rounds_of, write, yard

ROWS = [*rounds_of(THROUGH), [1, 1, "", "", "", "", "", "", "blue"]]


def answers(found):
    return found.positions, found.speed, found.arrivals, found.shortcuts, found.wins


@pytest.fixture(scope="module")
def clean(space, tmp_path_factory):
    return answers(space.playtest(write(tmp_path_factory.mktemp("clean") / "log.csv", ROWS)))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.upper().replace("\n", "\r\n"),
        lambda text: "Playtest of May\n\n" + text.replace(",", ";").replace(".", ",") + ";;;\n",
        lambda text: text.replace("time,player,team,x,y", "Time (s),Player ID,Team,Pos X,pos_y"),
        lambda text: text.replace(",", "\t").replace("\n", "\n\n"),
        lambda text: text.replace(",,\n", "\n").replace(",", ", ") + text.partition("\n")[0],
    ],
)
def test_a_table_as_people_save_it_gives_the_same(space, clean, tmp_path, change):
    path = write(tmp_path / "log.csv", ROWS)
    path.write_bytes(change(path.read_text()).encode())
    found = space.playtest(path)
    assert (answers(found), found.unused_rows) == (clean, [])


def test_json_lines_and_parquet_give_the_same(space, clean, tmp_path):
    entries = [{k: v for k, v in zip(HEADER, row, strict=True) if v != ""} for row in ROWS]
    lines = tmp_path / "log.jsonl"
    lines.write_text("\n".join(map(json.dumps, entries)) + '\n{"time": 3, "x', "utf-8-sig")
    found = space.playtest(lines)
    assert (answers(found), [one.count for one in found.unused_rows]) == (clean, [1])
    duckdb.read_csv(write(tmp_path / "log.csv", ROWS)).to_parquet(str(tmp_path / "log.parquet"))
    assert answers(space.playtest(tmp_path / "log.parquet")) == clean


def test_other_titles_teams_and_clocks_are_mapped(clean, tmp_path):
    entries = [
        {"Tick": 64 * row[2], "round": row[1], "player": 7, "side": 2, "at": row[5:7]}
        for row in ROWS[:-1]
    ]
    (path := tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, entries)))
    columns = {"time": "tick", "team": "side", "x": "at.0", "y": "at.1"}
    table = {"columns": columns, "teams": {"2": "blue"}, "ticks_per_second": 64}
    assert answers(yard(tmp_path, playtest=table).playtest(path))[:4] == clean[:4]


def test_a_team_of_the_log_may_be_a_bare_number(tmp_path):
    nodes = {"home": base("team_1", 8, 10), "away": base("team_2", 95, 55)}
    found = yard(tmp_path, nodes=nodes).playtest(
        write(tmp_path / "log.csv", rounds_of(THROUGH, team=1))
    )
    assert [list(cut.teams) for cut in found.shortcuts] == [["team_1"]]


def test_rows_that_cannot_be_used_are_counted_and_named(space, tmp_path):
    bad = [[1, 1, 50, "Ada", "blue", x, 3, "", ""] for x in ("n/a", "nan", "")] + [[*ROWS[0], 4]]
    found = space.playtest(write(tmp_path / "log.csv", ROWS[:3] + bad + ROWS[3:]))
    assert [str(one).partition(": ")[2] for one in found.unused_rows] == [
        '3 rows left out: x is no number, first in row 4 ("n/a")',
        "1 row left out: more cells than the header, first in row 7",
    ]


def test_names_and_cells_stay_text(clean, tmp_path):
    odd = "x'); DROP TABLE records; --\"$path?"
    header = [odd if title == "x" else title for title in HEADER]
    rows = [[*row[:3], odd * bool(row[3]), *row[4:]] for row in ROWS]
    write(tmp_path / "a1');.csv", [])  # which the brackets would match as a pattern
    path = write(tmp_path / "a[1]');.csv", rows, header)
    assert answers(yard(tmp_path, playtest={"columns": {"x": odd}}).playtest(path)) == clean


def test_a_pattern_works_in_a_folder_that_looks_like_one(clean, tmp_path):
    (folder := tmp_path / "levels [old]").mkdir()
    write(folder / "log.csv", ROWS)
    assert answers(yard(folder, playtest={"data": "..\\*.csv"}).playtest()) == clean


def test_places_alone_give_the_floor_even_on_a_map_with_no_nodes(tmp_path):
    path = write(tmp_path / "log.csv", [(1, 1), (2, 2), (3, 3), (50, 10)], ["x", "y"])
    found = yard(tmp_path, nodes={}).playtest(path)
    assert (found.on_floor, found.speed, found.presence) == (0.75, None, None)


def test_the_database_loads_no_extension_and_reads_nothing_else(tmp_path):
    other = write(tmp_path / "other.csv", ROWS)
    with reading.connected([tmp_path / "logs" / "log.csv"]) as database:
        for name in ("enable_external_access", "autoinstall_known_extensions"):
            assert database.execute("SELECT current_setting(?)", [name]).fetchone() == (False,)
        with pytest.raises(duckdb.PermissionException):
            database.execute("FROM read_csv(?)", [str(other)])
        with pytest.raises(duckdb.InvalidInputException, match="locked"):
            database.execute("SET autoload_known_extensions = true")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"time,px,py\n1,2,3\n", 'has no column x or y; it has "time", "px" and "py"'),
        ("a.csv", b"x;y\n1,250;3\n", 'line 2: "1,250" may be 1250 or 1.25'),
        ("a.csv", "x,y\n1,2\n".encode("utf-16"), "is not UTF-8"),
        ("a.csv", b"x,y\n", "has no positions"),
        ("a.csv", b"", "has no header"),
        ("a.json", b'[{"x": 1}]', "is not JSON Lines"),
        ("a.parquet", b"x,y\n1,2\n" * 9, "cannot be read"),
        ("a.xlsx", b"PK", "is no kind of recording"),
        ("a.csv", None, "does not exist"),
        ("*.csv", None, "matches no"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(space, tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(MapError) as error:
        space.playtest(tmp_path / name)
    assert f"{name}: {message}" in str(error.value)


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("MOST_BYTES", "GB of recordings"),
        ("MOST_ROWS", "1 rows"),
        ("MOST_EVENTS", "1 events"),
        ("MOST_TRACKS", "1 players times rounds"),
        ("MOST_TRACK_POSITIONS", "1 positions of one player in one round"),
        ("MOST_TEAMS", "1 teams"),
    ],
)
def test_recordings_past_a_limit_are_refused(space, tmp_path, monkeypatch, limit, words):
    monkeypatch.setattr(limits, limit, 1)
    deaths = [[1, turn, 3, "Bo", "red", 5, 5, "death", ""] for turn in (1, 2)]
    with pytest.raises(MapError, match=f"log.csv: makes more than .*{words}, which is the limit"):
        space.playtest(write(tmp_path / "log.csv", ROWS + deaths))
