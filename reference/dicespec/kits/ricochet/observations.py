"""Ricochet as numbers, for the adapters."""

from collections.abc import Iterator
from itertools import product

from dicespec.core.chance import FACES
from dicespec.core.game import Action
from dicespec.engine import views
from dicespec.engine.views import Feature, flags, grid, vector
from dicespec.kits.ricochet.picture import rolled
from dicespec.ricochet import Move, Pass, Setup, Split, State, TakePot
from dicespec.ricochet.setup import LANES
from dicespec.ricochet.state import Choosing, Over, Rolling, RollingOff


def choice_names(setup: Setup) -> list[str]:
    """List every choice that the set-up could offer."""
    squares = range(len(setup.lane) - 1)
    totals = (f"move {square}+total" for square in squares)
    splits = (_split(*split) for split in product(squares, squares, (False, True)))
    return [str(Pass()), str(TakePot()), *totals, *splits]


def name_in_list(action: Action) -> str:
    """Leave out the pips, so that a choice has one number whatever the roll."""
    match action:
        case Move(square):
            return f"move {square}+total"
        case Split(first, second):
            return _split(first.square, second.square, first.pips > second.pips)
    return str(action)


def features(state: State) -> Iterator[tuple[str, Feature]]:
    """Write the whole board."""
    phase, sections, seats = state.phase, state.sections, range(state.setup.players)
    chips_in_all = state.setup.chips * len(seats)

    yield "phase", flags([type(phase)], (RollingOff, Rolling, Choosing, Over))
    yield "roll", grid(zip(rolled(state)), FACES, most=2)
    chips = ((seat, square) for seat in seats for square in sections[seat].chips)
    yield "chips", grid(chips, seats, range(len(state.setup.lane) - 1), most=LANES)
    yield "greens", vector([section.greens for section in sections], LANES)
    yield "reserve", vector([section.reserve for section in sections], chips_in_all)
    yield "pot", vector([state.pot], chips_in_all)
    roll_off = phase if isinstance(phase, RollingOff) else RollingOff(())
    totals = dict(zip(roll_off.contenders, roll_off.totals, strict=False))
    yield "roll_off", flags(roll_off.contenders, seats)
    yield "roll_off_totals", vector([totals.get(seat, 0) for seat in seats], 2 * max(FACES))


def _split(first: int, second: int, high_first: bool) -> str:
    return f"move {first}+high {second}+low" if high_first else f"move {first}+low {second}+high"


OBSERVATIONS = views.Observations(
    choice_names, lambda _: views.roll_names(2), features, name_in_list
)
