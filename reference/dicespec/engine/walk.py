"""Play on from a table, with a policy that picks each action."""

from collections.abc import Callable, Iterator
from random import Random

from dicespec.core.game import Action, State
from dicespec.engine.parts.positions import Positions
from dicespec.engine.step import S, Step, attempt
from dicespec.games import game_of

Policy = Callable[[State, Random], Action]


def fair(state: State, rng: Random) -> Action:
    """Roll fair dice, and take any legal choice."""
    game = game_of(state.setup)
    if state.expects == "choice":
        return rng.choice(game.legal_actions(state))
    return game.sample(state, rng)


def hasty(state: State, rng: Random) -> Action:
    """Load the dice and the choices as the kit says, so that the game ends soon."""
    return Positions.at(state.setup).hasten(state, fair(state, rng), rng)


def walk(state: S, policy: Policy, rng: Random) -> Iterator[Step[S]]:
    """Yield each step until the game ends, which some never do, or an action is refused."""
    while not state.is_over:
        yield (step := attempt(state, policy(state, rng)))
        if step.refusal:
            return
        state = step.after
