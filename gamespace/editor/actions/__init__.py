"""What the page can do to the draft. Most actions turn clicks and forms into edits."""

from collections.abc import Callable

from pydantic import ConfigDict, validate_call

from gamespace.editor.actions import colours, entries, nodes, remedies, scale
from gamespace.editor.session import Session
from gamespace.report.web.encoder import Data

_OF_THE_SESSION = (
    *(Session.undo, Session.redo, Session.save),
    *(Session.follow, Session.restore, Session.discard),
)
_EDITS: tuple[Callable[..., Data | None], ...] = (
    *(nodes.add_node, nodes.move_node, nodes.set_node, nodes.delete_node, nodes.rename_node),
    *(entries.add_area, entries.add_link, entries.set_entry, entries.delete_entry),
    *(entries.reshape_area, entries.reshape_link),
    *(colours.pick_colour, colours.drop_colour),
    *(scale.set_scale, scale.set_profile),
    *(remedies.apply_repair, remedies.accept),
)
_checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False))

ACTIONS: dict[str, Callable[..., Data | None]] = {
    **{method.__name__: method for method in _OF_THE_SESSION},
    **{edit.__name__: _checked(edit) for edit in _EDITS},
}
"""By name. Each takes the session, and the page's arguments as its signature declares them."""
