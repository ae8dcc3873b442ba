"""What a Ricochet board is worth: the chance that one seat, playing alone, soon fills a GREEN."""

from collections import Counter
from math import inf, prod
from typing import Any

from dicespec.core.game import remembered
from dicespec.core.wording import counted
from dicespec.engine.values import Bots, Node, Payoffs, Values
from dicespec.kits.ricochet.solver import WAYS, choices_with, race_for
from dicespec.ricochet import Action, Move, Pass, Section, Setup, Split, State, apply
from dicespec.ricochet.colours import capture, movable
from dicespec.ricochet.events import MatchVoided, MatchWon
from dicespec.ricochet.match import holding
from dicespec.ricochet.setup import BLUE, ORANGE
from dicespec.ricochet.state import ROLLING, Sections, Squares, changed
from dicespec.ricochet.turn import filled_green, landing

# What a filled GREEN is thought to be worth, in chips.
_GREEN = 6


def _worth(state: State, choice: Action) -> float:
    """Return the player's lead in chips, GREENs and progress straight after this choice."""
    if isinstance(choice, Pass):  # Two bots that liked to wait would wait for ever.
        return -inf
    after, _ = apply(state, choice)
    if after.is_over:
        return 1000 if state.turn in after.winners else -1000
    standings = [_standing(state.setup.lane, section) for section in after.sections]
    mine = standings.pop(state.turn)
    return mine - sum(standings) / len(standings)


def _standing(lane: str, section: Section) -> float:
    green = len(lane) - 1
    live = [square for square in section.chips if lane[square] != ORANGE]
    # A chip gains as it goes, and again once a single die could take it home.
    progress = sum(square / green + (green - square <= 6) for square in live)
    return section.reserve + len(live) + _GREEN * section.greens + progress


def _meaning(root: Node) -> str:
    return (
        f"chance of filling a GREEN within {counted(root.turns, 'turn')}, "
        "with rivals standing still and the POT left alone"
    )


def _root(state: State, turns: int) -> Node:
    """Skip the roll-off. The POT is out of play, except for a roll that is already made."""
    return Node(state if state.roll else changed(state, phase=ROLLING, pot=0), turns)


def _step(node: Node, action: Any) -> Node | Payoffs:
    before = node.state
    after, events = apply(before, action)
    if after.expects == "choice":
        return Node(after, node.turns)
    happened = set(map(type, events))
    if node.turns > 1 and not happened & {MatchWon, MatchVoided}:
        return Node(changed(after, turn=before.turn, pot=0), node.turns - 1)
    seats = range(before.setup.players)
    return [float(MatchWon in happened and seat == before.turn) for seat in seats]


# The expert bot adds rivals and chips to the race.

# What it is thought to be worth, in chips, to be sure of the race.
_RACE = 40
# The chance given to a seat that cannot reach GREEN in time.
_OUTSIDE = 0.05
_DECISIVE = 10_000


def _merit(root: Node, choice: Action) -> float:
    """Return the player's lead in the race and in chips, less what rivals may capture in BLUE."""
    state, turns = root.state, root.turns - 1
    seat, setup = state.turn, state.setup
    after, _ = apply(state, choice)
    if after.is_over and seat not in after.winners:
        return -_DECISIVE
    if after.is_over or filled_green(state, after):
        return _DECISIVE

    def lead(sections: Sections) -> float:
        chips = [each.reserve + len(movable(setup.lane, each.chips)) for each in sections]
        mine = chips.pop(seat)
        return _RACE * _first_home(setup, sections, seat, turns) + mine - sum(chips) / len(chips)

    expected = untouched = lead(after.sections)
    if any(setup.lane[square] == BLUE for square in after.sections[seat].chips):
        for rival in set(range(setup.players)) - {seat}:
            for square, ways in _landings(setup, after.sections[rival].chips).items():
                captured, _ = capture(setup, after.sections, rival, square, ())
                expected += ways / WAYS * (lead(captured) - untouched)
    return expected


def _first_home(setup: Setup, sections: Sections, seat: int, turns: int) -> float:
    """Guess the chance that a seat fills a GREEN before any rival, who all play before it."""
    race, first, so_far = race_for(setup), 0.0, 0.0
    for turn in range(1, turns + 1):
        chances = [race.chance(section.chips, turn) for section in sections]
        mine = chances.pop(seat)
        unbeaten = prod(1 - chance for chance in chances)
        first, so_far = first + (mine - so_far) * unbeaten, mine
    # A race that is still open is shared out by how near each seat has come.
    share = (mine + _OUTSIDE) / (mine + sum(chances) + _OUTSIDE * len(sections))
    return first + (1 - mine) * unbeaten * share


@remembered
def _landings(setup: Setup, chips: Squares) -> Counter[int]:
    """Count the ways to throw a roll that can land in BLUE, by the first square that it can."""
    found = Counter[int]()
    for ways, choices in choices_with(setup, chips):
        moves = [choice for choice in choices if isinstance(choice, Move)]
        moves += [choice.first for choice in choices if isinstance(choice, Split)]
        squares = {landing(setup.lane, move) for move in moves}
        if blue := [square for square in squares if setup.lane[square] == BLUE]:
            found[min(blue)] += ways
    return found


BOTS = Bots(
    worths=lambda state, choices: [_worth(state, choice) for choice in choices],
    scores=lambda state: tuple(map(holding, state.sections)),
    most_score=lambda setup: setup.players * setup.chips,
)
VALUES = Values(
    unit="chance",
    meaning=_meaning,
    measures=lambda _: {},
    root=_root,
    step=_step,
    forecast=lambda _: 0,
    solver=lambda root: race_for(root.state.setup),
    merit=_merit,
)
