"""Las Vegas: the winner of the top casino starts."""

from collections.abc import Callable

from dicespec import HouseRule, las_vegas
from dicespec.las_vegas import WHITE, State, score_casino

text = "Whoever wins at casino 6 opens the next round. If nobody does, the card passes as usual."
rule = HouseRule(las_vegas, "top-casino-starts", text, ["vegas.round.first-player"])


@rule.replaces("next_starter")
def winner_of_six(usual: Callable[[State], int], state: State) -> int:
    """The casino has paid, but its dice are still there. Any bill will show who came first."""
    top = state.casinos[5]
    dice = [top.count(seat) for seat in range(state.setup.players)]
    won = score_casino([10_000], dice, top.count(WHITE)).won
    return won.index(10_000) if any(won) else usual(state)
