"""The estimate: play on many times, with fair dice and the greedy bot in every seat."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from dicespec.engine.parts.bots import Bots
from dicespec.engine.parts.values import Node, Outcome, Values

#: The most play-outs from one start.
MOST = 10_000
#: A play-out is stopped after so many actions.
LONGEST = 5_000

Progress = Callable[[int, int], object]


class Budget(NamedTuple):
    """How many actions may be applied, and how many play-outs each start gets even beyond that."""

    work: int
    fewest: int = 30  # With fewer, an interval means little.


class Playout(NamedTuple):
    """How a play-out ended, unless it was stopped, and how many actions it applied or weighed."""

    outcome: Outcome | None
    work: int


def play_out(part: Values, node: Node | Outcome, seed: str) -> Playout:
    """Play from a node until the outcome is settled."""
    dice, choosing, work = Random(f"play-out {seed}"), Random(f"choices {seed}"), 1
    for _ in range(LONGEST):
        if not isinstance(node, Node):
            return Playout(node, work)
        if choices := part.game.legal_actions(node.state):
            action = Bots.at(node.state.setup).choose(node.state, choices, choosing)
        else:
            action = part.game.sample(node.state, dice)
        node, work = part.step(node, action), work + 1 + len(choices)
    return Playout(None, work)


def play_outs(
    part: Values,
    starts: Sequence[Node | Outcome],
    seed: int,
    budget: Budget,
    progress: Progress | None,
) -> list[list[Outcome | None]]:
    """Play from each start equally often, until the budget is about spent.

    A trial that is not counted fixes the number, so that it does not depend on the results.
    Every start meets the same seeds, which makes them easier to compare.
    """
    trial = sum(play_out(part, start, f"{seed} trial").work for start in starts)
    count = min(max(budget.work // trial, budget.fewest), MOST)
    outcomes: list[list[Outcome | None]] = [[] for _ in starts]
    for number in range(count):
        for start, so_far in zip(starts, outcomes, strict=True):
            so_far.append(play_out(part, start, f"{seed} {number}").outcome)
        if progress:
            progress(number + 1, count)
    return outcomes
