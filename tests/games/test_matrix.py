"""Tables of travel times, as people type them and spreadsheets save them."""

from math import inf

import numpy as np
import pytest

import gamespace
from gamespace import MapError
from gamespace.games.board import Board
from gamespace.report.text.walks import matrix_csv
from tests.support.commands import ODD_NAMES, TWIN_RIVERS, run

TIMES = [[0, 90, 12.5], [75, 0, 30], [12.5, 30, 0]]


@pytest.fixture
def read(tmp_path):
    def read(text, name="times.csv"):
        (tmp_path / name).write_bytes(text.encode())
        board = Board(tmp_path / name)
        return board.places, board.times().tolist()

    return read


@pytest.mark.parametrize(
    "text",
    [
        "from,a,b,c\na,0,90,12.5\nb,75,0,30\nc,12.5,30,0\n",
        "\ufeffsep=;\r\n;a;b;c\r\na;0;90;12,5\r\nb;75;0;30\r\nc;12,5;30;0\r\n",
        "Walks in May,,,\n,,,\n,a,b,c,,\na,,90,12.5,,\n\nb,75,-,30\nc,12.5,30,x\nOn foot\n",
        "Title\n,From \\ To,a,b,c\n,C,12.5,30,0\n,a,0,90,12.5\n, B ,75,0,30\n",
        "\ta\tb\tc\na\t0\t1:30\t0:12.5\nb\t1:15\t0:00\t0:30\nc\t0:00:12,5\t00:30\t0\n",
        ",a,b,c\na,0,1.5 min,12.5 s\nb,75s,0,0.5 Min\nc,12.5 sec,30 s,0\n",
        "a,b,c\na,0,90,12.5\nb,75,0,30\nc,12.5,30,0\n",
        ",a,b,c,Remarks\na,0,90,12.5,uphill\nb,75,0,30\nc,12.5,30,0,\n",
        "Title\na,b,c,\n0,90,12.5,a\n75,0,30,b\n12.5,30,0,c\nOn foot\n",
        "a;b;c;from\n;90;12,5;a\n75;;30;b\n12,5;30;;c\n",
        "a,b,c\n0,90,12.5\n75,0,30\n12.5,30,0\n",
    ],
)
def test_a_table_reads_the_same_however_it_is_laid_out(read, text):
    assert read(text) == (["a", "b", "c"], TIMES)


@pytest.mark.parametrize(
    "text",
    ["0,1,2\n1,0,1\n2,1,0\n", ",1,2,3\n1,0,1,2\n2,1,0,1\n3,2,1,0\n"],
)
def test_places_may_be_numbers_and_are_numbered_if_they_have_no_names(read, text):
    assert read(text) == (["1", "2", "3"], [[0, 1, 2], [1, 0, 1], [2, 1, 0]])


@pytest.mark.parametrize("rows", ["a,0,4,5\nb,,0,6\nc,,,0", "a\nb,4\nc,5,6"])
def test_one_triangle_stands_for_both(read, rows):
    assert read(f",a,b,c\n{rows}")[1] == [[0, 4, 5], [4, 0, 6], [5, 6, 0]]


@pytest.mark.parametrize(
    ("rows", "times"),
    [
        ("a;0;1,250;2,500\nb;1.5;0;3.125\nc;7;08;0", [[0, 1250, 2500], [1.5, 0, 3.125], [7, 8, 0]]),
        (
            "a;0;1,250;2,500\nb;1,5;0;3.125\nc;7;4.000;0",
            [[0, 1.25, 2.5], [1.5, 0, 3125], [7, 4e3, 0]],
        ),
        (
            "a;0;0.125;2,5\nb;1.75;0;3,25\nc;1e2;0.0;0",
            [[0, 0.125, 2.5], [1.75, 0, 3.25], [100, 0, 0]],
        ),
    ],
)
def test_every_number_is_read_with_the_mark_that_the_others_show(read, rows, times):
    assert read(f";a;b;c\n{rows}")[1] == times


def test_any_other_empty_cell_is_no_way(read):
    assert read(",a,b,c\na,0,,5\nb,4,0,6\nc,5,no way,0")[1] == [[0, inf, 5], [4, 0, 6], [5, inf, 0]]


def test_what_the_distances_command_writes_is_read_back(read):
    space = gamespace.load(TWIN_RIVERS)
    written = run("distances", TWIN_RIVERS, "--format", "csv").stdout
    assert read(written) == (list(space.nodes), space.distances().tolist())


def test_odd_names_and_one_way_drops_come_back_too(read):
    size = len(ODD_NAMES)
    drops = np.triu(np.full((size, size), 1.125), 1) + np.tril(np.full((size, size), inf), -1)
    assert read(matrix_csv(ODD_NAMES, drops)) == (ODD_NAMES, drops.tolist())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is not a table of times"),
        ("from,to,time\na,b,3\nb,a,4\n", "is not a table of times"),
        (",a,b\na,0,soon\nb,1,0", 'line 2, column "b": "soon" is not a time'),
        (",a,b\na,0,nan\nb,1,0", '"nan" is not a time'),
        (",a,b\na,0,1:75\nb,1,0", '"1:75" is not a time'),
        (",a,b\na,0,-1\nb,1,0", '"-1" is not a possible time'),
        (",a,b\na,0,1e999\nb,1,0", '"1e999" is not a possible time'),
        (",a,b\na,2,1\nb,1,0", "to itself must be 0"),
        (",a,b\na,0,1,5\nb,1,0", "line 2: has 3 times for 2 places"),
        (";a;b\na;0;1,250\nb;1;0", "may be 1250 or 1.25"),
        (",a,b\na,0,2\nb,1:30,0", '"2" may be seconds or minutes'),
        (",a,b\na,0,01:30:00\nb,02:10:00,0", "may be hours"),
        (",a,b,b\na,0,1,1\nb,1,0,0", 'two columns named "b"'),
        (",a,b\na,0,1\nb,1,0\na,0,2", 'line 4: "a" is on line 2 too'),
        (",a,b,mill\na,0,1,1\nb,1,0,1\nmil,1,1,0", 'did you mean "mill"'),
        (",a,b,c\na,0,1,1\nb,1,0,1", 'column "c": has no row'),
        (',a,b\na,0,"1\nb,1,0', "quote that does not close"),
        ("," + ",".join(map(str, range(1001))), "more than 1000 places"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_table_is_refused_with_the_cause(read, text, message):
    with pytest.raises(MapError, match=r"times\.csv: ") as error:
        read(text)
    assert message in str(error.value)


def test_a_workbook_or_a_missing_file_is_explained(read, tmp_path):
    with pytest.raises(MapError, match="is a workbook"):
        read("PK", "times.xlsx")
    with pytest.raises(MapError, match="does not exist"):
        Board(tmp_path / "absent.csv")
