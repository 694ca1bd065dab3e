"""The editor's verdicts are those of a fresh check of the file that it saves."""

import gamespace
from gamespace.editor.questions import Glance, Verdicts
from gamespace.editor.session import Session
from tests.support.editing import do
from tests.support.maps import base, box, node

NODES = {
    "west": base("blue", 5, 20),
    "east": base("red", 75, 20),
    "west_mine": node(25, 20, value=2),
    "east_mine": node(55, 20, value=2),
    "north": node(40, 4, tags=["front"]),
    "south": node(40, 36, tags=["front"]),
}
MOVEMENT = {"walk": {"speed": 5}, "flash": {"speed": 5, "hop": {"distance": 4}}}


def answers(session):
    """What the page asks after an edit, with the hop on screen."""

    def ask(question, movement):
        case = {"variant": None, "movement": movement, "matchup": None}
        return session.worker.ask(session.revision, case, question.answer)

    ask(Glance(), "flash")
    return ask(Verdicts(), None)


def test_after_each_wall_the_verdicts_are_those_of_the_saved_file(maps):
    path = maps.load((80, 40), areas=[box(38, 12, 42, 28)], nodes=NODES, movement=MOVEMENT).path
    session = Session(path)
    seen = [answers(session)]
    # Red can hop the first wall, but not both.
    for left, right in ((62, 65), (65, 68)):
        corners = [{"x": x, "y": y} for x, y in ((left, 6), (right, 6), (right, 34), (left, 34))]
        do(session, "add_area", corners=corners, surface="wall")
        seen.append(answers(session))
        do(session, "save")
        assert seen[-1] == Verdicts().answer(gamespace.load(path).case)
    assert [answer["status"] for answer in seen] == ["pass", "fail", "fail"]
    assert seen[1] != seen[2]
