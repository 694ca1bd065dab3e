"""How kernels are compiled and cached.

Kernels allocate nothing: callers pass the arrays to fill. That spares numba's reference counting,
which is most of its compile time and of the cost of a call between kernels.
"""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from pickle import UnpicklingError
from tempfile import TemporaryFile
from typing import Any, TypeVar, cast

import numba
from numba.core import config, event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime.nrt import rtsys
from numba.extending import register_jitable
from numba.misc.appdirs import user_cache_dir

Function = TypeVar("Function", bound=Callable[..., Any])
Outcome = TypeVar("Outcome")

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_settings: Any = config

FULL = -1
"""What a kernel returns when the arrays that it was given are too small."""


def kernel(function: Function) -> Function:
    """Compiles a function that Python calls, and keeps the machine code for later runs."""
    dispatcher: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    part = function.__module__.partition(".")[2].partition(".")[0]
    dispatcher.compile = partial(_load_or_compile, dispatcher, dispatcher.compile, part)
    return cast(Function, dispatcher)


def helper(function: Function) -> Function:
    """Lets kernels call a function. To Python it stays the plain function."""
    jitable: Function = register_jitable(**_OPTIONS)(function)
    return jitable


def _load_or_compile(dispatcher: Any, build: Callable[[Any], Any], part: str, types: Any) -> Any:
    with global_compiler_lock:
        if folder := _cache_folder(part):
            # Two processes that saved different signatures in one folder would mix them up.
            own = folder / f"{zlib.crc32(repr(types).encode()):08x}"
            users_folder, _settings.CACHE_DIR = _settings.CACHE_DIR, str(own)
            with suppress(RuntimeError):  # numba found nowhere to write
                dispatcher.enable_caching()
                _load_plainly(dispatcher._cache)
            _settings.CACHE_DIR = users_folder
        try:
            return build(types)
        except OSError:  # a full disk: the code is in memory all the same
            return build(types)


def _load_plainly(store: Any) -> None:
    """Numba readies its whole compiler before each load, though only the run-time is needed."""

    def load(types: Any, context: Any) -> Any:
        rtsys.initialize(context)
        try:
            return store._load_overload(types, context)
        except (EOFError, UnpicklingError):  # a file cut short, as by a power cut: compile anew
            store.flush()
            return None

    store.load_overload = load


@cache
def _cache_folder(part: str) -> Path | None:
    """Where kernels are kept: in the package, or with the user's caches if that is read-only."""
    # Numba notices a change in a kernel's own file, but not in the helpers that it calls.
    # Those are in its own part of the package, or in navmesh.
    package = Path(__file__).parent
    paths = {path for name in (part, "navmesh") for path in (package / name).rglob("*.py")}
    sources = (path.read_bytes() for path in sorted(paths))
    stamp = zlib.crc32(b"".join(source for source in sources if b"\n@helper" in source))
    for root in (
        _settings.CACHE_DIR or package / "__pycache__",
        user_cache_dir("gamespace", False),
    ):
        folder = Path(root, f"kernels-{stamp:08x}")
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
            return folder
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
