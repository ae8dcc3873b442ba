"""What bonus cards and action cards share: one each, dealt from the First Player on."""

from collections.abc import Callable

from dicespec.core.errors import RuleViolation
from dicespec.core.game import Phase
from dicespec.las_vegas.ruleset import pending
from dicespec.las_vegas.state import DEALING, State


def dealing_order(state: State) -> list[int]:
    """List the seats clockwise from the First Player."""
    players = state.setup.players
    return [(state.first_player + step) % players for step in range(players)]


def next_to_receive(state: State, held: tuple[object, ...]) -> int:
    """Find the first seat that has no card yet."""
    return next(seat for seat in dealing_order(state) if held[seat] is None)


def check_dealt(
    state: State, held: tuple[object, ...], opening: Callable[[State], Phase | None], clause: str
) -> None:
    """Refuse cards that were dealt out of turn, or before their ``opening`` came up."""
    dealt = [held[seat] is not None for seat in dealing_order(state)]
    openings = state.setup.ruleset.openings
    earlier = pending(state, openings[: openings.index(opening)])
    if any(dealt) and (state.is_over or state.phase == DEALING or earlier):
        raise RuleViolation(clause, "these cards are not dealt at this point of a round")
    if dealt != sorted(dealt, reverse=True):
        raise RuleViolation(clause, "the cards are dealt clockwise from the First Player")
