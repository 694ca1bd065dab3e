import csv

import pytest

import gamespace
from gamespace.space import read_map
from tests.support.commands import ODD_NAMES, TWO_ROOMS

NODES = (
    "name,kind,team,x,y,value\nwest,spawn,blue,10.5,30,\neast,spawn,red,90,30,\ngold,ore,,50,30,6\n"
)
READ = {
    "west": ([10.5, 30], "blue", ["base"], 0),
    "east": ([90, 30], "red", ["base"], 0),
    "gold": ([50, 30], None, ["ore"], 6),
}


def write(maps, text=NODES, link_rows=None, kinds=None, **tables):
    files = {"nodes": "n.csv", "kinds": kinds or {"spawn": "base"}}
    folder = maps.write(TWO_ROOMS, csv=files | ({"links": "l.csv"} if link_rows else {}), **tables)
    (folder / "n.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    (folder / "l.csv").write_text(link_rows or "", "utf-8")
    return folder


def nodes_of(document):
    return {name: (n.at, n.team, n.tags, n.value) for name, n in document.file.nodes.items()}


def problems(folder):
    with pytest.raises(gamespace.MapError) as caught:
        gamespace.load(folder)
    return "\n".join(caught.value.problems)


SAVED = {
    "plain": NODES,
    "byte order mark and CRLF": "\ufeff" + NODES.replace("\n", "\r\n"),
    "CR": NODES.replace("\n", "\r"),
    "semicolons and decimal commas": NODES.replace(",", ";").replace(".", ","),
    "tabs": NODES.replace(",", "\t"),
    "sep=": "sep=:\n" + NODES.replace(",", ":"),
    "title": 'Landmarks; by name, "final",,\n\n' + NODES,
    "empty rows and columns": "".join(f",{line},,\n,,,\n" for line in NODES.split()),
    "quotes": "".join('"' + line.replace(",", '" , "') + '"\n' for line in NODES.split()),
    "quoted decimal comma": NODES.replace("10.5", '"10,5"'),
    "capitals": NODES.replace("name,kind,team,x", " Name ,KIND,Team,X").replace("spawn", "Spawn"),
    "another order": "".join(",".join(line.split(",")[::-1]) + "\n" for line in NODES.split()),
    "other columns": "".join(f"area {n},{line}\n" for n, line in enumerate(NODES.split())),
    "z for y": NODES.replace(",y,", ",z,"),
    "full-width figures": NODES.replace("10.5", "\uff11\uff10\uff0e\uff15"),
    "pasted from Markdown": f"```csv\n{NODES}```\n",
    "a total": NODES + "Total,,,150.5,90,6\n",
    "a comment and the header again": NODES + "# more\n" + NODES.split()[0],
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(maps, form):
    assert nodes_of(read_map(write(maps, SAVED[form]))) == READ


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("name,x,y,value\na,1,1,1.250", 1.25),
        ('name,x,y,value\na,1.5,1,"1,250"', 1250),
        ("name;x;y;value\na;1,5;1;1.250", 1250),
        ("name;x;y;value\na;1,5;1;1,250", 1.25),
        ("name;x;y;value\na;1;1;0,250", 0.25),
        ("name;x;y;value\na;1;1;1\u00a0250,5", 1250.5),
        ("name,x,y,value\na,1,1,1.2E+03", 1200),
    ],
)
def test_the_other_numbers_settle_what_a_comma_or_point_means(maps, text, value):
    assert read_map(write(maps, text)).file.nodes["a"].value == value


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("name;x;y\na;1,250;3", 'n.csv, line 2, column x: "1,250" may be 1250 or 1.25'),
        ("name,x,y\na,10,5,30", "line 2: has 4 cells, and the header 3"),
        ("name,X,y\n\na,ten,3", 'line 3, column X: "ten" is not a number'),
        ("name,x,y\na,nan,3", '"nan" is not a number'),
        ("name,x,y\na,1", "line 2, column y: is empty"),
        ("name,x,y\n,1,1", "line 2, column name: is empty"),
        ("name,x,y\na,1,1\na,2,2", 'line 3, column name: "a" is on line 2 too'),
        ("name,x,y,vaule\n", 'line 1: "vaule" is not a known column; did you mean "value"?'),
        ("name,x,y,Respawn (min)\n", 'did you mean "respawn"?'),
        ("name,x,y,X\n", 'two columns named "X"'),
        ("name,x\na,1", 'needs the columns "x" and "y"'),
        ("x,y\n1,1", 'has no column "name"'),
        ("name,x,y,z\na,1,2,3\nb,4,5,6", "columns y and z: the map is flat"),
        ("a,1,2\n", "n.csv: has no header"),
        ('name,x,y\n"a,1,2\nb,3,4', "line 2: has a quote that does not close"),
        (NODES.encode("utf-16"), "n.csv: is not UTF-8"),
        (
            'name,x,y,note\na,1,1,"b\nc"\nd,50,5,',
            "line 4, columns x and y: nodes.d.at = [50, 5] is in",
        ),
        ("name,x,y,value\nold mine,1,1,-2", 'line 2, column value: nodes."old mine".value = -2'),
        ("name,x,y,kind\na,1,1,spawn", "line 2: nodes.a is a base without a team"),
    ],
)
def test_a_fault_is_named_with_its_file_line_and_column(maps, text, said):
    assert said in problems(write(maps, text))


def test_a_column_that_is_not_used_gets_a_note(maps):
    nodes = "name,x,y,worth,spare,\na,1,1,5,,\nb,2,2,,,new"
    folder = write(maps, nodes, link_rows="from,to,cost\na,b,3")
    assert gamespace.load(folder).notes == [
        'n.csv: columns "worth" and 6 are not used',
        'l.csv: column "cost" is not used',
    ]
    assert gamespace.load(write(maps, link_rows="from,to\nwest,east")).notes == []


def test_an_accent_is_the_same_however_it_is_spelled(maps):
    nodes, links = "name,x,y\ncafe\u0301,1,1\nb,2,2", "from,to\ncaf\u00e9,b"
    assert list(read_map(write(maps, nodes, link_rows=links)).file.nodes) == ["caf\u00e9", "b"]


def test_a_missing_file_and_a_misspelt_key_are_named(maps):
    assert "gone.csv: does not exist" in problems(maps.write((9, 9), csv={"nodes": "gone.csv"}))
    assert 'did you mean "nodes"?' in problems(maps.write((9, 9), csv={"node": "n.csv"}))


def test_a_level_height_is_dropped_on_a_flat_map(maps):
    nodes = read_map(write(maps, "name,x,y,z\na,1,7,3\nb,4,7,6")).file.nodes
    assert [node.at for node in nodes.values()] == [[1, 3], [4, 6]]


def test_a_kind_gives_any_number_of_tags(maps):
    text = 'name,x,y,kind,tags\na,1,1,fort,"high, old"\nb,2,2,callout,\nc,3,3,Front,'
    folder = write(maps, text, kinds={"fort": ["front", "defense"], "callout": []})
    tags = [node.tags for node in read_map(folder).file.nodes.values()]
    assert tags == [["front", "defense", "high", "old"], [], ["front"]]


def test_names_stay_text(maps):
    folder, names = write(maps), [*ODD_NAMES, "007", "TRUE", "龙", "Total"]
    with (folder / "n.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["name", "x", "y"], *([name, 1, 1] for name in names)])
    assert list(read_map(folder).file.nodes) == names


def test_the_map_file_changes_drops_and_adds_to_the_rows(maps):
    own = {"gold": {"value": 9}, "east": False, "well": {"at": [5, 5]}}
    assert nodes_of(read_map(write(maps, nodes=own))) == {
        "west": READ["west"],
        "gold": ([50, 30], None, ["ore"], 9),
        "well": ([5, 5], None, [], 0),
    }


@pytest.mark.parametrize("change", [False, {"value": 9}])
def test_a_change_to_a_misspelt_row_is_refused(maps, change):
    assert 'did you mean "gold"?' in problems(write(maps, nodes={"gould": change}))


def test_a_row_is_not_blamed_for_what_the_map_file_says(maps):
    assert problems(write(maps, nodes={"gold": {"at": [50, 5]}})).startswith("nodes.gold.at")


def test_variants_change_rows_or_name_another_file(maps):
    variants = {
        "rich": {"nodes": {"gold": {"value": 20}}},
        "bare": {"nodes": {"gold": False}},
        "other": {"csv": {"nodes": "other.csv"}},
        "none": {"csv": False},
    }
    folder = write(maps, nodes={"gold": {"value": 9}}, variants=variants)
    (folder / "other.csv").write_text("name,x,y\nwell,50,5")
    read = {name: nodes_of(one) for name, one in read_map(folder).variants.items()}
    assert read["rich"]["gold"] == ([50, 30], None, ["ore"], 20)
    assert [list(read[name]) for name in ("bare", "other", "none")] == [
        ["west", "east"],
        ["well"],
        [],
    ]
    with pytest.raises(gamespace.MapError, match=r"variants\.other: other\.csv, line 2, columns x"):
        gamespace.load(folder).variant("other")


@pytest.mark.parametrize(
    "text",
    [
        "from,to,one_way,length\nwest,east,TRUE,2",
        "To;From;One Way;Length\neast;west;yes;2,0",
        "x0,y0,x1,y1,two_way,length\n10.5,30,90,30,0,2",
        "from_area,from,x1,z1,one_way,two_way,length\n7,west,90,30,1,no,2",
    ],
)
def test_a_row_is_a_link(maps, text):
    space = gamespace.load(write(maps, link_rows=text))
    # The way back is the straight walk from x = 90 to 10.5.
    assert [space.distance("west", "east"), space.distance("east", "west")] == [2, 79.5]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("from,to\nwest,eats", 'l.csv, line 2, column to: "eats" is not a node'),
        ("x0,y0,x1,y1\n1,1,50,5", "line 2, columns x1 and y1: to = [50, 5] is inside a wall"),
        ("from,to,one_way\nwest,east,maybe", 'column one_way: "maybe" must be true or false'),
        ("from,to,one_way,two_way\nwest,east,1,1", "contradict each other"),
        ("from,to,two_way\nwest,east,", "column two_way: is empty"),
        ("from,to,x1,y1\nwest,east,1,1", "a node or a point, not both"),
    ],
)
def test_a_faulty_link_is_named_with_its_row(maps, text, said):
    assert said in problems(write(maps, link_rows=text, links=[{"from": "west", "to": "gold"}]))


def test_every_table_in_the_corpus_loads(corpus, tmp_path):
    tables = sorted(corpus.rglob("landmarks*.csv"))
    assert len(tables) >= 12
    for table in tables:
        floor = table.with_name(table.stem.replace("landmarks", "walkable") + ".png")
        source, more = f"image = '{floor}'", ""
        if table.parent.name == "rift":
            source = f"image = '{table.with_name('minimap.png')}'\n"
            source += "bounds = { left = 0, top = 14820, right = 14820, bottom = 0 }"
        elif "3d" in table.name:
            source = f"navmesh = '{table.with_name('navmesh.obj')}'"
            more = f"links = '{table.with_name('links.csv')}'"
        (tmp_path / "gamespace.toml").write_text(
            f"[source]\n{source}\n[csv]\nnodes = '{table}'\n{more}\n"
            "kinds = { spawn = 'base', fountain = 'base' }"
        )
        space = gamespace.load(tmp_path)
        rows = list(csv.DictReader(table.read_text().splitlines()))
        assert {name: list(node.at) for name, node in space.nodes.items()} == {
            row["name"]: [float(row[axis]) for axis in "xyz" if axis in row] for row in rows
        }
        assert len(space.teams) >= 2
        # Dust2's provenance gives 158 links, 76 of them one-way.
        ways = [link.one_way for link in space.case.map.file.links]
        assert (len(ways), sum(ways)) == ((158, 76) if more else (0, 0))
