"""Both games for game-AI libraries. Import ``openspiel`` or ``pettingzoo`` from here.

The adapters hold no rules: they number the actions, and write the table as numbers.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from dicespec.core.errors import InputError
from dicespec.core.game import Action, Setup, State
from dicespec.engine.observations import Feature, flags
from dicespec.games import game_of
from dicespec.kits import kit_for


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Turn a failed import into advice on what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f"the {extra} adapter needs {error.name}; in a checkout: pip install '.[{extra}]'"
        raise ModuleNotFoundError(advice, name=error.name) from None


class Encoding:
    """One set-up's choices and tables as numbers."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.game = game_of(setup)
        self._own = kit_for(setup).observations
        self.names: tuple[str, ...] = tuple(self._own.choice_names(setup))
        self._numbers = {name: number for number, name in enumerate(self.names)}

    def __reduce__(self) -> tuple[object, ...]:
        return Encoding, (self.setup,)  # A game is a module, which cannot be pickled or copied.

    def choices(self, state: State) -> dict[int, Action]:
        """Number the legal choices."""
        legal = self.game.legal_actions(state)
        return {self._numbers[self._own.name(action)]: action for action in legal}

    def observe(self, state: State, seat: int) -> dict[str, Feature]:
        """Write the table for one seat. Only ``observer`` differs from seat to seat."""
        seats = range(self.setup.players)
        return {
            "observer": flags([seat], seats),
            "turn": flags([state.turn], seats),
            **dict(self._own.features(state)),
        }


def rewards(state: State) -> list[float]:
    """Give a sole winner 1, and take it evenly from the rest. A shared win is split.

    A lone player gets 1 or -1. An unfinished game is worth 0 to all.
    """
    players, winners = state.setup.players, state.winners
    if not state.is_over:
        return [0.0] * players
    if players == 1:
        return [1.0 if winners else -1.0]
    shares = [(seat in winners) / len(winners) for seat in range(players)]
    return [(players * share - 1) / (players - 1) for share in shares]


def pick(legal: dict[int, Action], number: int) -> Action:
    """Return the action with this number, if it is legal."""
    if number not in legal:
        raise InputError(f"action {number} is not legal now")
    return legal[number]
