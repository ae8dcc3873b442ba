"""What a Ricochet board is worth: the chance that one seat, playing alone, soon fills a GREEN."""

from typing import Any

from dicespec.core.wording import counted
from dicespec.engine.parts import values
from dicespec.engine.parts.values import Node, Outcome, Solver
from dicespec.kits.ricochet import expert
from dicespec.kits.ricochet.solver import race_for
from dicespec.ricochet import State, apply
from dicespec.ricochet.events import MatchVoided, MatchWon
from dicespec.ricochet.speed import changed
from dicespec.ricochet.state import ROLLING


class Values(values.Values):
    def meaning(self, root: Node) -> str:
        return (
            f"chance of filling a GREEN within {counted(root.turns, 'turn')}, "
            "with rivals standing still and the POT left alone"
        )

    def root(self, state: State, turns: int) -> Node:
        """Skip the roll-off. The POT is out of play, except for a roll that is already made."""
        return Node(state if state.roll else changed(state, phase=ROLLING, pot=0), turns)

    def step(self, node: Node, action: Any) -> Node | Outcome:
        before = node.state
        after, events = apply(before, action)
        if after.expects == "choice":
            return Node(after, node.turns)
        happened = set(map(type, events))
        if node.turns > 1 and not happened & {MatchWon, MatchVoided}:
            return Node(changed(after, turn=before.turn, pot=0), node.turns - 1)
        seats = range(before.setup.players)
        return [float(MatchWon in happened and seat == before.turn) for seat in seats]

    def solver(self, root: Node) -> Solver:
        return race_for(root.state.setup)

    def merit(self, root: Node, choice: Any, value: float) -> float:
        return expert.merit(root.state, choice, root.turns - 1)
