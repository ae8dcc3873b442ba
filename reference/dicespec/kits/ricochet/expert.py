"""What the expert bot adds to the race, in which rivals stand still and chips count for nothing."""

from collections import Counter
from math import prod

from dicespec.core.caching import remembered
from dicespec.kits.ricochet.solver import WAYS, choices_with, race_for
from dicespec.ricochet import Action, Move, Setup, Split, State, apply
from dicespec.ricochet.colours import capture, movable
from dicespec.ricochet.lane import BLUE
from dicespec.ricochet.move import landing
from dicespec.ricochet.state import Sections, Squares
from dicespec.ricochet.turn import filled_green

# What it is thought to be worth, in chips, to be sure of the race.
_RACE = 40
# The chance given to a seat that cannot reach GREEN in time.
_OUTSIDE = 0.05
_DECISIVE = 10_000


def merit(state: State, choice: Action, turns: int) -> float:
    """Return the player's lead in the race and in chips, less what rivals may capture in BLUE."""
    seat, setup = state.turn, state.setup
    after, _ = apply(state, choice)
    if after.is_over and seat not in after.winners:
        return -_DECISIVE
    if after.is_over or filled_green(state, after):
        return _DECISIVE

    def lead(sections: Sections) -> float:
        chips = [each.reserve + len(movable(setup.lane, each.chips)) for each in sections]
        mine = chips.pop(seat)
        return _RACE * _first_home(setup, sections, seat, turns) + mine - sum(chips) / len(chips)

    expected = untouched = lead(after.sections)
    if any(setup.lane[square] == BLUE for square in after.sections[seat].chips):
        for rival in set(range(setup.players)) - {seat}:
            for square, ways in _landings(setup, after.sections[rival].chips).items():
                captured, _ = capture(setup, after.sections, rival, square, ())
                expected += ways / WAYS * (lead(captured) - untouched)
    return expected


def _first_home(setup: Setup, sections: Sections, seat: int, turns: int) -> float:
    """Guess the chance that a seat fills a GREEN before any rival, who all play before it."""
    race, first, so_far = race_for(setup), 0.0, 0.0
    for turn in range(1, turns + 1):
        chances = [race.chance(section.chips, turn) for section in sections]
        mine = chances.pop(seat)
        unbeaten = prod(1 - chance for chance in chances)
        first, so_far = first + (mine - so_far) * unbeaten, mine
    # A race that is still open is shared out by how near each seat has come.
    share = (mine + _OUTSIDE) / (mine + sum(chances) + _OUTSIDE * len(sections))
    return first + (1 - mine) * unbeaten * share


@remembered
def _landings(setup: Setup, chips: Squares) -> Counter[int]:
    """Count the ways to throw a roll that can land in BLUE, by the first square that it can."""
    found = Counter[int]()
    for ways, choices in choices_with(setup, chips):
        moves = [choice for choice in choices if isinstance(choice, Move)]
        moves += [choice.first for choice in choices if isinstance(choice, Split)]
        squares = {landing(setup.lane, move) for move in moves}
        if blue := [square for square in squares if setup.lane[square] == BLUE]:
            found[min(blue)] += ways
    return found
