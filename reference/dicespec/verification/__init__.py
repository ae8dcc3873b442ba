"""Check the rules against the spec: by sampling games, and in full where that is possible."""

from dicespec.engine.reducer import shrink
from dicespec.engine.results import Result

__all__ = ["Result", "shrink"]
