"""Small map files for the editor's tests, and what they do with the page."""

import tomllib

import pytest

from gamespace.editor.actions import ACTIONS

BARE = '# My first map\n[source]\nimage = "floor.png"  # two rooms\n'
DUEL = (
    BARE
    + """
[nodes]
# The teams
west = { at = [10, 30], team = "blue", tags = ["base"] }
east = { at = [90, 30], team = "red", tags = ["base"] }
gold = { at = [50, 30], value = 6 }  # in the corridor
"""
)


def saved(tab):
    tab.keys("Control+s")
    assert tab.text("#save") == "Saved"
    return tomllib.loads(tab.file.read_text("utf-8"))


def near(*point):
    """A click lands within a pixel of the screen, which is under 0.3 of these maps' units."""
    return pytest.approx(point, abs=0.35)


def follow(tab):
    """Returns to the page, as from a text editor."""
    tab.page.evaluate("window.dispatchEvent(new Event('focus'))")
    tab.settle()


def do(session, action, **arguments):
    return session.change(session.revision, lambda: ACTIONS[action](session, **arguments))
