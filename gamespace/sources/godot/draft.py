"""Drafts [source] for a scene and, if its floor is baked, an agent."""

from gamespace.errors import MapError
from gamespace.sources.draft import Choices, Draft
from gamespace.sources.godot import GodotTable
from gamespace.sources.godot.collision import Collision
from gamespace.sources.godot.collision.solid import collision_model
from gamespace.sources.godot.scene import PERSON, GodotScene
from gamespace.sources.spatial.draft import draft_agent


def draft_scene(draft: Draft, typed_path: str, given: Choices) -> None:
    """Writes [source] for a scene. Raises MapError, as for one that must be exported first."""
    draft.name_source(GodotTable.key, typed_path)
    table = draft.source(GodotTable)
    scene = table.read_objects(draft.path)
    assert isinstance(scene, GodotScene)
    if not scene.is_baked:
        given.require_none(draft)
    elif given.kind or given.up:
        raise MapError(draft.path, "is not a mesh, so --as and --up mean nothing for it")

    if not isinstance(floor := scene.floor, Collision):
        draft.findings.append("Took the scene's navigation regions for floor.")
    elif not scene.is_baked:
        draft.findings.append("Took the scene's bodies for walls, and the room between for floor.")
        if not scene.has_settings:
            draft.lines += ["", "# [movement.walk]  # in pixels", "# radius = 8"]
            draft.lines.append("# speed = 200  # a second; results are then times")
    else:
        draft.findings.append("Baked the floor from the scene's collision.")
        if given.height or not scene.has_settings:
            height = given.height or PERSON["height"]
            draft_agent(draft, height, collision_model(draft.path, table, floor, []).corners)
            draft.findings.append(f"The agent is {height:g} tall; if not, use --height.")
