"""Checks that the names in a map file refer to something."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from itertools import combinations

import shapely

from gamespace.errors import KeyPath, Problem, spelled
from gamespace.mapfile.schema import DEFENSE, STANDARD_TAGS, CheckSettings, MapFile
from gamespace.phrases import listed, suggest


def team_mentions(file: MapFile) -> Iterator[tuple[KeyPath, str]]:
    """Every place where the map names a team."""
    for name, node in file.nodes.items():
        if node.team:
            yield ("nodes", name, "team"), node.team
    for name, surface in file.surfaces.items():
        yield from ((("surfaces", name, "teams"), team) for team in surface.teams or ())
    for index, link in enumerate(file.links):
        yield from ((("links", index, "teams"), team) for team in link.teams or ())


def near_miss_tags(file: MapFile) -> list[str]:
    """A note for each tag that looks like a slip for one with meaning."""
    tags = dict.fromkeys(tag for node in file.nodes.values() for tag in node.tags)
    return [
        f'the tag "{tag}" means nothing to the checks; did you mean "{meant}"?'
        for tag in tags
        for meant in get_close_matches(tag.casefold(), STANDARD_TAGS, 1, 0.8)
        if meant != tag
    ]


def near_miss_teams(file: MapFile) -> list[str]:
    """A note for each team whose name looks like a slip for another's."""
    uses = Counter(team for _, team in team_mentions(file))
    # The likelier spelling has a base, is used more, and comes first.
    names = sorted(uses, key=lambda team: (team not in file.teams, -uses[team]))
    return [
        f'"{team}" counts as a team of its own; did you mean "{meant}"?'
        for meant, team in combinations(names, 2)
        if _is_slip(team.casefold(), meant.casefold())
    ]


def ownerless_defenses(file: MapFile) -> list[str]:
    """A note on the defences whose team is left unsaid, on a map that has teams."""
    names = [
        name
        for name, node in file.nodes.items()
        if DEFENSE in node.tags and "team" not in node.model_fields_set
    ]
    if not names or len(file.teams) < 2:
        return []
    have, them, each = ("have", "them", "each") if names[1:] else ("has", "it", "it")
    return [
        f'{listed(names, most=4)} {have} the tag "{DEFENSE}" but no team, so no check compares '
        f'{them} between the teams; give {each} a team under [nodes], or team = "neutral"'
    ]


def stale_accepts(settings: Mapping[str, CheckSettings], nodes: Collection[str]) -> Iterator[str]:
    """A note for each `accept` entry that lists a name which no node has.

    That is no error, since to delete a node is a normal edit, and such a name excuses nothing.
    """
    for check, table in settings.items():
        for index, accept in enumerate(table.accept):
            if not (gone := [name for name in accept.nodes or () if name not in nodes]):
                continue
            meant = [
                f'"{node}"'
                for node in sorted(nodes)
                if any(_is_slip(name.casefold(), node.casefold()) for name in gone)
            ]
            remedy = f"did you mean {listed(meant)}?" if meant else "correct or shorten the list"
            key = spelled(("checks", check, "accept", index, "nodes"))
            names = listed((f'"{name}"' for name in gone), most=4)
            yield f"{key}: {names} {'are not nodes' if gone[1:] else 'is not a node'}; {remedy}"


def _is_slip(one: str, other: str) -> bool:
    """Whether two names differ by one typing slip in a word, not in a label such as a or 2.

    >>> _is_slip("bleu", "blue"), _is_slip("team_a", "team_b"), _is_slip("east", "west")
    (True, False, False)
    """
    words, others = (re.findall(r"[^\W\d_]+|\d+", name) for name in (one, other))
    if "".join(words) == "".join(others):
        return bool(words)  # only the separators differ
    differing = [(a, b) for a, b in zip(words, others, strict=False) if a != b]
    if len(words) != len(others) or len(differing) != 1:
        return False
    short, long = sorted(differing[0], key=len)
    if len(short) < 3 or not short.isalpha():
        return False
    at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
    if len(short) < len(long):
        # One letter is missing, unless that makes another Roman numeral (teamI, teamII).
        return short[at:] == long[at + 1 :] and not re.fullmatch("i+", long[max(at - 1, 0) :])
    is_swap = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    # A last letter may be a label (teamA, teamB), and a first makes another word (fire, dire).
    return is_swap or (0 < at < len(short) - 1 and short[at + 1 :] == long[at + 1 :])


def unknown(
    key: KeyPath, names: Iterable[str] | None, what: str, known: Collection[str]
) -> list[Problem]:
    """A problem for each of `names` that is not known."""
    return [
        Problem(
            f'"{name}" is not {what}; {suggest(name, known)}',
            key,
            is_sentence=True,
            unknown_name=name,
        )
        for name in names or ()
        if name not in known
    ]


def broken_references(file: MapFile, settings: Mapping[str, CheckSettings]) -> Iterator[Problem]:
    """A problem for each name that refers to nothing, and each key that contradicts another."""
    yield from file.source.conflicts(file)
    yield from _areas(file)
    yield from _team_spellings(file)
    yield from _layers(file)
    yield from _timings(file)
    yield from _matchups(file)
    for index, link in enumerate(file.links):
        yield from unknown(("links", index, "movement"), link.movement, "a profile", file.profiles)
        for key, end in (("from", link.start), ("to", link.end)):
            if isinstance(end, str):
                yield from unknown(("links", index, key), [end], "a node", file.nodes)
    for check, table in settings.items():
        for index, accept in enumerate(table.accept):
            at = ("checks", check, "accept", index)
            favoured = [accept.favours] if accept.favours else []
            yield from unknown((*at, "favours"), favoured, "a team", file.teams)
            yield from unknown((*at, "movement"), accept.movement, "a profile", file.profiles)
            yield from unknown((*at, "matchup"), accept.matchup, "a team", file.teams)


def _areas(file: MapFile) -> Iterator[Problem]:
    known = file.all_surfaces
    for index, area in enumerate(file.areas):
        yield from unknown(("areas", index, "surface"), [area.surface], "in [surfaces]", known)
        key = ("areas", index, "polygon")
        size = len(area.polygon[0])
        if any(len(corner) != size for corner in area.polygon):
            yield Problem("has corners of two numbers and of three; use one kind", key)
        elif size == 3 and file.source.is_flat:
            yield Problem("must have corners of two numbers on a flat map", key)
        else:
            up = "xyz".index(file.source.up_axis) if size == 3 else 2
            corners = [point[:up] + point[up + 1 :] for point in area.polygon]
            if not shapely.Polygon(corners).is_valid:
                yield Problem(
                    "crosses itself or has no area; list its corners in order round it", key
                )


def _layers(file: MapFile) -> Iterator[Problem]:
    for name, agent in file.movement.items():
        if "layers" in agent.model_fields_set and not file.source.has_layers:
            yield Problem("means nothing without a Godot scene", ("movement", name, "layers"))


def _team_spellings(file: MapFile) -> Iterator[Problem]:
    first: dict[str, str] = {team.casefold(): team for team in reversed(file.teams)}
    for key, team in team_mentions(file):
        if (other := first.setdefault(team.casefold(), team)) != team:
            message = f'"{team}" is spelled "{other}" elsewhere; use one spelling'
            yield Problem(message, key, is_sentence=True)


def _timings(file: MapFile) -> Iterator[Problem]:
    mentioned = {team: None for _, team in team_mentions(file)}
    for index, timing in enumerate(file.timings):
        at = ("timings", index)
        yield from unknown((*at, "from"), filter(None, [timing.start]), "a node", file.nodes)
        yield from unknown((*at, "to"), [timing.end], "a node", file.nodes)
        yield from unknown((*at, "via"), timing.via, "a node", file.nodes)
        yield from unknown((*at, "movement"), timing.movement, "a profile", file.profiles)
        teams = mentioned if timing.start else file.teams
        yield from unknown((*at, "team"), filter(None, [timing.team]), "a team", teams)
        if timing.lead:
            racing = [timing.lead.team, timing.lead.over]
            yield from unknown((*at, "lead"), racing, "a team with a base", file.teams)


def _matchups(file: MapFile) -> Iterator[Problem]:
    for index, teams in enumerate(file.matchups):
        yield from unknown(("matchups", index), teams, "a team with a base", file.teams)
        if len(set(teams)) < len(teams):
            yield Problem("names a team twice", ("matchups", index))
        elif set(teams) in map(set, file.matchups[:index]):
            yield Problem("repeats an earlier matchup", ("matchups", index))
