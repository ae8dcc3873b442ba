"""The choices that a person is offered, each with its number."""

from itertools import count

from dicespec.core.game import Action, State
from dicespec.engine.fields import verb_of
from dicespec.engine.parts.picture import Picture
from dicespec.games import game_of


def menu(state: State) -> dict[int, Action]:
    """Number the choices. Those that have no number of their own come after any that do."""
    fixed = {action: number for number, action in Picture.at(state.setup).shortcuts().items()}
    spare = count(len(fixed) + 1)
    return {fixed.get(c) or next(spare): c for c in _distinct(state)}


def _distinct(state: State) -> list[Action]:
    """Leave out a choice that leads to the same table as an earlier one of its kind."""
    game, firsts = game_of(state.setup), dict[tuple[str, State], Action]()
    for choice in game.legal_actions(state):
        after, _ = game.apply(state, choice)
        firsts.setdefault((verb_of(choice), after), choice)
    return list(firsts.values())


def by_number(state: State, number: int) -> Action | None:
    """Read a bare number. One that always means an action need not be legal: the rules say why."""
    return Picture.at(state.setup).shortcuts().get(number) or menu(state).get(number)
