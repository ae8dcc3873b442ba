"""What is done for speed alone. A reader of the rules can skip it.

``changed`` is ``attrs.evolve``. The rest remember what a constructor gave them, or the function
of the same name in ``dice``.
"""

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

bets_of = remembered(dice.bets_of)
deal_of = remembered(Deal)


@remembered
def places_of(numbers: tuple[int, ...]) -> tuple[Place, ...]:
    """Make a ``Place`` of each number."""
    return tuple(map(Place, numbers))


@remembered
def showing(roll: Roll, number: int) -> tuple[tuple[Die, ...], Hand]:
    """Do ``dice.showing`` for a roll."""
    chosen, others = dice.showing(roll.dice, number)
    return shared((shared(chosen), shared(others)))
