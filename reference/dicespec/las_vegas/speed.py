"""What is done for speed alone. No rule is decided here, and a reader can skip it."""

from typing import TYPE_CHECKING

from dicespec.core.caching import remembered, shared
from dicespec.core.copying import evolver
from dicespec.las_vegas import dice
from dicespec.las_vegas.actions import Deal, Place, Roll
from dicespec.las_vegas.dice import Die, Hand
from dicespec.las_vegas.state import Casino, State

if TYPE_CHECKING:  # Type checkers know the fields that attrs.evolve takes.
    from attrs import evolve as changed
    from attrs import evolve as changed_casino
else:
    changed = evolver(State)
    changed_casino = evolver(Casino)

__all__ = ["bets_of", "changed", "changed_casino", "deal_of", "places_of", "showing"]

bets_of = remembered(dice.bets_of)
deal_of = remembered(Deal)


@remembered
def places_of(numbers: tuple[int, ...]) -> tuple[Place, ...]:
    """Make a ``Place`` of each number."""
    return tuple(map(Place, numbers))


@remembered
def showing(roll: Roll, number: int) -> tuple[tuple[Die, ...], Hand]:
    """Return the dice of a roll that show a number, and the others as a hand."""
    chosen = tuple(die for die in roll.dice if die.face == number)
    others = dice.hand_of(die for die in roll.dice if die.face != number)
    return shared((shared(chosen), shared(others)))
