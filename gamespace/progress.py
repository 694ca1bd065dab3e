"""Long work says what it is doing here. Whoever owns the screen decides whether to show it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[str], None]] = ContextVar("listener", default=lambda text: None)


def announce(text: str) -> None:
    """Names the work that starts now."""
    _listener.get()(text)


@contextmanager
def listening(listener: Callable[[str], None]) -> Iterator[None]:
    """Passes every announcement made inside the block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
