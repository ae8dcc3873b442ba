"""Changed and shared copies of tuples."""

from functools import lru_cache
from typing import Any, TypeVar

T = TypeVar("T")


def replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """Put ``item`` at ``index``."""
    copy = list(items)
    copy[index] = item
    return tuple(copy)


def without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    """Take out one ``item``."""
    copy = list(items)
    copy.remove(item)
    return tuple(copy)


@lru_cache(maxsize=4096)
def shared(items: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return one copy for all equal tuples, so that the common ones stay in the CPU's cache."""
    return items
