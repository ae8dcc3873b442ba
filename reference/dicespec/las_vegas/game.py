"""The five functions that play a game."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from dicespec.core.chance import NoOutcomes
from dicespec.core.checks import wrong_type
from dicespec.core.refusals import no_chance, out_of_place
from dicespec.las_vegas.actions import Action
from dicespec.las_vegas.setup import Setup
from dicespec.las_vegas.state import DEALING, Casino, State, Update

if TYPE_CHECKING:
    from random import Random

    from dicespec.las_vegas.unions import Chance, Choice


def start(setup: Setup) -> State:
    """Return the table before the first bill is dealt."""
    if not isinstance(setup, Setup):
        raise wrong_type(setup, "the set-up", "a Las Vegas Setup")
    ruleset = setup.ruleset
    return State(
        setup=setup,
        round=1,
        turn=setup.first,
        phase=DEALING,
        casinos=(Casino(),) * len(ruleset.casinos),
        hands=(ruleset.hand,) * setup.players,
        won=((),) * len(ruleset.contenders),
        deck=ruleset.deck,
        returned=(),
        extras=ruleset.extras,
    )


def chance_outcomes(state: State) -> Iterator[tuple["Chance", Fraction]]:
    """Yield what chance can do next, with exact probabilities. Empty unless chance is next."""
    if not isinstance(state, State):
        raise _no_state(state)
    chance = state.setup.ruleset.chances.get(type(state.phase))
    return chance(state).outcomes() if chance else NoOutcomes()


def sample(state: State, rng: "Random") -> "Chance":
    """Draw what chance does next, without listing all that it could do."""
    if not isinstance(state, State):
        raise _no_state(state)
    chance = state.setup.ruleset.chances.get(type(state.phase))
    if chance is None:
        raise no_chance(state.phase)
    if not hasattr(rng, "random"):
        raise wrong_type(rng, "rng", "a random.Random")
    outcome: Chance = chance(state).sample(rng)
    return outcome


def legal_actions(state: State) -> Sequence["Choice"]:
    """List what the player may choose. Empty unless a choice is next."""
    if not isinstance(state, State):
        raise _no_state(state)
    if state.phase.expects != "choice":
        return ()
    actions: tuple[Choice, ...] = ()
    for options in state.setup.ruleset.choices[type(state.phase)]:
        actions += options(state)
    return actions


def apply(state: State, action: Action) -> Update:
    """Return the next state and what happened, or raise ``RuleViolation``."""
    if not isinstance(state, State):
        raise _no_state(state)
    rule = state.setup.ruleset.rules.get((type(state.phase), type(action)))
    if rule is None:
        raise out_of_place(state.phase, action, Action, "Las Vegas")
    play, then = rule.play, rule.then
    if then is None:
        return play(state, action)
    state, events = play(state, action)
    return then(state, events)


def _no_state(value: object) -> Exception:
    return wrong_type(value, "the state", "a Las Vegas State")
