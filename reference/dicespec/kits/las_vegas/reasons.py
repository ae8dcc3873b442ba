"""Where the base game's rulings decide something, and what lies behind a refusal."""

from collections.abc import Iterable, Iterator, Sequence
from math import gcd

from dicespec.core.game import Event
from dicespec.engine.parts.model import due
from dicespec.engine.step import Refusal, Step
from dicespec.engine.text import name_of
from dicespec.formats import reasons
from dicespec.formats.reasons import Cause, Change, nearest
from dicespec.las_vegas import Setup, State
from dicespec.las_vegas.events import LeftShort, Reshuffled
from dicespec.las_vegas.setup import NAMED_DECKS


class Reasons(reasons.Reasons):
    def decided(self, change: Change) -> dict[str, object]:
        return {
            "vegas.deal.reshuffle": change.told(Reshuffled) and not change.after.is_over,
            "vegas.deal.short": change.told(LeftShort),
        }

    def causes(
        self, state: State, foul: Refusal, told: Sequence[Event], names: Sequence[str]
    ) -> Iterator[Cause]:
        yield from super().causes(state, foul, told, names)
        if foul.seat in {state.turn, None} or state.expects == "choice":
            return
        holder = name_of(state.first_player, names)
        if state.expects == "deal" or set(state.hands) == {state.setup.ruleset.hand}:
            clause = "vegas.round.first-player" if state.round > 1 else "vegas.setup.first-player"
            yield Cause(clause, f"{holder} holds the First Player card in round {state.round}.")
            if state.expects == "roll":
                yield Cause("vegas.turn.first", "The holder of the card begins the round.")
        elif foul.seat is not None and not state.hands[foul.seat]:
            yield Cause("vegas.turn.skip", f"{name_of(foul.seat, names)} has no dice left.")

    def values(self, setup: Setup, switch: str) -> Iterable[object]:
        if switch == "deck":
            return NAMED_DECKS
        if switch == "minimum":
            step = gcd(*(bill for bill, _ in setup.deck))
            return nearest(range(step, 101 * step, step), setup.minimum)
        return super().values(setup, switch)


def at_work(change: Change, *clauses: str) -> dict[str, object]:
    """Ask the model about clauses that it cites only where they make a difference."""
    cited = due(Step(*change)).at_work
    return {clause: clause in cited for clause in clauses}
