"""Guesses from an object's name, class or folder what it is to the game."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from gamespace.mapfile.edit import Tables
from gamespace.mapfile.schema import BASE, OBJECTIVE, SPAWN

_TEAMS = {
    *("red", "blue", "green", "yellow", "orange", "purple", "alpha", "bravo", "allies", "axis"),
    *("attacker", "defender", "terrorist", "counterterrorist", "ct", "t"),
}
_SPAWNS = {"spawn", "spawner", "respawn", "start", "starting", "deathmatch"}
_OBJECTIVES = {"flag", "objective", "bombsite", "hill"}
_WEAPONS = {"weapon", "gun", "shotgun", "rifle", "railgun", "launcher", "sniper", "pistol"}
_POWERS = {"powerup", "quad", "mega", "megahealth"}
_PICKUPS = {
    *("pickup", "item", "loot", "ammo", "health", "medkit", "armor", "armour", "coin"),
    *("chest", "treasure", "potion", "gem"),
}
# Words that may stand beside "spawn" or "flag" without making it something else.
_FILLERS = {
    *("team", "ctf", "dm", "ffa", "info", "player", "point", "marker", "location", "position"),
    *("pos", "area", "zone", "spot", "neutral", "tscn", "scn", "glb", "gd", "cs"),
}
# What is inside one of these is not there for the players to use.
_ELSEWHERE = {"enemy", "enemies", "monster", "mob", "npc", "zombie", "camera", "ui", "hud"}
# Words that make it scenery, or something that is not for the players.
_OTHERS = _ELSEWHERE | {
    *("wall", "floor", "door", "room", "roof", "rack", "shelf", "pole", "platform", "ramp"),
    *("light", "sound", "label", "bar", "icon", "manager", "decal"),
}
_KNOWN = _TEAMS | _SPAWNS | _OBJECTIVES | _WEAPONS | _POWERS | _PICKUPS | _FILLERS | _OTHERS
_VALUES = {"power-up": 3, "weapon": 2, "pickup": 1}

KINDS = ("spawn", "objective", *_VALUES)


@dataclass(frozen=True)
class Guess:
    """What an object seems to be: one of `KINDS`, and perhaps a team's."""

    what: str
    team: str | None = None

    @property
    def role(self) -> Tables:
        """Its entry under [roles]."""
        if self.what in _VALUES:
            return {"value": _VALUES[self.what]}
        if self.team is None:
            return {"tags": [OBJECTIVE if self.what == "objective" else SPAWN]}
        return {"tags": [OBJECTIVE if self.what == "objective" else BASE], "team": self.team}


@lru_cache(maxsize=4096)
def words_of(text: str) -> list[str]:
    """The words in a name, in the singular, with known ones that run together taken apart.

    >>> words_of("team_CTF_redflag"), words_of("SpawnPoints2"), words_of("Marker3D")
    (['team', 'ctf', 'red', 'flag'], ['spawn', 'point', '2'], ['marker', '3', 'd'])
    """
    words = []
    for word in map(str.lower, re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", text)):
        options = ([word], [word.removesuffix("s")])
        halves = ([w[:at], w[at:]] for [w] in options for at in range(3, len(w) - 2))
        words += next((one for one in (*options, *halves) if _KNOWN.issuperset(one)), [word])
    return words


def team_in(text: str) -> str | None:
    """The team that a name mentions.

    >>> team_in("BlueSpawn"), team_in("spawn team=2"), team_in("Spawn2")
    ('blue', 'team_2', None)
    """
    words = words_of(text)
    if named := [word for word in words if word in _TEAMS]:
        return named[-1]
    after = [label for word, label in pairwise(words) if word == "team"]
    return next((f"team_{label}" for label in after if len(label) == 1), None)


def is_something_else(name: str, folder: str) -> bool:
    """Whether an object is scenery, as "WeaponRack" is, or not for players, as "Enemies/Spawn"."""
    is_carried = "player" in folder.casefold().split("/")
    return is_carried or bool(_OTHERS & set(words_of(name)) or _ELSEWHERE & set(words_of(folder)))


def what_it_says(text: str) -> str | None:
    """What a name says that its object is, if anything.

    >>> [what_it_says(one) for one in ("info_player_start", "AmmoSpawner", "FlagPole", "flagstone")]
    ['spawn', 'pickup', None, None]
    """
    words = set(words_of(text))
    if words & _OTHERS:
        return None
    for what, known in (("power-up", _POWERS), ("weapon", _WEAPONS), ("pickup", _PICKUPS)):
        if words & known:
            return what
    rest = {word for word in words - _FILLERS - _TEAMS if len(word) > 1 and not word.isdigit()}
    if rest & _OBJECTIVES and rest <= _OBJECTIVES | _SPAWNS:
        return "objective"
    if rest <= _SPAWNS and (rest or ("player" in words and team_in(text))):
        return "spawn"
    return "spawn" if rest == {"base"} and words & _TEAMS else None
