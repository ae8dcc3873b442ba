"""How Ricochet is shown: as a picture, and as numbers for the adapters."""

from collections.abc import Iterator, Sequence
from itertools import product

from dicespec import ricochet
from dicespec.core.chance import FACES
from dicespec.core.game import Action, Event
from dicespec.core.wording import counted, joined
from dicespec.engine import views
from dicespec.engine.views import Face, Feature, Place, Row, Sketch, flags, grid, roll_names, vector
from dicespec.ricochet import Move, Pass, Setup, Split, State, TakePot, events
from dicespec.ricochet.setup import BLUE, GREEN, LANES, NAMES, ORANGE, PURPLE, RED, START, WHITE
from dicespec.ricochet.state import Choosing, Over, Rolling, RollingOff

_SQUARES = {
    START: "#aab4b0",
    WHITE: "#f4f1e8",
    BLUE: "#5aa2f0",
    RED: "#f2695f",
    PURPLE: "#b48af0",
    ORANGE: "#f9a23f",
    GREEN: "#4fcf7a",
}


def sketch(state: State, names: Sequence[str]) -> Sketch:
    """Put the squares across, and the seats down. A seat's five lanes are drawn as one."""
    lane, rows = state.setup.lane, []
    for seat, section in enumerate(state.sections):
        counts = [*map(section.chips.count, range(len(lane) - 1)), section.greens]
        chips, facts = [str(count or "") for count in counts], {"Reserve": str(section.reserve)}
        name = views.seat_label(seat, names[seat])
        rows.append(Row(name, views.PAINTS[seat], chips, facts, views.is_marked(state, seat)))
    return Sketch(
        title="Ricochet",
        aside=f"POT {state.pot}",
        places=[Place(str(at), letter=each, paint=_SQUARES[each]) for at, each in enumerate(lane)],
        rows=rows,
        notes=[],
        status=_status(state, names),
        roll=[Face(pips, views.WHITE_PAINT) for pips in _rolled(state)],
    )


def _rolled(state: State) -> tuple[int, ...]:
    """Give the dice that are to be played, if any."""
    return (state.roll.low, state.roll.high) if state.roll else ()


def effect(state: State, choice: ricochet.Action, _names: Sequence[str]) -> str:
    """Say where the chips land, and what is won and lost by it."""
    happened, lane = ricochet.apply(state, choice)[1], state.setup.lane
    squares = [event.landing for event in happened if isinstance(event, events.Moved)]
    where = "to " + joined(f"{at} {NAMES[lane[at]]}" for at in squares) if squares else ""
    return ": ".join(filter(None, [where, ", ".join(_results(happened, state.turn))]))


def _results(happened: Sequence[Event], seat: int) -> Iterator[str]:
    for verb, gain in (("captures", events.Captured), ("takes", events.PotTaken)):
        if chips := sum(event.chips for event in happened if isinstance(event, gain)):
            yield f"{verb} {counted(chips, 'chip')}"
    for verb, kind in (("loses", events.SentToPot), ("freezes", events.Frozen)):
        if chips := sum(isinstance(event, kind) for event in happened):
            yield f"{verb} {counted(chips, 'chip')}"
    for event in happened:
        match event:
            case events.MatchWon():
                yield "wins the match"
            case events.MatchVoided():
                yield "voids the match"
            case events.GameWon(seats=winners) if seat not in winners:
                yield "LOSES the game"
            case events.GameWon(seats=winners):
                yield "wins the game" if len(winners) == 1 else "shares the game"


def _status(state: State, names: Sequence[str]) -> str:
    name = names[state.turn]
    match state.phase:
        case Over(_, leaders):
            return f"{name} filled five GREENs. {views.who_won([names[seat] for seat in leaders])}"
        case RollingOff(seats, totals) if totals:
            rolls = (f"{names[s]} rolled {total}" for s, total in zip(seats, totals, strict=False))
            return f"In the roll-off, {joined(rolls)}. {name} rolls next."
        case RollingOff():
            return f"{name} rolls next, in the roll-off."
        case Choosing():
            return f"{name} has rolled"
    return f"{name} rolls next."


# The table as numbers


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
    yield "roll", grid(zip(_rolled(state)), FACES, most=2)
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


VIEWS = views.Views(sketch, effect, features, choice_names, lambda _: roll_names(2), name_in_list)
