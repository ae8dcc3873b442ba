"""The end of the game: who has won."""

from collections.abc import Callable, Sequence

from dicespec.las_vegas.dice import Colour
from dicespec.las_vegas.events import GameWon, WinShared, WonOnBills
from dicespec.las_vegas.speed import changed
from dicespec.las_vegas.state import Events, Over, State, Update, money


def best(colours: Sequence[Colour], score: Callable[[Colour], int]) -> tuple[Colour, ...]:
    """Keep the colours with the highest score."""
    highest = max(map(score, colours))
    return tuple(colour for colour in colours if score(colour) == highest)


def end_game(state: State, events: Events) -> Update:
    """The most money wins (:clause:`vegas.end.most-money`).

    Then the most bills (:clause:`vegas.end.most-bills`); then the win is shared
    (:clause:`vegas.end.shared`).
    """
    leaders = richest = best(state.setup.ruleset.contenders, lambda colour: money(state, colour))
    if state.setup.tie_break == "most-bills":
        leaders = best(richest, lambda colour: len(state.won[colour]))
    result = WinShared if len(leaders) > 1 else WonOnBills if len(richest) > 1 else GameWon
    won = result(leaders, money(state, leaders[0]))
    return changed(state, phase=Over(leaders)), (*events, won)
