"""Assertions for a studio's own tests."""

from collections.abc import Iterable
from os import PathLike

from gamespace.space import Gamespace, load


def assert_fair(
    space: Gamespace | str | PathLike[str],
    *checks: str | Iterable[str],
    movement: str | None = None,
) -> None:
    """Asserts every check, or the ones named, for every profile, or the one named.

    Raises AssertionError with the explanation of each failure, and MapError if a named check
    cannot run, or no check can.
    """
    __tracebackhide__ = True
    space = space if isinstance(space, Gamespace) else load(space)
    named = [name for item in checks for name in ([item] if isinstance(item, str) else item)]
    results = space.check_all(named, [movement] if movement else [])
    several = len(space.movements) > 1
    failures = [
        f"[{result.movement}] {result}" if several else str(result)
        for result in results
        if result.status == "fail"
    ]
    if failures:
        raise AssertionError("\n".join([f"{space.name} is not fair:", *failures]))
