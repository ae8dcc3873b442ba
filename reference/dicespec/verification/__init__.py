"""Check the rules against the spec: by sampling games, and in full where that is possible."""

from dicespec.sampling.reducer import shrink
from dicespec.verification.results import Result

__all__ = ["Result", "shrink"]
