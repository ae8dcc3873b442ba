"""The invariants, for testing any code that plays these games.

Each is named as its claim. Calling one returns the clauses that it had something to check for,
or raises ``Broken``.
"""

from collections.abc import Mapping
from random import Random
from types import MappingProxyType

from dicespec.core.checks import wrong_type
from dicespec.core.game import Game, State
from dicespec.engine.assertions import Broken, Invariant, StepInvariant, expect, require
from dicespec.engine.step import Step as Transition
from dicespec.games import GAMES, game_at
from dicespec.kits import kit_for, kit_of
from dicespec.sampling.games import probes
from dicespec.verification import interface

__all__ = ["INVARIANTS", "Broken", "Invariant", "Transition", "check", "check_rules"]


@Invariant
def agrees_with_the_model(step: Transition[State]) -> list[str]:
    """A step comes to the model's table, and its events cite the clauses that the model does."""
    model = kit_for(step.before.setup).oracle.model(step.before, step.action)
    if step.after != model.table():
        model.compare(step.after)
        raise Broken(tuple(model.at_work), "the table is not the one that the clauses call for")
    told = model.told if step.events is None else [event.clause for event in step.events]
    if sorted(told) != sorted(model.told):
        # An event that is missing says more than one too many.
        for clause in sorted(dict.fromkeys(model.told + told), key=told.count):
            what = f"the number of events that cite {clause}"
            expect(what, told.count(clause), model.told.count(clause), clause)
    return model.at_work


def _by_name(game: Game) -> Mapping[str, StepInvariant]:
    invariants: list[StepInvariant] = [agrees_with_the_model, *kit_of(game).claims]
    return MappingProxyType({holds.name: holds for holds in invariants})


#: The comparison with the model and then each claim, by the name of their game and by their own.
INVARIANTS = MappingProxyType({name: _by_name(game) for name, game in GAMES.items()})


def check(step: Transition[State]) -> set[str]:
    """Check that an action was legal, and that every invariant of its game holds over it."""
    if not isinstance(step, Transition):
        raise wrong_type(step, "the step", "a Transition")
    game = game_at(step.before)
    judgement = kit_of(game).oracle.judge(step.before, step.action)
    require(
        not judgement.faults, f"'{step.action}' is illegal, but was accepted", *judgement.clauses
    )
    return {clause for holds in INVARIANTS[game.NAME].values() for clause in holds(step)}


def check_rules(game: Game, state: State) -> set[str]:
    """Check a game's functions at one table: what they list, accept, refuse, and do.

    ``game`` is a game's module, or any object with the same functions over the same states.
    """
    oracle = kit_of(game_at(state)).oracle
    exercised = interface.the_listed_actions_are_the_legal_ones(game, state)
    exercised |= interface.a_live_game_has_something_to_do(game, state)
    exercised |= interface.chance_outcomes_sum_to_one(game, state, 100)
    drawn = [game.sample(state, Random(0))] if interface.is_chance(state) else []
    for action in (*drawn, *probes(state)):
        exercised |= interface.apply_accepts_exactly_the_legal_actions(game, state, action)
        if not oracle.judge(state, action).faults:
            exercised |= interface.apply_changes_nothing_it_is_given(game, state, action)
            exercised |= check(Transition(state, action, *game.apply(state, action)))
    return exercised
