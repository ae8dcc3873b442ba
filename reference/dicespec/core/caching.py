"""Remembering the results of pure functions."""

from functools import lru_cache
from typing import Any

#: A cache with room for every plain roll and choice, and a bound for the mixed ones.
remembered = lru_cache(maxsize=16_384)


@remembered
def shared(items: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return one copy for all equal tuples, so that the common ones stay in the CPU's cache."""
    return items
