"""Prints results on standard output, and remarks and progress on standard error."""

import errno
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from gamespace import progress
from gamespace.console import interrupt

_COMPILING = "Compiling parts of gamespace for this machine. Later runs will be quicker."
# The first thread that compiles takes this and keeps it, so the notice shows once in a run.
_compiling_notice = threading.Lock()


class _Screen(Console):
    """A rich console that raises BrokenPipeError if the pipe that it writes to is closed."""

    def on_broken_pipe(self) -> None:
        # rich would exit with 1, which says that a check failed.
        raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE))


def show(lines: Iterable[Text]) -> None:
    """Prints results on standard output."""
    console = _Screen(soft_wrap=True)
    for line in lines:
        console.print(line)


def print_data(text: str) -> None:
    """Prints what a program will read, in UTF-8 whatever the terminal's own encoding."""
    unwritten = memoryview(text.encode(errors="backslashreplace"))
    # With PYTHONUNBUFFERED set, a write that only partly fits raises no error. The next one does.
    while unwritten:
        unwritten = unwritten[sys.stdout.buffer.write(unwritten) :]


def warn(text: str, style: str = "") -> None:
    """Prints a remark on standard error."""
    _Screen(stderr=True, soft_wrap=True).print(Text(text, style))


@contextmanager
def working() -> Iterator[None]:
    """Shows progress on a terminal while the block computes, and clears it before the results."""
    from gamespace.jit import on_first_compile

    console = _Screen(stderr=True, soft_wrap=True)

    def say_compiling() -> None:
        if _compiling_notice.acquire(blocking=False):
            console.print(Text(_COMPILING, "dim"))

    with interrupt.heeded(), on_first_compile(say_compiling):
        if not console.is_terminal:
            yield
            return
        with console.status("") as status, progress.listening(lambda t: status.update(Text(t))):
            yield
