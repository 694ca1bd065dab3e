"""Drafts [roles] for the objects whose names say what they are."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from gamespace.errors import MapError
from gamespace.mapfile.level_object import LevelObject
from gamespace.mapfile.schema import MOST_NODES
from gamespace.phrases import counted
from gamespace.sources.draft import quoted
from gamespace.sources.guesses import (
    KINDS,
    Guess,
    bare_start,
    is_nameless,
    is_something_else,
    team_in,
    what_it_says,
    words_of,
)
from gamespace.sources.roles import picked_by, stem

_MOST_ROLES = 60
_OWN_SIDE = 0.6  # of the distance to a rival's spawn, within which a flag is at a team's own
_PLAIN = {"marker", "node", "empty", "point", "position"}


@dataclass(frozen=True)
class GuessedRole:
    """A pattern, with what its objects seem to be and how many they are."""

    pattern: str
    guess: Guess
    count: int

    @property
    def line(self) -> str:
        """As it stands under [roles]."""
        keys = ", ".join(f"{key} = {quoted(value)}" for key, value in self.guess.role.items())
        return f"{quoted(self.pattern)} = {{ {keys} }}  # {counted(self.count, 'object')}"


def guess_roles(
    objects: Sequence[LevelObject], teams: Mapping[str, str] | None = None
) -> list[GuessedRole]:
    """Few patterns that pick the objects of which something can be guessed, and no others.

    `teams` has, by name, the team of each object that the source takes for a spawn.
    """
    guesses = {one: guess for one in objects if not one.is_folder and (guess := _guess(one))}
    if not any(guess.what == "spawn" for guess in guesses.values()):
        known = teams or {}
        starts = {one: Guess("spawn", known[one.name]) for one in objects if one.name in known}
        guesses = _with_dots(starts or _bare_starts(objects), objects) | guesses
    guesses |= _teams_by_letter(guesses)
    guesses |= _flags_at_bases(guesses)
    picks = cache(lambda pattern: picked_by(pattern, objects))
    roles: list[GuessedRole] = []
    done: set[LevelObject] = set()
    for one, guess in guesses.items():
        if one in done or not done.isdisjoint(_ancestors(one)) or len(roles) == _MOST_ROLES:
            continue
        for pattern in _patterns(one):
            picked = picks(pattern)
            if one in picked and all(guesses.get(other) == guess for other in picked):
                count = sum(other.count for other in picked if other not in done)
                if count + sum(role.count for role in roles) <= MOST_NODES:
                    roles.append(GuessedRole(pattern, guess, count))
                done.update(picked)
                break
    return _for_one_mode(roles)


def summary(roles: Sequence[GuessedRole]) -> list[str]:
    """What the roles make, as phrases such as "5 red spawns"."""
    counts = Counter[Guess]()
    for role in roles:
        counts[role.guess] += role.count
    ordered = sorted(counts, key=lambda guess: KINDS.index(guess.what))
    return [counted(counts[one], " ".join(filter(None, [one.team, one.what]))) for one in ordered]


def passed_over(roles: Sequence[GuessedRole], objects: Sequence[LevelObject]) -> list[LevelObject]:
    """The objects whose names say nothing, in a layer or folder where others were given a role."""
    picked = {one for role in roles for one in picked_by(role.pattern, objects)}
    folders = {_folder(one) for one in picked} - {""}
    return [
        one
        for one in objects
        if _folder(one) in folders and one not in picked and not one.is_folder
        if not _guess(one) and not is_something_else(one.name, _folder(one))
    ]


def _ancestors(one: LevelObject) -> Iterator[LevelObject]:
    while one.parent:
        one = one.parent
        yield one


def _folder(one: LevelObject) -> str:
    return one.path.rpartition("/")[0]


def _telling_labels(one: LevelObject) -> list[str]:
    """An object's labels, without properties such as ammo=10, which only say what it has."""
    return [
        label
        for label in one.labels
        if "=" not in label or re.match(r"(?i)(.+) \1=|(.+ )?(team|type|kind)=", label)
    ]


def _guess(one: LevelObject) -> Guess | None:
    """What an object seems to be, by its name, its labels and its folder."""
    if is_something_else(one.name, _folder(one)):
        return None
    texts = _telling_labels(one)
    # A property that tells the members of a class apart, as in "loot loot=door", decides.
    own = [label for label in texts if re.match(r"(.+) \1=", label)]
    texts = own or [one.name, *texts]
    # A nameless thing in a folder is what the folder says. Anything else there may be scenery.
    if is_nameless(one.name) or _PLAIN & set(words_of(one.name)):
        texts += reversed(_folder(one).split("/")[-2:])
    what = next(filter(None, map(what_it_says, texts)), None)
    if what not in ("spawn", "objective"):
        return Guess(what) if what else None
    telling = [text for text in texts if "team" in text.lower() or what_it_says(text) == what]
    teams = map(team_in, [*telling, *reversed(_folder(one).split("/"))])
    return Guess(what, next(filter(None, teams), None))


def _bare_starts(objects: Sequence[LevelObject]) -> dict[LevelObject, Guess]:
    """Objects that are named only after a team or a player, if they are enough for a match."""
    things = (one for one in objects if not one.is_folder and not one.copies)
    own = (one for one in things if not is_something_else(one.name, _folder(one)))
    starts = {one: guess for one in own if (guess := bare_start(one.name))}
    teams = Counter(guess.team for guess in starts.values() if guess.team)
    # Other colours beside red and blue are more often pickups, unless they make four even teams.
    if {"red", "blue"} <= set(teams) and (len(teams) < 4 or len(set(teams.values())) > 1):
        return {one: guess for one, guess in starts.items() if guess.team in ("red", "blue")}
    if len(teams) > 1:
        return starts if len(set(teams.values())) == 1 else {}
    players = {one: guess for one, guess in starts.items() if not guess.team}
    return players if len(players) > 1 else {}


def _with_dots(
    starts: dict[LevelObject, Guess], objects: Sequence[LevelObject]
) -> dict[LevelObject, Guess]:
    """If a minimap's dots mark the bases, then its other dots are pickups."""
    dots = [one for one in objects if one.name.endswith("_dot")]
    if starts.keys().isdisjoint(dots):
        return starts
    return {one: starts.get(one, Guess("pickup")) for one in dots}


def _teamless_flags(guesses: dict[LevelObject, Guess]) -> list[LevelObject]:
    objectives = (one for one, guess in guesses.items() if guess == Guess("objective"))
    return [one for one in objectives if "flag" in words_of(" ".join([one.name, *one.labels]))]


def _teams_by_letter(guesses: dict[LevelObject, Guess]) -> dict[LevelObject, Guess]:
    """Spawns called A and B are two teams' if there are just two flags, called A and B too."""
    flags = _teamless_flags(guesses)
    spawns = [one for one, guess in guesses.items() if guess.what == "spawn"]
    letters = {one: "".join({"a", "b"} & {*words_of(one.name)}) for one in spawns + flags}
    are_paired = all({letters[one] for one in some} == {"a", "b"} for some in (spawns, flags))
    if len(flags) != 2 or not are_paired or any(guesses[one].team for one in spawns):
        return {}
    return {one: replace(guesses[one], team=f"team_{letter}") for one, letter in letters.items()}


def _flags_at_bases(guesses: dict[LevelObject, Guess]) -> dict[LevelObject, Guess]:
    """If there are as many flags as teams, and one lies near each team's spawns, it is theirs."""
    flags = _teamless_flags(guesses)
    bases = {one: own.team for one, own in guesses.items() if own.what == "spawn" and own.team}
    if not 1 < len(flags) == len(teams := set(bases.values())):
        return {}

    def owner(flag: LevelObject) -> str | None:
        away = sorted((math.dist(flag.locate(), one.locate()), team) for one, team in bases.items())
        nearest, team = away[0]
        is_clear = all(nearest < _OWN_SIDE * far for far, other in away if other != team)
        return team if is_clear else None

    with suppress(MapError):  # an object whose place is unknown is told of once it has a role
        if {*(owners := [*map(owner, flags)])} == teams:
            return {one: Guess("objective", team) for one, team in zip(flags, owners, strict=True)}
    return {}


def _patterns(one: LevelObject) -> list[str]:
    """Patterns that match an object, the likeliest to fit objects that are added later first."""
    telling = [label for label in _telling_labels(one) if what_it_says(label)]
    start = stem(one.name)
    by_team = [label for label in _telling_labels(one) if " team=" in label]
    by_name = [f"{start}*"] if what_it_says(start) and not one.copies else []
    by_folder = [f"{_folder(one)}/*", f"{_folder(one)}/{start}*"] if _folder(one) else []
    # A start that says little, such as "P", would take too much of what is added later.
    narrow = start + "?" * (len(one.name) - len(start))
    options = [*telling, *by_name, *by_team, *by_folder, narrow, f"{start}*", one.name, one.path]
    return [text for text in options if text and text == text.strip() and text.isprintable()]


def _for_one_mode(roles: list[GuessedRole]) -> list[GuessedRole]:
    """Keeps the spawns of one game mode.

    If two teams have spawns, those of no team are for another mode, and are dropped. If only one
    team has any, they become spawns of no team. An objective of a third team is nobody's.
    """
    spawns = [role for role in roles if role.guess.what == "spawn"]
    if len(teams := {role.guess.team for role in spawns} - {None}) > 1:
        return [
            role if role.guess.team in teams else replace(role, guess=Guess(role.guess.what))
            for role in roles
            if role.guess != Guess("spawn")
        ]
    return [replace(role, guess=Guess("spawn")) if role in spawns else role for role in roles]
