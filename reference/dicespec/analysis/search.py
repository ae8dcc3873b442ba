"""Exact payoffs under best play, by following every roll and choice through ``apply``."""

from collections.abc import Sequence
from itertools import count
from math import dist
from operator import mul
from typing import NamedTuple

from dicespec.analysis.findings import best_for
from dicespec.core.game import Action, Game
from dicespec.engine.kit import Goal, Node, Payoffs

# Going over an action again takes so little time that the work allows for this many passes.
_PASSES = 50


class OutOfReach(Exception):
    """The search would take more work than it is allowed."""


class _Choice(NamedTuple):
    seat: int
    options: "list[_Choice | Payoffs]"


def search(game: Game, goal: Goal, starts: Sequence[Node | Payoffs], work: int) -> list[Payoffs]:
    """Return the payoffs of each start, or raise ``OutOfReach``.

    A board of Ricochet can come round again. So all the tables that wait for chance are listed
    first, and then each is valued from those that follow it, until no value moves.
    """
    applied, waiting = count(1), list[Node]()
    known: dict[Node | tuple[float, ...], Payoffs] = {}

    def after(node: Node, action: Action) -> _Choice | Payoffs:
        if next(applied) > work:
            raise OutOfReach
        return listed(goal.step(node, action))

    def listed(node: Node | Payoffs) -> _Choice | Payoffs:
        if not isinstance(node, Node):
            return known.setdefault(tuple(node), node)  # Many endings pay alike.
        if choices := game.legal_actions(node.state):
            return _Choice(node.state.turn, [after(node, choice) for choice in choices])
        if (payoffs := known.get(node)) is None:
            setup = node.state.setup
            payoffs = known[node] = [0.0] * setup.players * (1 + len(goal.measures(setup)))
            waiting.append(node)
        return payoffs

    roots, tables = list(map(listed, starts)), []
    for node in waiting:  # It grows meanwhile.
        rolls = [(float(p), after(node, roll)) for roll, p in game.chance_outcomes(node.state)]
        tables.append((known[node], *zip(*rolls, strict=True)))
    for _ in range(_PASSES * (work + 1) // next(applied)):
        if max((_revalue(*table) for table in reversed(tables)), default=0) < 1e-13:
            return list(map(_best, roots))
    raise OutOfReach


def _revalue(
    payoffs: Payoffs, chances: Sequence[float], ends: Sequence[_Choice | Payoffs]
) -> float:
    """Replace a table's payoffs by the mean of those that follow. Return how far they moved."""
    before = payoffs.copy()
    payoffs[:] = [sum(map(mul, chances, column)) for column in zip(*map(_best, ends), strict=True)]
    return dist(before, payoffs)


def _best(node: _Choice | Payoffs) -> Payoffs:
    if not isinstance(node, _Choice):
        return node
    options = list(map(_best, node.options))
    return options[best_for(node.seat, options)]
