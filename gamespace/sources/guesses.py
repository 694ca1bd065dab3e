"""Guesses from an object's name, class or folder what it is to the game."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from gamespace.mapfile.edit import Tables
from gamespace.mapfile.schema import BASE, OBJECTIVE, SPAWN
from gamespace.phrases import name_parts

_TEAMS = {
    *("red", "blue", "green", "yellow", "orange", "purple", "alpha", "bravo", "allies", "axis"),
    *("attacker", "defender", "terrorist", "counterterrorist", "ct", "t", "radiant", "dire"),
    *("home", "away"),
}
# Words that tell like things apart, as a number does. They name a team only beside "team".
_SIDES = {
    *("left", "right", "top", "bottom", "north", "south", "east", "west", "ne", "nw", "se", "sw"),
    *("upper", "lower", "mid", "middle", "center", "centre", "one", "two", "three", "four"),
}
_SPAWNS = {"spawn", "spawner", "respawn", "start", "starting", "deathmatch"}
_OBJECTIVES = {"flag", "objective", "bombsite", "capturepoint", "capturezone", "controlpoint"}
_OBJECTIVES |= {"hillzone", "hillpoint", "koth"}
_WEAPONS = {"weapon", "gun", "shotgun", "rifle", "railgun", "launcher", "sniper", "pistol"}
_POWERS = {"powerup", "quad", "mega", "megahealth"}
_PICKUPS = {
    *("pickup", "item", "loot", "ammo", "health", "medkit", "armor", "armour", "coin"),
    *("chest", "treasure", "potion", "gem", "heal", "speedboost", "goldmine", "mineral"),
    "resource",
}
# Words that may stand beside "spawn" or "flag" without making it something else.
_FILLERS = _SIDES | {
    *("team", "ctf", "dm", "ffa", "info", "player", "point", "marker", "location", "position"),
    *("pos", "area", "zone", "spot", "neutral", "pad", "sp", "hero", "character", "tank"),
    *("node", "empty", "tscn", "scn", "glb", "gd", "cs", "png"),
}
# What is inside one of these is not there for the players to use.
_ELSEWHERE = {"enemy", "enemies", "monster", "mob", "npc", "zombie", "camera", "ui", "hud"}
# Words that make it scenery, or something that is not for the players.
_OTHERS = _ELSEWHERE | {
    *("wall", "floor", "door", "room", "roof", "rack", "shelf", "pole", "platform", "ramp"),
    *("light", "sound", "label", "bar", "icon", "manager", "decal"),
}
_KNOWN = _TEAMS | _SPAWNS | _OBJECTIVES | _WEAPONS | _POWERS | _PICKUPS | _FILLERS | _OTHERS
_COMPOUNDS = (_OBJECTIVES | _POWERS | _PICKUPS) - {"megahealth"} | {"counterterrorist"}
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
    >>> words_of("PowerUps")
    ['powerup']
    """
    words: list[str] = []
    for word in name_parts(text):
        if words and (whole := words[-1] + word.removesuffix("s")) in _COMPOUNDS:
            words[-1] = whole
            continue
        options = ([word], [word.removesuffix("s")])
        halves = ([w[:at], w[at:]] for [w] in options for at in range(3, len(w) - 2))
        words += next((one for one in (*options, *halves) if _KNOWN.issuperset(one)), [word])
    return words


def team_in(text: str) -> str | None:
    """The team that a name mentions.

    >>> team_in("BlueSpawn"), team_in("spawn team=2"), team_in("Spawn2")
    ('blue', 'team_2', None)
    >>> team_in("LeftTeamSpawn2"), team_in("TeamOneSpawn"), team_in("SpawnLeft")
    ('team_left', 'team_one', None)
    """
    words = words_of(text)
    if named := [word for word in words if word in _TEAMS]:
        return named[-1]
    after = (one for word, one in pairwise(words) if word == "team")
    before = (one for one, word in pairwise(words) if word == "team" and one in _SIDES)
    labels = (one for one in (*after, *before) if len(one) == 1 or one in _SIDES)
    return next((f"team_{label}" for label in labels), None)


def is_nameless(name: str) -> bool:
    """Whether a name only tells its object from its neighbours, as "Marker3D2" or "North" does."""
    return not _telling_words(name)


def bare_start(name: str) -> Guess | None:
    """The start that a name may stand for, in a level where no name says "spawn".

    >>> [bare_start(name) for name in ("Red", "Player2", "Player")]
    [Guess(what='spawn', team='red'), Guess(what='spawn', team=None), None]
    """
    words = words_of(name)
    if _telling_words(name) - {"base", "dot"}:
        return None
    if team := team_in(name):
        return Guess("spawn", team)
    is_numbered = len(words) == 2 and words[0] in ("player", "p", "base") and words[1].isdigit()
    return Guess("spawn") if is_numbered else None


def _telling_words(text: str) -> set[str]:
    words = set(words_of(text)) - _FILLERS - _TEAMS
    return {word for word in words if len(word) > 1 and not word.isdigit()}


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
    rest = _telling_words(text)
    if rest & _OBJECTIVES and rest <= _OBJECTIVES | _SPAWNS | {"base", "stand"}:
        return "objective"
    if rest == {"goal"} and team_in(text):
        return "objective"
    if rest <= _SPAWNS and (rest or ("player" in words and team_in(text))):
        return "spawn"
    return "spawn" if rest == {"base"} and team_in(text) else None
