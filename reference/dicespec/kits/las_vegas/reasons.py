"""Where Las Vegas's rulings decide something, and what lies behind a refusal."""

from collections.abc import Iterator, Sequence

from dicespec.core.game import Event
from dicespec.engine.kit import Cause, Reasons
from dicespec.engine.step import Refusal, Step
from dicespec.engine.text import name_of
from dicespec.kits.las_vegas.model import played
from dicespec.kits.las_vegas.variant import variants
from dicespec.las_vegas.events import LeftShort, Reshuffled
from dicespec.las_vegas.state import State


def decided(step: Step[State]) -> dict[str, object]:
    """Say, of rulings with no switch, whether another reading would alter this step."""
    found: dict[str, object] = {
        "vegas.deal.reshuffle": step.told(Reshuffled) and not step.after.is_over,
        "vegas.deal.short": step.told(LeftShort),
    }
    for variant in variants(step.before.setup.variants):
        found |= variant.decided(step)
    return found


def at_work(step: Step[State], *clauses: str) -> dict[str, bool]:
    """Ask the model about clauses that it cites only where they make a difference."""
    cited = played(step.before, step.action).at_work
    return {clause: clause in cited for clause in clauses}


def causes(
    state: State, foul: Refusal, _told: Sequence[Event], names: Sequence[str]
) -> Iterator[Cause]:
    """Say why it is not the turn of the player who was refused."""
    if foul.seat not in {state.turn, None} and state.expects != "choice":
        holder = name_of(state.first_player, names)
        if state.expects == "deal" or set(state.hands) == {state.setup.ruleset.hand}:
            clause = "vegas.round.first-player" if state.round > 1 else "vegas.setup.first-player"
            yield Cause(clause, f"{holder} holds the First Player card in round {state.round}.")
            if state.expects == "roll":
                yield Cause("vegas.turn.first", "The holder of the card begins the round.")
        elif foul.seat is not None and not state.hands[foul.seat]:
            yield Cause("vegas.turn.skip", f"{name_of(foul.seat, names)} has no dice left.")
    for variant in variants(state.setup.variants):
        yield from variant.causes(state, foul, names) if variant.causes else ()


REASONS = Reasons(decided=decided, causes=causes)
