"""A play-out: play on with fair dice, and the greedy bot in every seat."""

from random import Random

from dicespec.engine.values import Node, Payoffs, Values
from dicespec.games import game_at
from dicespec.kits import kit_for

#: A play-out is stopped after so many actions.
LONGEST = 5_000


def play_out(part: Values, node: Node | Payoffs, seed: str) -> tuple[Payoffs | None, int]:
    """Return the outcome, unless play was stopped, and how many actions were applied or scored."""
    dice, choosing, work = Random(f"play-out {seed}"), Random(f"choices {seed}"), 1
    for _ in range(LONGEST):
        if not isinstance(node, Node):
            return node, work
        if choices := game_at(node.state).legal_actions(node.state):
            action = kit_for(node.state.setup).bots.choose(node.state, choices, choosing)
        else:
            action = game_at(node.state).sample(node.state, dice)
        node, work = part.step(node, action), work + 1 + len(choices)
    return None, work
