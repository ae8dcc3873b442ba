"""The part of a kit that says what a table is worth, and may have a fast way to work that out."""

from typing import Any, Literal, NamedTuple, Protocol

from dicespec.core.game import Action
from dicespec.kit import Part

Unit = Literal["chance", "dollars"]

Outcome = list[float]
"""Each seat's value, and then each seat's figure for each of the other measures in turn."""


class Node(NamedTuple):
    """A table, and how many turns are left, in a game whose value has a limit on those."""

    state: Any
    turns: int


class Solver(Protocol):
    """Gives what the general search would, for one table and for all that can follow it."""

    def values(self, node: Node) -> Outcome:
        """Return each seat's value under best play."""

    def outcome(self, node: Node) -> Outcome:
        """Return the other measures too, which may take longer."""


class Values(Part):
    """What the players play for. By default it is to win the game."""

    module = "values"
    unit: Unit = "chance"

    def meaning(self, root: Node) -> str:
        """Say what the value is, as words that can follow a player's name and ``'s``."""
        return "chance of winning"

    def measures(self, setup: Any) -> dict[str, Unit]:
        """Name what else is worth knowing of each seat."""
        return {}

    def root(self, state: Any, turns: int) -> Node:
        """Return the node from which a table is analysed."""
        return Node(state, turns)

    def step(self, node: Node, action: Action) -> Node | Outcome:
        """Apply an action. Return the next node, or the outcome if it is now settled."""
        after, _ = self.game.apply(node.state, action)
        if not after.is_over:
            return Node(after, node.turns)
        return [float(seat in after.winners) for seat in range(after.setup.players)]

    def forecast(self, root: Node) -> int:
        """Say how many actions a search needs at least, so that a hopeless one never starts."""
        return 0

    def solver(self, root: Node) -> Solver | None:
        """Return a fast solver, if one can take this table."""
        return None

    def merit(self, root: Node, choice: Action, value: float) -> float:
        """Say what the expert bot makes of a choice, if the value leaves out part of the game."""
        return value
