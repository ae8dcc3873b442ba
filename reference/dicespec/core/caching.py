"""Remembering the results of pure functions."""

from functools import lru_cache

#: A cache with room for every plain roll and choice, and a bound for the mixed ones.
remembered = lru_cache(maxsize=16_384)
