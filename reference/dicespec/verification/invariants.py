"""The invariants, for testing any code that plays these games.

Each is named as its claim. Calling one returns the clauses that it had something to check for,
or raises ``Broken``.
"""

from collections.abc import Mapping
from random import Random
from types import MappingProxyType
from typing import Any

from dicespec.core.checks import wrong_type
from dicespec.core.game import Game, State
from dicespec.verification import fairness, laws
from dicespec.verification.claims import Broken, Invariant, Transition
from dicespec.verification.rulebooks import RULEBOOKS, rulebook_at

__all__ = ["INVARIANTS", "Broken", "Invariant", "Transition", "check", "check_rules"]

#: The invariants of a transition, by the name of their game and then by their own.
INVARIANTS: Mapping[str, Mapping[str, Invariant[[Transition[Any]]]]] = MappingProxyType(
    {
        game: MappingProxyType({invariant.name: invariant for invariant in book.invariants})
        for game, book in RULEBOOKS.items()
    }
)


def check(step: Transition[State]) -> set[str]:
    """Check that an action was legal, and that every invariant of its game holds over it."""
    if not isinstance(step, Transition):
        raise wrong_type(step, "the step", "a Transition")
    book = rulebook_at(step.before)
    ruling = book.judge(step.before, step.action)
    if ruling.faults:
        raise Broken(tuple(ruling.clauses), f"'{step.action}' is illegal, but was accepted")
    return {clause for invariant in book.invariants for clause in invariant(step)}


def check_rules(game: Game, state: State) -> set[str]:
    """Check a game's functions at one table: what they list, accept, refuse, and do.

    ``game`` is a game's module, or any object with the same functions over the same states.
    """
    book = rulebook_at(state)
    exercised = laws.the_listed_actions_are_the_legal_ones(game, state)
    exercised |= fairness.a_live_game_has_something_to_do(game, state)
    exercised |= fairness.chance_outcomes_sum_to_one(game, state, 100)
    drawn = [game.sample(state, Random(0))] if state.expects in {"deal", "roll"} else []
    for action in (*drawn, *book.probes(state)):
        exercised |= laws.apply_accepts_exactly_the_legal_actions(game, state, action)
        if not book.judge(state, action).faults:
            exercised |= laws.apply_changes_nothing_it_is_given(game, state, action)
            exercised |= check(Transition(state, action, *game.apply(state, action)))
    return exercised
