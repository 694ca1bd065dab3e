"""Measure Summoner's Rift for docs/summoners-rift.md: `python -m scripts.study_rift`.

It redraws the page's pictures, and rewrites each table that follows a `<!-- measured: NAME -->`.
Those about real matches are rewritten only if GAMESPACE_CORPUS names the folder that has them.
"""

import os
import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

import gamespace
from gamespace.arrays import as_points
from gamespace.checks.framework.drawing import Drawing, Line, Ring
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.framework.registry import all_settings
from gamespace.checks.framework.result import Result
from gamespace.checks.measures.terms import spot, walk_from_base
from gamespace.mapfile.edit import Edit
from gamespace.model import queries
from gamespace.model.case import Case
from gamespace.model.map import Map
from gamespace.navmesh import Walk
from gamespace.navmesh.paths import KeepOut
from gamespace.phrases import percent
from gamespace.playtest.analysis import Playtest
from gamespace.playtest.expected import expected_presence
from gamespace.playtest.results import Rate
from gamespace.report import files
from gamespace.report.picture import views
from gamespace.report.picture.canvas import Canvas
from gamespace.report.picture.figure import compose
from gamespace.sources.document import validate
from gamespace.space import Gamespace
from scripts.draw_manual import ROOT, save

MAP = ROOT / "maps" / "summoners_rift" / "gamespace.toml"
PAGE = ROOT / "docs" / "summoners-rift.md"
IMAGES = ROOT / "docs" / "images" / "rift"

MOVES = {"walk": "On foot", "flash": "With Flash"}
RIVAL = {"blue": "red", "red": "blue"}
PITS = ("drake", "baron")
RESOURCE_CHECKS = ("resource_priority", "resource_access", "resource_chains")

GANKS = [("red", "bot"), ("blue", "top"), ("blue", "bot"), ("red", "top")]
RANGES = (750, 800)  # a turret's, and that with a margin
BEHIND = 900  # from the outer turret towards the lane's centre: where a retreat is cut off
IN_FRONT = 1400  # a circle this wide round the lane's centre shuts the river's mouth

# The tags of the resources among which to seek the first overlap.
KINDS = {
    "Any two resources": {"epic", "scuttle", "buff", "camp"},
    "Two jungle camps": {"buff", "camp"},
}

# The parts of the map, by their indices in the palette of the game's own picture of them.
REGIONS = {"Lanes": [2, 3, 4, 11, 12], "Jungle": [5, 6], "River": [7, 8], "Bases": [0, 1, 9, 10]}

Table = list[list[str]]


@dataclass
class Study:
    rift: Gamespace

    @cached_property
    def even_pits(self) -> Gamespace:
        """The Rift with a baron that is worth as much as the drake."""
        tables = tomllib.loads(MAP.read_text(encoding="utf-8"))
        tables["nodes"]["baron"]["value"] = tables["nodes"]["drake"]["value"]
        return Gamespace(Case.of(Map.open(validate(MAP, tables, all_settings()))))

    @cached_property
    def crossroads(self) -> dict[tuple[str, str], Result]:
        return {
            (between, move): self.rift.check("crossroads", move, between=between)
            for between, move in product(("all", "marked"), MOVES)
        }

    @cached_property
    def back_ways(self) -> dict[tuple[str, str, str, int], Walk | None]:
        """By team, lane, profile and the turrets' range."""
        return {
            (team, lane, move, reach): walk
            for team, move, reach in product(RIVAL, MOVES, RANGES)
            for lane, walk in ways_behind(self.rift.using(move), team, reach).items()
        }

    def from_base(self, team: str, node: str, move: str) -> float:
        return self.rift.distance(f"{team}_fountain", node, team, move)

    def time(self, length: float) -> str:
        return str(self.rift.case.travel(length))

    def tables(self) -> dict[str, Table]:
        makers = (pits, resources, margins, fronts, crossroads, back_ways, exits, overlaps, ganks)
        return {make.__name__: list(make(self)) for make in makers}


def turrets(space: Gamespace, team: str, reach: float) -> list[Ring]:
    own = (node for node in space.nodes.values() if node.is_defense and node.team == team)
    return [Ring(spot(space.case, node), reach, team) for node in own]


def ways_behind(space: Gamespace, team: str, reach: float) -> dict[str, Walk | None]:
    """The shortest walk from mid to behind each side lane's rival, clear of laner and turrets."""
    centres = {lane: spot(space.case, space.case.node(f"{lane}_centre")) for lane in ("top", "bot")}
    rings = [*turrets(space, RIVAL[team], reach), *(Ring(at, IN_FRONT) for at in centres.values())]
    rows, radii = np.array([r.centre for r in rings]), np.array([r.radius for r in rings], float)
    agent = space.case.agent(team)
    floor = agent.pathfinder.mesh
    guarded = np.ones((len(rings), len(floor)), dtype=np.bool_)  # the Rift has one storey
    circles = KeepOut(floor, as_points(rows), radii, guarded, space.case.map.lattice.facing)
    pathfinder = agent.pathfinder.avoiding(circles)
    found = {}
    for lane, centre in centres.items():
        turret = spot(space.case, space.case.node(f"{RIVAL[team]}_{lane}_outer_turret"))
        goal = turret + (centre - turret) * BEHIND / np.linalg.norm(centre - turret)
        ends = queries.places(space.case, ["mid_centre", goal[:2]], agent)
        found[lane] = pathfinder.walk(ends[0], ends[1])
    return found


def first_overlap(space: Gamespace, tags: set[str]) -> tuple[int, list[str]]:
    """The least whole `reach` at which two resources with these tags overlap, and which."""

    def pairs(reach: int) -> Table:
        rows = space.check("resource_overlap", reach=reach).table[1:]
        return [
            row[:2] for row in rows if all(tags & set(space.case.node(n).tags) for n in row[:2])
        ]

    clear, overlapping = 0, 1024
    while overlapping - clear > 1:
        middle = (clear + overlapping) // 2
        clear, overlapping = (clear, middle) if pairs(middle) else (middle, overlapping)
    return overlapping, pairs(overlapping)[0]


def lead(result: Result) -> str:
    return f"{result.favours} by {percent(result.gap)}" if result.gap else "even"


def pits(study: Study) -> Iterable[list[str]]:
    yield ["From the fountain", "Blue", "Red", "First"]
    for (move, how), pit in product(MOVES.items(), PITS):
        walks = {team: study.from_base(team, pit, move) for team in RIVAL}
        race = Result.comparing(walks, pit, less_is_better=True)
        yield [f"{how}, to the {pit}", *map(study.time, walks.values()), lead(race)]


def resources(study: Study) -> Iterable[list[str]]:
    yield ["Who leads", *(f"`{check}`" for check in RESOURCE_CHECKS)]
    spaces = {"drake 6 and baron 4": study.rift, "both worth 6": study.even_pits}
    for (move, how), (values, space) in product(MOVES.items(), spaces.items()):
        results = (space.check(one, move, margin=0) for one in RESOURCE_CHECKS)
        yield [f"{how}, {values}", *map(lead, results)]


def margins(study: Study) -> Iterable[list[str]]:
    checks = (*RESOURCE_CHECKS, "resource_availability")
    yield ["Margin", *(f"`{check}`" for check in checks)]
    for (move, how), is_default in product(MOVES.items(), (False, True)):
        case = study.rift.case.using(move)
        seconds = DEFAULT_SHARE * span(case) / case.speed if is_default else case.map.file.margin
        results = (study.rift.check(one, move, margin=seconds, accept=[]) for one in checks)
        cells = (lead(one) if one else f"**{lead(one)}**" for one in results)
        yield [f"{how}, {seconds:.2g} s" + " (the default)" * is_default, *cells]


def fronts(study: Study) -> Iterable[list[str]]:
    yield ["Mean walk to the lanes' centres", "Blue", "Red", "Gap"]
    for move, how in MOVES.items():
        result = study.rift.check("neutral_distance", move, margin=0)
        yield [how, *map(study.time, result.values.values()), percent(result.gap or 0)]


def crossroads(study: Study) -> Iterable[list[str]]:
    yield [
        "Routes between",
        "Busiest cell",
        "Next cell",
        "Busiest neutral floor",
        "Blue's",
        "Red's",
    ]
    for (between, move), result in study.crossroads.items():
        counts = sorted(result.details["traffic"].items(), key=lambda pair: -pair[1])
        ends = "All nodes" if between == "all" else "Objectives"
        cell = study.rift.node_at(result.details["busiest"]).name
        yield [
            f"{ends}, {MOVES[move][0].lower()}{MOVES[move][1:]}",
            *(f"`{name}` {count:.0f}" for name, count in counts[:2]),
            f"{result.details['neutral']:.0f}, by `{cell}`",
            *(f"{value:.0f}" for value in result.values.values()),
        ]


def back_ways(study: Study) -> Iterable[list[str]]:
    cases = list(product(MOVES, RANGES))
    yield ["From mid, behind the laner", *(f"{MOVES[m]}, range {reach}" for m, reach in cases)]
    for team, lane in GANKS:
        walks = (study.back_ways[team, lane, move, reach] for move, reach in cases)
        times = (study.time(walk.length if walk else np.inf) for walk in walks)
        yield [f"{team.title()} ganks {lane}", *times]


def exits(study: Study) -> Iterable[list[str]]:
    yield ["Base", "Exits' widths", "In all", "Guards to seal it"]
    for (move, how), team in product(MOVES.items(), RIVAL):
        found, trap = (study.rift.check(one, move) for one in ("base_exits", "spawn_trap"))
        widths = ", ".join(f"{width:.0f}" for width in found.details["widths"][team])
        yield [f"{how}, {team}", widths, f"{found.values[team]:.0f}", f"{trap.values[team]:.0f}"]


def overlaps(study: Study) -> Iterable[list[str]]:
    yield ["The first overlap of", "At a reach of", "Pair"]
    for kind, tags in KINDS.items():
        reach, (one, other) = first_overlap(study.rift, tags)
        yield [kind, str(reach), f"`{one}` and `{other}`"]


def ganks(study: Study) -> Iterable[list[str]]:
    yield ["Between centres", "Walk", "Share of blue's walk from base", "Of red's"]
    lanes = [("mid", "top"), ("mid", "bot"), ("top", "bot")]
    for (move, how), (start, end) in product(MOVES.items(), lanes):
        walk = study.rift.distance(f"{start}_centre", f"{end}_centre", movement=move)
        shares = (f"{walk / study.from_base(team, f'{end}_centre', move):.2f}" for team in RIVAL)
        yield [f"{how}, {start} to {end}", study.time(walk), *shares]


def against_matches(corpus: Path) -> tuple[Gamespace, Playtest]:
    """The Rift, and what 48 professional matches say of it."""
    whole = gamespace.load(MAP).case.map
    # The herald lives in the baron's pit, until the baron comes.
    edited = whole.document.edited([Edit(("playtest", "events", "herald"), "baron")])
    space = Gamespace(Case.of(Map.open(edited, whole)))
    return space, space.playtest(corpus / "matches" / "rift_*.csv")


def match_tables(corpus: Path) -> dict[str, Table]:
    space, found = against_matches(corpus)
    tables = {"outcomes": outcomes(space, found), "fit": fit(found)}
    tables["regions"] = regions(space, found, corpus / "rift" / "rift_2020_layer_main.png")
    return {name: list(rows) for name, rows in tables.items()}


def outcomes(space: Gamespace, found: Playtest) -> Iterable[list[str]]:
    def most(rates: list[Rate]) -> str:
        top = max(rates, key=lambda one: one.rate)
        return f"{top.team.title()} in {top.rate:.0%} ({top.low:.0%} to {top.high:.0%})"

    yield ["Question", "The map, on foot", "The matches, with 95% intervals"]
    takes = {take.node: take for take in found.first_takes}
    for pit, what in zip(PITS, ("the first drake", "the first herald or baron"), strict=True):
        nearer = f"{takes[pit].nearer} is there first".capitalize()
        yield [f"Who takes {what}?", nearer, most(takes[pit].rates)]
    richer = f"{space.check('resource_priority').favours} leads on resources".capitalize()
    yield ["Who wins?", richer, most(found.wins)]


def fit(found: Playtest) -> Iterable[list[str]]:
    assert found.presence
    yield ["Matches", "Positions", "On the floor", "Expected presence", "Nearness to the centre"]
    correlations = found.presence.correlation, found.presence.centre_correlation
    counts = str(found.rounds), f"{found.positions:,}", f"{found.on_floor:.1%}"
    yield [*counts, *(f"{one:.2f}" for one in correlations)]


def regions(space: Gamespace, found: Playtest, picture: Path) -> Iterable[list[str]]:
    yield ["Part of the map", "Share of the floor", "Expected share of the time", "Recorded"]
    patches = space.case.profile.patches()
    points, areas = patches.places.points, patches.areas
    with Image.open(picture) as image:  # in cells of 50 units, from (-1.1, 14832.76)
        rows, columns = (14832.76 - points.imag) // 50, (points.real + 1.1) // 50
        labels = np.asarray(image)[rows.astype(int), columns.astype(int)]
    sums = areas, expected_presence(space.case) * areas, found.heat.presence.sum(axis=(0, 1))
    for name, own in REGIONS.items():
        yield [name, *(f"{one[np.isin(labels, own)].sum() / one.sum():.0%}" for one in sums)]


def filled(page: str, tables: dict[str, Table]) -> str:
    """The page with some of its tables brought up to date."""

    def markdown(marker: re.Match[str]) -> str:
        header, *rows = tables[marker[2]]
        lines = [header, ["---"] * len(header), *rows]
        return marker[1] + "".join(f"| {' | '.join(line)} |\n" for line in lines)

    return re.sub(rf"(<!-- measured: ({'|'.join(tables)}) -->\n\n)(?:\|.*\n)*", markdown, page)


def view(title: str, layer: Drawing, named: Sequence[str] = ()) -> views.View:
    def draw(canvas: Canvas) -> str:
        canvas.draw(layer)
        canvas.nodes(names=False)
        for name in named:
            canvas.labels.add(spot(canvas.case, canvas.case.node(name)), name, rank=-1)
        return title

    return draw


def pictures(study: Study) -> dict[str, tuple[str, list[views.View]]]:
    """Each picture's heading and panels."""
    rift = study.rift
    races, behind = [], []
    for move, how in MOVES.items():
        space = rift.using(move)
        lines = [
            line
            for team, pit in product(RIVAL, PITS)
            for line in walk_from_base(space.case, team, space.case.node(pit))
        ]
        races.append(view(how, Drawing(lines), PITS))
    for reach in RANGES:
        walks = [(team, study.back_ways[team, lane, "walk", reach]) for team, lane in GANKS]
        lines = [
            Line(w.places.positions, team, str(rift.case.travel(w.length)))
            for team, w in walks
            if w
        ]
        rings = [ring for team in RIVAL for ring in turrets(rift, team, reach)]
        brushes = map(rift.case.node, ("red_side_top_tri_brush", "blue_side_bot_tri_brush"))
        rings += [Ring(spot(rift.case, brush), label="tri-brush") for brush in brushes]
        behind.append(view(f"Turrets' range {reach}", Drawing(lines, rings), ["mid_centre"]))
    busy = [
        view(title, study.crossroads[between, "walk"].drawing)
        for between, title in (("all", "Between all nodes"), ("marked", "Between objectives"))
    ]
    reach = first_overlap(rift, KINDS["Two jungle camps"])[0]
    return {
        "pits": ("The races to the drake and the baron", races),
        "crossroads": ("Traffic on foot", busy),
        "back_ways": ("The ways behind a side lane, on foot", behind),
        "exits_and_camps": (
            "Bases and camps",
            [
                view("Exits and their widths", rift.check("base_exits").drawing),
                view(
                    f"Overlaps at a reach of {reach}",
                    rift.check("resource_overlap", reach=reach).drawing,
                ),
            ],
        ),
    }


if __name__ == "__main__":
    study = Study(gamespace.load(MAP))
    corpus = os.environ.get("GAMESPACE_CORPUS")
    every = study.tables() | (match_tables(Path(corpus)) if corpus else {})
    files.write(PAGE, filled(PAGE.read_text(encoding="utf-8"), every).encode())
    for name, (heading, panels) in pictures(study).items():
        png = compose(heading, [(study.rift.case, panel) for panel in panels], [], "png", 5.5)
        save(IMAGES / f"{name}.png", png)
