"""Changed copies of tuples."""

from typing import TypeVar

T = TypeVar("T")


def replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """Put ``item`` at ``index``."""
    copy = [*items]
    copy[index] = item
    return tuple(copy)


def without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    """Take out one ``item``."""
    copy = [*items]
    copy.remove(item)
    return tuple(copy)
