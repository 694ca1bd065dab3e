"""Ends a command that goes wrong with a message and an exit status, and no traceback."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import typer

from gamespace.console.screen import warn
from gamespace.errors import MapError

FAILED, BAD_INPUT = 1, 2  # exit statuses


@contextmanager
def guarded() -> Iterator[None]:
    """Ends the command with a message and status 2, whatever goes wrong in the block."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if sys.stdout is None:
            raise OSError(errno.EBADF, "is closed")
        yield
        sys.stdout.flush()
    except (typer.Exit, typer.BadParameter):
        raise
    except Exception as error:
        refuse(error)
        raise typer.Exit(BAD_INPUT) from None


def refuse(error: Exception) -> None:
    """Prints why the command ends on standard error, in one line for each problem."""
    if isinstance(error, MapError):
        text = str(error)
    elif isinstance(error, OSError):
        text = f"gamespace: {error.filename or 'output'}: {error.strerror or error}"
    else:
        text = bug_report(error)
    with suppress(OSError):
        if not isinstance(error, BrokenPipeError):  # the reader, such as `head`, has seen enough
            warn(text, "red")
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would flush it again at exit, and print a traceback
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def bug_report(error: Exception) -> str:
    """The message for an unexpected error. If GAMESPACE_DEBUG is set, raises the error instead."""
    if os.environ.get("GAMESPACE_DEBUG"):
        raise error
    if isinstance(error, MemoryError):
        return "gamespace ran out of memory; free some, or make the map smaller"
    return f"gamespace has a bug: {error!r}. Set GAMESPACE_DEBUG=1 to see where."
