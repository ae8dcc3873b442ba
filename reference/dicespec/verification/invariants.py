"""The invariants, for testing any code that plays these games.

Each is named as its claim. Calling one returns the clauses that it had something to check for,
or raises ``Broken``.
"""

from collections.abc import Mapping
from random import Random
from types import MappingProxyType

from dicespec.core.checks import wrong_type
from dicespec.core.game import Game, State
from dicespec.engine.assertions import Broken, Invariant, require
from dicespec.engine.parts.oracle import Oracle
from dicespec.engine.parts.properties import Properties, StepInvariant
from dicespec.engine.step import Step as Transition
from dicespec.games import GAMES, game_at
from dicespec.sampling.games import probes
from dicespec.verification import api_properties as api
from dicespec.verification import chance_properties as chance

__all__ = ["INVARIANTS", "Broken", "Invariant", "Transition", "check", "check_rules"]

#: The invariants of a transition, by the name of their game and then by their own.
INVARIANTS: Mapping[str, Mapping[str, StepInvariant]] = MappingProxyType(
    {
        name: MappingProxyType({each.name: each for each in Properties.of(game).invariants()})
        for name, game in GAMES.items()
    }
)


def check(step: Transition[State]) -> set[str]:
    """Check that an action was legal, and that every invariant of its game holds over it."""
    if not isinstance(step, Transition):
        raise wrong_type(step, "the step", "a Transition")
    game, variants = game_at(step.before), step.before.setup.variants
    judgement = Oracle.of(game, variants).judge(step.before, step.action)
    reason = f"'{step.action}' is illegal, but was accepted"
    require(not judgement.faults, reason, *judgement.clauses)
    return {clause for each in Properties.of(game, variants).invariants() for clause in each(step)}


def check_rules(game: Game, state: State) -> set[str]:
    """Check a game's functions at one table: what they list, accept, refuse, and do.

    ``game`` is a game's module, or any object with the same functions over the same states.
    """
    oracle = Oracle.of(game_at(state), state.setup.variants)
    exercised = api.the_listed_actions_are_the_legal_ones(game, state)
    exercised |= chance.a_live_game_has_something_to_do(game, state)
    exercised |= chance.chance_outcomes_sum_to_one(game, state, 100)
    drawn = [game.sample(state, Random(0))] if chance.is_chance(state) else []
    for action in (*drawn, *probes(state)):
        exercised |= api.apply_accepts_exactly_the_legal_actions(game, state, action)
        if not oracle.judge(state, action).faults:
            exercised |= api.apply_changes_nothing_it_is_given(game, state, action)
            exercised |= check(Transition(state, action, *game.apply(state, action)))
    return exercised
