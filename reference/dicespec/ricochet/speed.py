"""What is done for speed alone. A reader of the rules can skip it.

``changed`` is ``attrs.evolve``. The rest make actions, and remember them.
"""

from typing import TYPE_CHECKING

from dicespec.core.caching import remembered
from dicespec.core.copying import evolver
from dicespec.ricochet.actions import Move, Split
from dicespec.ricochet.state import Section, State

if TYPE_CHECKING:  # Type checkers know the fields that attrs.evolve takes.
    from attrs import evolve as changed
    from attrs import evolve as changed_section
else:
    changed = evolver(State)
    changed_section = evolver(Section)

move_of = remembered(Move)


@remembered
def splits_of(one: int, other: int, low: int, high: int) -> tuple[Split, ...]:
    """Make a ``Split`` of two squares for each different order of the two dice."""
    orders = dict.fromkeys([(low, high), (high, low)])
    return tuple(Split(Move(one, first), Move(other, second)) for first, second in orders)
