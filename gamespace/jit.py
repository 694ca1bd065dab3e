"""Compiles kernels with numba, and keeps their machine code on disk.

A kernel is a function that Python calls and numba compiles. A helper is one that kernels call; it
lives in the kernel's own folder or in navmesh/. Callers pass the arrays for a kernel to fill, and
`with_room` tries again with larger ones where the size of the output is not known beforehand.
"""

import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from inspect import getfile
from pathlib import Path
from pickle import UnpicklingError
from tempfile import TemporaryFile
from threading import Lock
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])
Outcome = TypeVar("Outcome")

FULL = -1
"""What a kernel returns when the arrays that it was given are too small."""

_PACKAGE = Path(__file__).parent
_config: Any = numba.config
_config_lock = Lock()


def kernel(function: Function) -> Function:
    """Compiles a function when it is first called. It runs without the interpreter's lock."""
    compiled: _Compiled | None = None

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        if compiled is None:
            with _config_lock:
                compiled = compiled or _Compiled(function, arguments)
        return compiled.run(arguments)

    return cast(Function, call)


def helper(function: Function) -> Function:
    """Lets kernels call a function. To Python it stays the plain function."""
    jitable: Function = register_jitable(error_model="numpy")(function)
    return jitable


def inlined(function: Function) -> Function:
    """A helper of a hot loop that is too long for the compiler to inline unasked.

    Numba counts references to arrays atomically, which is slow when threads share them. It can
    mostly drop that counting from a loop only if all that the loop calls is inlined.
    """
    jitable: Function = register_jitable(error_model="numpy", forceinline=True)(function)
    return jitable


class _Compiled:
    """A kernel as numba runs it, with a cache folder of its own."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        # Two processes that saved code for different types in one folder could mix up the files.
        types = zlib.crc32(str(numba.typeof(arguments)).encode())
        root = _cache_root(Path(getfile(function)).parent)
        self._folder = root / f"{function.__name__}-{types:08x}" if root else None
        users_folder, _config.CACHE_DIR = _config.CACHE_DIR, str(self._folder or "")
        try:
            jit = numba.njit(nogil=True, error_model="numpy", cache=root is not None)
            self._dispatcher: Callable[..., Any] = jit(function)
        finally:
            _config.CACHE_DIR = users_folder

    def run(self, arguments: tuple[Any, ...]) -> Any:
        """Calls the kernel. Errors of the cache come before it starts, so a retry is safe."""
        try:
            return self._dispatcher(*arguments)
        except (EOFError, UnpicklingError):  # a file was cut short, as by a power cut
            if self._folder:
                shutil.rmtree(self._folder, ignore_errors=True)
        except OSError:  # the disk is full, but the code is now in memory
            pass
        return self._dispatcher(*arguments)


@cache
def _cache_root(sources: Path) -> Path | None:
    """The folder for the kernels of one source folder, or None if there is nowhere to write.

    It is in NUMBA_CACHE_DIR or the package, or with the user's caches if that is read-only. Numba
    notices a change in a kernel's own file, but not in the helpers and constants that it takes
    from others. So the folder's name is a checksum of every file that those can be in.
    """
    files = {Path(__file__), *sources.glob("*.py"), *(_PACKAGE / "navmesh").rglob("*.py")}
    checksum = zlib.crc32(b"".join(path.read_bytes() for path in sorted(files)))
    usual = Path(_config.CACHE_DIR or _PACKAGE / "__pycache__")
    for parent in (usual, user_cache_path("gamespace", appauthor=False)):
        root = parent / f"kernels-{checksum:08x}"
        with suppress(OSError):
            root.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=root).close()
            return root
    return None


def with_room(attempt: Callable[[int], Outcome | None], room: int) -> Outcome:
    """Calls `attempt` with more and more room until its output fits."""
    while (outcome := attempt(room)) is None:
        room *= 4
    return outcome


@contextmanager
def on_first_compile(callback: Callable[[], None]) -> Iterator[None]:
    """Calls back once, if the block needs a kernel that is not in the cache."""

    class Once(event.Listener):
        called = False

        def on_start(self, _: object) -> None:
            if not self.called:
                self.called = True
                callback()

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Once()):
        yield
