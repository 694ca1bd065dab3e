"""Reads from a GDScript's text what it is called and what it extends. Nothing is run."""

import re
from typing import NamedTuple

_QUOTED = r""""[^"\n]*+"|'[^'\n]*+'"""
# What may come before a script's first member. An inner class's `extends` is never among it.
_HEADER = re.compile(
    rf"""[\s;\\\ufeff]++|#[^\n]*+|\"\"\".*?\"\"\"|@\w++(?:\((?:{_QUOTED}|[^)])*+\))?"""
    rf"|class_name\s++(?P<name>\w++)|extends\s*+(?:(?P<path>{_QUOTED})|(?P<base>\w++))",
    re.DOTALL,
)


class Header(NamedTuple):
    """The start of a script. Each part is empty if the script does not give it."""

    class_name: str
    base_class: str
    base_path: str


def header_of(text: str) -> Header:
    """Reads a script up to its first member.

    >>> header_of('@tool class_name Gold extends "pickup.gd"\\nclass Inner extends Node: pass')
    Header(class_name='Gold', base_class='', base_path='pickup.gd')
    """
    found, at = {"name": "", "base": "", "path": ""}, 0
    while token := _HEADER.match(text, at):
        found |= {key: value for key, value in token.groupdict().items() if value}
        at = token.end()
    return Header(found["name"], found["base"], found["path"][1:-1])


def default_of(text: str, variable: str) -> str:
    """What a script assigns to a variable where it declares it, as written. Empty if nothing.

    >>> default_of('@export var team: String = "red" # or blue', "team")
    '"red"'
    >>> default_of("var team := Team.BLUE", "team"), default_of("var team: Team", "team")
    ('Team.BLUE', '')
    """
    declared = rf"\bvar\s+{re.escape(variable)}\b[^=\n#]*=\s*&?({_QUOTED}|[\w.-]+)"
    return found[1] if (found := re.search(declared, text)) else ""


def enum_value(text: str, constant: str) -> int | None:
    """The number of an enum's constant, if the script itself declares it.

    >>> enum_value("enum Team {NONE = -1, RED, BLUE}", "Team.BLUE")
    1
    """
    for members in re.findall(r"\benum\b[^{\n]*\{([^}]*)", re.sub(r"#.*", "", text)):
        number = -1
        for name, given in re.findall(r"([A-Za-z_]\w*)\s*(?:=\s*(-?\d{1,9}))?", members):
            number = int(given) if given else number + 1
            if name == constant.rpartition(".")[2]:
                return number
    return None
