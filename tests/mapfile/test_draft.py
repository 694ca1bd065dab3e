import codecs
import copy
import random
import tomllib

import pytest

from gamespace import MapError
from gamespace.mapfile.draft import Draft
from gamespace.mapfile.edit import APPEND, Edit

HEADED = """\
# My map
[source]
image = "floor.png"  # drawn on a napkin

# The west
[nodes.a]
at = [1, 2]  # by the door

# The east
[nodes.b]
at = [3, 4]

# Ladders
[[links]]
from = "a"
to = "b"

# Rules
[checks.connected]
enabled = true
"""
INLINE = """\
[source]
image = "floor.png"

[nodes]
# The west
a = { at = [1, 2], value = 1 }  # by the door
b = { at = [3, 4] }

# Rules
[checks.connected]
enabled = true
"""
DOTTED = 'source.image = "floor.png"\nnodes.a.at = [1, 2]\n# The east\nnodes.b.at = [3, 4]'
ONE_LINE = 'source = { image = "floor.png" }\nnodes = { a = { at = [1, 2] } }\nlinks = []\n'
SCATTERED = '[nodes.a]\nat = [1, 2]\n\n[source]\nimage = "floor.png"\n\n[nodes.b]\nat = [3, 4]\n'


@pytest.fixture
def drafted(tmp_path):
    def drafted(content):
        content = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "gamespace.toml").write_bytes(content)
        return Draft(tmp_path)

    return drafted


@pytest.mark.parametrize("text", [HEADED, INLINE, DOTTED, ONE_LINE, SCATTERED])
def test_moving_a_node_changes_only_its_point(drafted, text):
    draft = drafted(text)
    draft.apply(Edit(("nodes", "a", "at"), [5, 6.5]))
    assert draft.text == text.replace("[1, 2]", "[5, 6.5]")


def test_a_new_node_follows_the_others_in_their_style(drafted):
    headed, inline = drafted(HEADED), drafted(INLINE)
    for draft in (headed, inline):
        draft.apply(Edit(("nodes", "c"), {"at": [7, 8]}))
    assert headed.text == HEADED.replace("# Ladders", "[nodes.c]\nat = [7, 8]\n\n# Ladders")
    assert inline.text == INLINE.replace("4] }\n", "4] }\nc = { at = [7, 8] }\n")


def test_a_new_key_or_entry_stays_above_the_next_tables_comment(drafted):
    draft = drafted(HEADED)
    draft.apply(Edit(("nodes", "b", "value"), 2))
    draft.apply(Edit(("links", APPEND), {"from": "b", "to": "a"}))
    expected = HEADED.replace("[3, 4]\n", "[3, 4]\nvalue = 2\n")
    assert draft.text == expected.replace("# Rules", '[[links]]\nfrom = "b"\nto = "a"\n\n# Rules')


def test_removing_a_table_keeps_the_next_ones_comment(drafted):
    draft = drafted(HEADED)
    draft.apply(Edit(("nodes", "b"), None))
    assert draft.text == HEADED.replace("[nodes.b]\nat = [3, 4]\n", "")


LISTED = """\
tags = [  # in order
  # The lane
  "a",  # about a, or [b]
  "b", "c",  # both
  # The rest
  "d"  # about d
]  # done
"""


@pytest.mark.parametrize(
    ("tags", "old", "new"),
    [
        ("bcd", '  "a",  # about a, or [b]\n', ""),
        ("acd", '"b", ', ""),
        ("abd", ' "c",', ""),
        ("abc", ',  # both\n  # The rest\n  "d"  # about d', "  # both\n  # The rest"),
        ("ad", '  "b", "c",  # both\n', ""),
        ("xbcd", '"a"', '"x"'),
        ("xabcd", '  "a"', '  "x",\n  "a"'),
        ("abxcd", '"b",', '"b", "x",'),
        ("abcxd", "  # The rest", '  "x",\n  # The rest'),
        ("abcdx", '"d"  # about d', '"d",  # about d\n  "x"'),
    ],
)
def test_a_comment_in_a_list_goes_only_when_all_the_items_of_its_line_do(drafted, tags, old, new):
    draft = drafted(LISTED)
    draft.apply(Edit(("tags",), [*tags]))
    assert draft.text == LISTED.replace(old, new)


@pytest.mark.parametrize("seed", range(20))
def test_a_list_in_any_layout_can_be_edited_and_keeps_its_headings(drafted, seed):
    chance, plain = random.Random(seed), [[1, 2], "#,", {"to": "]"}]
    gaps = ["", " ", "\n", "  # a, b\n\t", "\n# Heading\n"]
    words = ["[", "[1, 2]", ",", "'#,'", ",", '{ to = "]" }', chance.choice([",", ""])]
    draft = drafted(text := f"all = {''.join(word + chance.choice(gaps) for word in words)}]\n")
    for step in range(8):
        if plain and chance.random() < 0.6:
            del plain[at := chance.randrange(len(plain))]
            draft.apply(Edit(("all", at), None))
        else:
            plain.insert(at := chance.randint(0, len(plain)), step)
            draft.apply(Edit(("all", APPEND), step) if plain[-1] == step else Edit(("all",), plain))
        assert draft.tables() == {"all": plain}
        assert draft.text.splitlines().count("# Heading") == text.count("# Heading")


@pytest.mark.parametrize(
    "start", ["a.b = ", "[a]\nb = ", "[a.c]\n[z]\n[a]\nb = ", "[z]\n[a]\n  b =  "]
)
def test_a_list_is_edited_where_it_stands(drafted, start):
    draft = drafted(f"{start}[1]  # mine\nlast = 0\n")
    draft.apply(Edit(("a", "b", APPEND), 2), Edit(("a", "b", 0), None))
    assert draft.text == f"{start}[2]  # mine\nlast = 0\n"


def test_a_corner_keeps_its_comment_when_it_moves_to_where_another_was(drafted):
    draft = drafted("polygon = [\n  [1, 1],  # west\n  [2, 2],  # east\n]\n")
    draft.apply(Edit(("polygon",), [[2, 2], [4, 4]]))
    assert draft.text == "polygon = [\n  [2, 2],  # west\n  [4, 4],  # east\n]\n"


def test_an_inline_table_stays_evenly_spaced(drafted):
    draft = drafted(INLINE)
    draft.apply(Edit(("nodes", "a", "value"), None), Edit(("nodes", "b", "value"), 2))
    assert draft.text == INLINE.replace(", value = 1", "").replace("4] }", "4], value = 2 }")


def test_line_endings_and_the_byte_order_mark_are_kept(drafted):
    def as_notepad_saves(text):
        return codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()

    draft = drafted(as_notepad_saves(HEADED))
    assert not draft.is_changed
    draft.apply(Edit(("nodes", "a", "team"), "blå"))
    draft.save()
    expected = HEADED.replace("door\n", 'door\nteam = "blå"\n')
    assert draft.path.read_bytes() == as_notepad_saves(expected)


def test_a_change_made_outside_is_never_overwritten(drafted):
    draft = drafted(HEADED)
    draft.apply(Edit(("name",), "Mine"))
    draft.save()
    draft.apply(Edit(("name",), "Mine again"))
    draft.path.write_text(INLINE)
    with pytest.raises(MapError, match="changed by something else"):
        draft.save()
    assert draft.path.read_text() == INLINE
    assert draft.is_changed
    assert [path.name for path in draft.path.parent.iterdir()] == ["gamespace.toml"]


def test_bad_files_and_missing_keys_are_named(drafted):
    with pytest.raises(MapError, match="line 1"):
        drafted("[source\n")
    with pytest.raises(MapError, match=r"links\[3\] is not in the file"):
        drafted(HEADED).apply(Edit(("links", 3), None))


@pytest.mark.parametrize("text", [HEADED, INLINE, DOTTED, ONE_LINE, SCATTERED, "# Empty\n"])
@pytest.mark.parametrize("seed", range(6))
def test_any_run_of_edits_does_what_it_does_to_plain_data_and_keeps_comments(drafted, text, seed):
    def filled(tables):
        return {key: value for key, value in tables.items() if value}

    draft, plain, chance = drafted(text), tomllib.loads(text), random.Random(seed)
    for step in range(25):
        name = chance.choice(["a", "b", "</script>", "a.b", '"=1+1"'])
        nodes, links = plain.setdefault("nodes", {}), plain.setdefault("links", [])
        match chance.randrange(7):
            case 0:
                nodes[name] = chance.choice([False, {"at": [step, 0.5], "tags": ["#x"]}])
                draft.apply(Edit(("nodes", name), copy.deepcopy(nodes[name])))
            case 1 | 2:
                key = chance.choice(["value", "radius"])
                nodes[name] = {**(nodes.get(name) or {}), key: step}
                draft.apply(Edit(("nodes", name, key), step))
            case 3 if name in nodes:
                del nodes[name]
                draft.apply(Edit(("nodes", name), None))
            case 4:
                links.append({"from": name, "to": [step, 1]})
                draft.apply(Edit(("links", APPEND), links[-1]))
            case 5 if links:
                del links[at := chance.randrange(len(links))]
                draft.apply(Edit(("links", at), None))
            case 6:
                plain.setdefault("source", {}).setdefault("colors", {})[f"#{step:06}"] = name
                draft.apply(Edit(("source", "colors", f"#{step:06}"), name))
        assert filled(draft.tables()) == filled(plain), draft.text
    comments = [line for line in text.splitlines() if line.startswith("#")]
    assert [line for line in draft.text.splitlines() if line.startswith("#")] == comments


@pytest.mark.parametrize("text", [HEADED, INLINE, DOTTED, ONE_LINE, SCATTERED])
def test_a_renamed_key_keeps_its_place(drafted, text):
    draft = drafted(text)
    draft.rename(("nodes", "a"), "a|b")
    assert draft.text == text.replace("nodes.a", 'nodes."a|b"').replace("a = {", '"a|b" = {')


@pytest.mark.parametrize("text", [HEADED, INLINE, DOTTED, ONE_LINE, SCATTERED])
@pytest.mark.parametrize("seed", range(3))
def test_an_edit_depends_on_the_text_alone_whatever_was_done_or_undone(drafted, text, seed):
    draft, texts, chance = drafted(text), [text], random.Random(seed)
    for step in range(30):
        if chance.random() < 0.2:
            draft.text = chance.choice(texts)
        fresh = drafted(draft.text)
        key_path = ("nodes", chance.choice("ab"), chance.choice(["at", "at", "value"]))
        key_path = key_path[: chance.choice([2, 3, 3, 3])]
        value = chance.choice([[step, 0.5] if key_path[2:] else False, {"at": [step, 1]}, step])
        removes = chance.random() < 0.2 and draft.has(key_path)
        for one in (draft, fresh):
            one.apply(Edit(key_path, None if removes else value))
        assert draft.text == fresh.text
        texts.append(draft.text)
