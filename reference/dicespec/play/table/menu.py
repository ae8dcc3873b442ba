"""The choices that a person is offered, each with its number and what it would do."""

from collections.abc import Sequence
from itertools import count

from dicespec import las_vegas, ricochet
from dicespec.core.chance import FACES
from dicespec.core.game import Action, State
from dicespec.core.wording import joined
from dicespec.games import game_of
from dicespec.las_vegas.boulevard import Kick, Slot
from dicespec.las_vegas.events import faces
from dicespec.las_vegas.state import Choosing
from dicespec.ricochet.lane import NAMES
from dicespec.ricochet.move import landing


def menu(state: State) -> dict[int, Action]:
    """Number the legal choices.

    In Las Vegas, 1 to 6 always mean ``place`` that number, as anyone who types one would expect.
    """
    choices = game_of(state.setup).legal_actions(state)
    spare = count(len(FACES) + 1 if isinstance(state, las_vegas.State) else 1)
    return {c.number if isinstance(c, las_vegas.Place) else next(spare): c for c in choices}


def by_number(state: State, number: int) -> Action | None:
    """Read a bare number. One that names a casino need not be legal: the rules will say why."""
    if isinstance(state, las_vegas.State) and number in FACES:
        return las_vegas.Place(number)
    return menu(state).get(number)


def effect(state: State, choice: Action, names: Sequence[str]) -> str:
    """Say in a few words what a choice would do, where its text does not."""
    match state, choice:
        case las_vegas.State(phase=Choosing(roll)), las_vegas.Place(number) | Slot(number):
            return faces(tuple(die for die in roll.dice if die.face == number))
        case _, Kick(colour, kind) if colour != las_vegas.WHITE:
            return f"a {kind.name} die of {names[colour]}"
        case ricochet.State(setup), ricochet.Move() as move:
            return _landings(setup.lane, move)
        case ricochet.State(setup), ricochet.Split(first, second):
            return _landings(setup.lane, first, second)
    return ""


def _landings(lane: str, *moves: ricochet.Move) -> str:
    squares = [landing(lane, move) for move in moves]
    return "to " + joined(f"{square} {NAMES[lane[square]]}" for square in squares)
