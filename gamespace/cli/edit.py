"""`gamespace edit`: serves the editor until it is stopped."""

import signal
import threading
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from gamespace.console.errors import guarded
from gamespace.console.options import MapArgument, PluginOption, import_plugins
from gamespace.console.screen import warn, working


def edit(
    path: MapArgument,
    port: Annotated[
        int,
        typer.Option(
            min=0, max=65535, metavar="N", show_default=False, help="By default, any free port."
        ),
    ] = 0,
    browser: Annotated[
        bool, typer.Option(help="Open the page, as well as print its address.")
    ] = True,
    plugins: PluginOption = None,
) -> None:
    """Edit a map in the browser, with verdicts that follow each change."""
    with guarded():
        with working():
            from gamespace.editor.server import Server
            from gamespace.editor.session import Session

            import_plugins(plugins)
            session = Session(path)
        server = Server(session, port)
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            with suppress(AttributeError):
                signal.signal(getattr(signal, name), lambda *_: server.stop())
        warn(f"Editing {session.draft.path}. Press Ctrl+C here when you are done.")
        for copy in session.recovery.left:
            warn(f"{copy} holds unsaved changes. The page offers to restore them.", "yellow")
        typer.echo(server.address)
        if browser:
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.run()
        if session.draft.is_changed:
            session.recovery.keep(session.draft)
            offered = "The next gamespace edit offers to restore them."
            warn(f"Your unsaved changes are in {session.recovery.copy}. {offered}", "yellow")
