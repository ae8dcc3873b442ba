"""Both games for game-AI libraries. Import ``openspiel`` or ``pettingzoo`` from here.

The adapters hold no rules: they number the actions, and write the table as numbers.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from dicespec.core.errors import InputError
from dicespec.core.game import Action, Setup, State
from dicespec.engine.views import Feature, flags
from dicespec.kits import kit_for


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Turn a failed import into advice on what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f"the {extra} adapter needs {error.name}; in a checkout: pip install '.[{extra}]'"
        raise ModuleNotFoundError(advice, name=error.name) from None


@lru_cache(maxsize=1024)
def choice_numbers(setup: Setup) -> dict[str, int]:
    """Number every choice that a set-up could offer, by its name."""
    return {name: n for n, name in enumerate(kit_for(setup).views.choice_names(setup))}


def choices(state: State) -> dict[int, Action]:
    """Number the legal choices."""
    kit, numbers = kit_for(state.setup), choice_numbers(state.setup)
    return {numbers[kit.views.name(each)]: each for each in kit.game.legal_actions(state)}


def features(state: State, seat: int) -> dict[str, Feature]:
    """Write the table for one seat. Only ``observer`` differs from seat to seat."""
    seats, own = range(state.setup.players), kit_for(state.setup).views.features(state)
    return {"observer": flags([seat], seats), "turn": flags([state.turn], seats), **dict(own)}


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
