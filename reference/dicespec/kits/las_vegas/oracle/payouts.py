"""Who gets which bill, worked out by counting where the rules sort."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dicespec.las_vegas import WHITE

#: The clauses that rank the colours on a casino.
RANKS = ("vegas.payout.ties", "vegas.payout.runners-up", "vegas.payout.most-dice")


def places(stakes: Mapping[int, Any]) -> dict[int, int]:
    """Give each colour that no other matches its place: the number of such colours above it."""
    every = list(stakes.values())
    alone = {colour: stake for colour, stake in stakes.items() if every.count(stake) == 1}
    return {
        colour: sum(other > stake for other in alone.values()) for colour, stake in alone.items()
    }


def awards(bills: Iterable[int], placed: Mapping[int, int]) -> dict[int, int]:
    """Give each placed colour, white too, the bill that has as many bills above it."""
    pile = sorted(bills)
    return {colour: pile[~place] for colour, place in placed.items() if place < len(pile)}


def payout(
    bills: Sequence[int], dice: Sequence[int], white: int = 0
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Score a numbered casino: each seat's bill or 0, and the bills returned, largest first."""
    stakes = {colour: count for colour, count in [*enumerate(dice), (WHITE, white)] if count > 0}
    paid = awards(bills, places(stakes))
    won = tuple(paid.get(seat, 0) for seat in range(len(dice)))
    returned = sorted(bills, reverse=True)
    for bill in filter(None, won):
        returned.remove(bill)
    return won, tuple(returned)
