"""Chance as numbered nodes that are small enough to list.

A Las Vegas hand can fall in millions of ways, so each kind of die in it is a node of its own.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, count
from typing import NamedTuple

from dicespec import las_vegas, ricochet
from dicespec.adapters.casinos import denominations, most_dice
from dicespec.core.chance import FACES, Distribution
from dicespec.core.game import Action, Setup, State
from dicespec.las_vegas.boulevard import DealActionCard, DealBonusCard
from dicespec.las_vegas.boulevard.bonus_cards import all_cards
from dicespec.las_vegas.chance import Throw


class Node(NamedTuple):
    """What chance can do at one node, and how likely each is, by ascending number."""

    actions: dict[int, Action]
    odds: list[tuple[int, float]]


class ChanceNodes:
    """One set-up's chance nodes. An outcome has the same number at every node."""

    def __init__(self, setup: Setup) -> None:
        self.names = tuple(_names(setup))
        self._numbers = dict(zip(self.names, count()))
        self._rolls: dict[Distribution[Action] | None, Node] = {}

    def node(self, state: State, done: tuple[Action, ...]) -> Node:
        """Return the next node, when so much of a roll has been made."""
        outcomes: Iterable[tuple[Action, Fraction]]
        if isinstance(state, ricochet.State):
            step, outcomes = None, ricochet.chance_outcomes(state)
        else:
            step = _steps(state)[len(done)]
            outcomes = step.outcomes()
        if state.expects != "roll":
            return self._numbered(outcomes)
        if step not in self._rolls:
            self._rolls[step] = self._numbered(outcomes)
        return self._rolls[step]

    def _numbered(self, outcomes: Iterable[tuple[Action, Fraction]]) -> Node:
        found = {self._numbers[_name(action)]: (action, odds) for action, odds in outcomes}
        return Node(
            {number: action for number, (action, _) in found.items()},
            [(number, float(found[number][1])) for number in sorted(found)],
        )


def completed(state: State, done: tuple[Action, ...]) -> Action | None:
    """Put the outcomes of a state's nodes together as one action, once all are known."""
    if isinstance(state, ricochet.State) or state.expects != "roll":
        return done[0]
    if len(done) < len(_steps(state)):
        return None
    return las_vegas.Roll(d for part in done if isinstance(part, las_vegas.Roll) for d in part.dice)


def _steps(state: State) -> list[Distribution[Action]]:
    assert isinstance(state, las_vegas.State)
    chance = state.setup.ruleset.chances[type(state.phase)](state)
    return [*chance.factors] if isinstance(chance, Throw) else [chance]


def _names(setup: Setup) -> list[str]:
    if not isinstance(setup, las_vegas.Setup):
        return _roll_names(2)
    deals = [
        *map(las_vegas.Deal, denominations(setup)),
        *map(DealBonusCard, all_cards(setup)),
        *(DealActionCard(card) for card, _ in setup.action_deck),
    ]
    rolls = (name for dice in range(1, most_dice(setup) + 1) for name in _roll_names(dice))
    return [*rolls, *map(str, deals)]


@cache
def _roll_names(dice: int) -> list[str]:
    return [_roll_name(faces) for faces in combinations_with_replacement(FACES, dice)]


def _roll_name(faces: Iterable[int]) -> str:
    return " ".join(["roll", *map(str, faces)])


def _name(action: Action) -> str:
    # The state knows which kind of die is being rolled, so the number need not.
    if isinstance(action, las_vegas.Roll):
        return _roll_name(die.face for die in action.dice)
    return str(action)
