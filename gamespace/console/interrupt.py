"""Makes Ctrl-C end the process promptly, whatever it is doing.

Python raises KeyboardInterrupt only between its own instructions, so not inside a kernel or the
compiler, and some libraries swallow it. A watcher gives the command a moment to tidy up, and then
ends the process itself.
"""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from rich.console import Console
from rich.control import Control
from rich.segment import ControlType

from gamespace.mapfile import disk

INTERRUPTED = 130
_GRACE = 0.5  # seconds

pressed = threading.Event()


def watch() -> None:
    """Starts to watch for Ctrl-C. A command that sets its own handler, as `edit` does, keeps it."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return  # as in a shell's background job, which is to ignore it
    listener, bell = socket.socketpair()
    bell.setblocking(False)
    signal.set_wakeup_fd(bell.detach())
    signal.signal(signal.SIGINT, _interrupt)
    threading.Thread(target=_wait, args=[listener], daemon=True).start()


@contextmanager
def heeded() -> Iterator[None]:
    """Ends a block with KeyboardInterrupt, even if a library made something else of Ctrl-C."""
    try:
        yield
    finally:
        if pressed.is_set():
            raise KeyboardInterrupt


def leave() -> NoReturn:
    """Exits at once. Another thread may be deep in a library, and crash in an orderly shutdown."""
    with disk.WRITING:
        # A progress line hides the cursor.
        with suppress(OSError):
            screen = Console(stderr=True)
            if screen.is_terminal:
                screen.control(Control(ControlType.CARRIAGE_RETURN, (ControlType.ERASE_IN_LINE, 2)))
                screen.show_cursor()
        os._exit(INTERRUPTED)


def _interrupt(*_: object) -> None:
    pressed.set()
    sys.unraisablehook = lambda _: None  # or a callback of the compiler's prints a traceback
    raise KeyboardInterrupt


def _wait(listener: socket.socket) -> None:
    while not (
        signal.SIGINT in listener.recv(64) and signal.getsignal(signal.SIGINT) is _interrupt
    ):
        pass
    time.sleep(_GRACE)
    leave()
