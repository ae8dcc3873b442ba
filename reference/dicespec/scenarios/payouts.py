"""The released cases for one Las Vegas casino."""

from collections.abc import Sequence
from functools import cache

from attrs import frozen

from dicespec import las_vegas
from dicespec.scenarios.collection import read_file


@frozen
class PayoutCase:
    """One numbered casino to score, and the bill that each seat must have ``won``, or 0."""

    name: str
    clauses: tuple[str, ...]
    bills: tuple[int, ...]
    dice: tuple[int, ...]
    white: int
    won: tuple[int, ...]


@cache
def payout_cases() -> Sequence[PayoutCase]:
    """Return the cases for a program that only scores a Las Vegas casino, plainest first."""
    return tuple(
        PayoutCase(
            name=f"payout/{name}",
            white=fields.pop("white", 0),
            **{key: tuple(values) for key, values in fields.items()},
        )
        for name, fields in read_file(las_vegas, "payout").items()
    )
