"""Ways to pick the next action: with fair dice, or with dice loaded to get somewhere soon."""

from collections.abc import Callable
from random import Random

from dicespec import las_vegas, ricochet
from dicespec.core.chance import FACES
from dicespec.core.game import Action, Game, State
from dicespec.ricochet.state import Rolling
from dicespec.verification.ricochet.oracle import landing, standing, steps

Style = Callable[[Game, State, Random], Action]


def fair(game: Game, state: State, rng: Random) -> Action:
    """Let chance fall as it will, and take any legal choice."""
    if state.expects == "choice":
        return rng.choice(game.legal_actions(state))
    return game.sample(state, rng)


def hasty(game: Game, state: State, rng: Random) -> Action:
    """Crowd the dice onto a few casinos, where they tie; or race the leading chip to GREEN."""
    action = fair(game, state, rng)
    if isinstance(action, las_vegas.Roll):
        faces = rng.choice([(1,), (1,), (1,), (2,), (3,), (1, 2), (1, 2)])
        return las_vegas.Roll([las_vegas.Die(rng.choice(faces), die.kind) for die in action.dice])
    if isinstance(state, ricochet.State):
        return _racing(game, state, rng) or action
    return action


def _racing(game: Game, state: ricochet.State, rng: Random) -> Action | None:
    lane, section = state.setup.lane, state.sections[state.turn]
    green = len(lane) - 1
    if state.expects == "choice":
        moves = [action for action in game.legal_actions(state) if steps(action)]
        return max(moves, key=lambda move: _promise(lane, *steps(move)[0]), default=None)
    chips = standing(lane, section.chips, "P") or standing(lane, section.chips, "SWB")
    leading = section.greens == max(other.greens for other in state.sections)
    if not (isinstance(state.phase, Rolling) and chips and leading):
        return None
    total = green - max(chips)
    if not 2 <= total <= 12:
        total = rng.randint(8, 12)
    one = rng.choice([face for face in FACES if total - face in FACES])
    return ricochet.Roll(one, total - one)


def _promise(lane: str, square: int, pips: int) -> int:
    end = landing(lane, square, pips)
    return 0 if lane[end] in "RO" else end
