"""What all commands share: their options, the screen, and how errors end them."""

import errno
import io
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from importlib.metadata import version
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from gamespace import progress
from gamespace.console import interrupt
from gamespace.errors import MapError

FAILED, BAD_INPUT = 1, 2  # exit statuses

_COMPILING = "Compiling parts of gamespace for this machine. Later runs will be quicker."
# The first thread that compiles takes this and keeps it, so the notice shows once in a run.
_compiling_notice = threading.Lock()


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"gamespace {version('gamespace')}")
        raise typer.Exit


MAP_HELP = "A map file, a folder that holds gamespace.toml, or a Godot scene."
MapArgument = Annotated[str, typer.Argument(metavar="MAP", help=MAP_HELP)]
TeamOption = Annotated[
    str | None,
    typer.Option(metavar="TEAM", help="Use this team's gates and links, not only the open ones."),
]
MovementOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The movement profile; by default the first.")
]
VariantOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Apply one of the map's variants.")
]
PluginOption = Annotated[
    list[str] | None,
    typer.Option(
        "--plugin",
        metavar="MODULE",
        help="A module or .py file with checks of your own. Repeatable.",
    ),
]
ForceOption = Annotated[
    bool, typer.Option("--force", help="Replace a file that gamespace did not make.")
]
VersionOption = Annotated[
    bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
]


class Format(StrEnum):
    """How a command prints, if it offers only text and JSON."""

    text = "text"
    json = "json"


FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False)]


def import_plugins(names: list[str] | None) -> None:
    from gamespace.checks.framework.registry import import_plugin

    for name in names or ():
        import_plugin(name)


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


def bug_report(error: Exception) -> str:
    """The message for an unexpected error. If GAMESPACE_DEBUG is set, raises the error instead."""
    if os.environ.get("GAMESPACE_DEBUG"):
        raise error
    if isinstance(error, MemoryError):
        return "gamespace ran out of memory; free some, or make the map smaller"
    return f"gamespace has a bug: {error!r}. Set GAMESPACE_DEBUG=1 to see where."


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
        warn(text, "red")
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would flush it again at exit, and print a traceback
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
