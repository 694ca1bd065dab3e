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

INTERRUPTED = 130  # the exit status that shells give for Ctrl-C
_GRACE = 0.5  # seconds that a command gets to end by itself

pressed = threading.Event()
"""Set once Ctrl-C has been pressed."""


def watch() -> None:
    """Starts to watch for Ctrl-C. A command that sets its own handler, as `edit` does, keeps it."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return  # as in a shell's background job, which is to ignore it
    # Python writes a signal's number to this socket at once, even while a kernel runs.
    listener, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach())
    signal.signal(signal.SIGINT, _interrupt)
    threading.Thread(target=_wait, args=[listener], daemon=True).start()


@contextmanager
def heeded() -> Iterator[None]:
    """Ends a block with KeyboardInterrupt after Ctrl-C, even if a library swallowed the first."""
    try:
        yield
    finally:
        if pressed.is_set():
            raise KeyboardInterrupt


def leave() -> NoReturn:
    """Exits at once. Another thread may be deep in a library, and crash in an orderly shutdown."""
    with disk.WRITING:  # waits for a file that is being written
        # Erases any progress line, and shows the cursor that it hid.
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
    """Ends the process soon after Ctrl-C, unless a command has set a handler of its own."""
    while True:
        signals = listener.recv(64)
        if signal.SIGINT in signals and signal.getsignal(signal.SIGINT) is _interrupt:
            time.sleep(_GRACE)
            leave()
