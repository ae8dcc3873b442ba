"""Check the rules against the spec: by sampling games, and in full where that is possible."""

from dicespec.engine.results import Result
from dicespec.sampling.reducer import shrink

__all__ = ["Result", "shrink"]
