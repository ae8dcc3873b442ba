"""A play-out: play on with fair dice, and the greedy bot in every seat."""

from random import Random

from dicespec.engine.parts.bots import Bots
from dicespec.engine.parts.values import Node, Outcome, Values

#: A play-out is stopped after so many actions.
LONGEST = 5_000


def play_out(part: Values, node: Node | Outcome, seed: str) -> tuple[Outcome | None, int]:
    """Return the outcome, unless play was stopped, and how many actions were applied or scored."""
    dice, choosing, work = Random(f"play-out {seed}"), Random(f"choices {seed}"), 1
    for _ in range(LONGEST):
        if not isinstance(node, Node):
            return node, work
        if choices := part.game.legal_actions(node.state):
            action = Bots.at(node.state.setup).choose(node.state, choices, choosing)
        else:
            action = part.game.sample(node.state, dice)
        node, work = part.step(node, action), work + 1 + len(choices)
    return None, work
