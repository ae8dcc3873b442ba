"""The exact search: every outcome of chance and every choice, through the game's own functions."""

from collections.abc import Sequence
from math import isclose
from operator import mul

from dicespec.core.game import Action
from dicespec.engine.values import Node, Payoffs, Values
from dicespec.games import game_at

#: A line of play that is longer than this may be going round in a circle.
DEEPEST = 150


class OutOfReach(Exception):
    """The search would take more work than it is allowed."""


def leaders(values: Sequence[float]) -> list[int]:
    """Find the largest values. Those that differ only by rounding are equal."""
    best = max(values)
    return [
        at for at, value in enumerate(values) if isclose(value, best, rel_tol=1e-12, abs_tol=1e-9)
    ]


class Search:
    """Each player takes the choice of most value to themselves, and of equal ones the first."""

    def __init__(self, part: Values, work: int) -> None:
        self._part = part
        self._work = work
        self._known: dict[Node, Payoffs] = {}

    def payoffs(self, node: Node | Payoffs, depth: int = 0) -> Payoffs:
        """Return what is to be expected from a node, or raise ``OutOfReach``."""
        if not isinstance(node, Node):
            return node
        game, state = game_at(node.state), node.state
        if state.expects == "choice":
            options = [self._after(node, choice, depth) for choice in game.legal_actions(state)]
            return options[leaders([option[state.turn] for option in options])[0]]
        if (known := self._known.get(node)) is None:
            chances, results = [], []
            for action, chance in game.chance_outcomes(state):
                chances.append(float(chance))
                results.append(self._after(node, action, depth))
            known = [sum(map(mul, chances, column)) for column in zip(*results, strict=True)]
            self._known[node] = known
        return known

    def _after(self, node: Node, action: Action, depth: int) -> Payoffs:
        self._work -= 1
        if self._work < 0 or depth > DEEPEST:
            raise OutOfReach
        return self.payoffs(self._part.step(node, action), depth + 1)
