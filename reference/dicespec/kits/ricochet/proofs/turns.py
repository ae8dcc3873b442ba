"""Every roll-off, every capture and every POT."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, cycle, product

from attrs import evolve

from dicespec.engine.parts.proofs import (
    Case,
    Check,
    Work,
    claim,
    every_action,
    explore,
    play,
    scoped,
)
from dicespec.kits.ricochet.oracle.moves import landing, standing, steps
from dicespec.kits.ricochet.proofs.boards import (
    ROLLS,
    Seat,
    board,
    landings,
    pairs,
    positions,
    squares,
)
from dicespec.ricochet import Roll, Setup, State
from dicespec.ricochet.setup import LANES
from dicespec.ricochet.state import RollingOff

ROLL_OFF = claim(
    "every_roll_off_finds_the_starter",
    "The highest total starts, those tied for it roll again, and no chip moves.",
    "ricochet.setup.roll-off",
    "ricochet.setup.roll-off-tie",
    "ricochet.setup.first-roll",
)
CAPTURES = claim(
    "every_capture_is_lawful",
    "Landing in BLUE takes the rivals' exposed chips into the mover's reserve, and nothing else.",
    "ricochet.white.safe",
    "ricochet.blue.safe",
    "ricochet.blue.capture",
    "ricochet.blue.any-square",
    "ricochet.blue.reserve",
)
POT = claim(
    "every_pot_is_fed_and_taken",
    "RED adds a chip to the POT, and doubles may take all of it, or must if there is no move.",
    "ricochet.pot.doubles",
    "ricochet.pot.empty",
    "ricochet.pot.take",
    "ricochet.pot.in-purple",
    "ricochet.pot.forced",
    "ricochet.red.pot",
)


def roll_offs(work: Work) -> Check:
    """Follow every roll from the opening, until somebody starts."""
    setups = work.setups()
    scope = "all 21 rolls after every list of totals, for every group of seats that can roll off"
    cases = (partial(explore, _opening(setup), _rolling_off) for setup in setups)
    return Check(scoped(ROLL_OFF, setups, scope), cases)


def _opening(setup: Setup) -> State:
    table = board(setup, 0, dict.fromkeys(range(setup.players), ((0,) * LANES, 0, None)))
    assert table
    return evolve(table, phase=RollingOff(tuple(range(setup.players))))


def _rolling_off(table: State) -> object:
    return isinstance(table.phase, RollingOff) and table.phase


def captures(work: Work) -> Check:
    """Land on every square, against all that a rival can have there or in BLUE."""
    setups = work.setups(vary=["blue-capture"])
    scope = (
        "every mover against every rival: each way to have up to five chips in BLUE, with a "
        "landing on each BLUE square; a chip on each square, with a landing on each square; and "
        "every step into BLUE, with one rival or several there"
    )
    return Check(scoped(CAPTURES, setups, scope), (c for each in setups for c in _captures(each)))


def _captures(setup: Setup) -> Iterator[Case]:
    lane, apart = setup.lane, setup.blue_capture == "same-square"
    # Of the plays that end on a square, keep one from outside BLUE if there is any.
    plays = sorted(landings(lane, "SWBRPO"), key=lambda each: not standing(lane, each[0], "B"))
    onto = {landing(lane, *steps(each[2])[0]): each for each in plays}
    into_blue = [each for square, each in onto.items() if lane[square] == "B"]
    blue, layouts = squares(lane, "B"), positions(lane, colours="B")
    trials = [
        *product(positions(lane, 1), onto.values()),
        *product([(0, square) for square in blue], landings(lane, "B")),
    ]
    for held, (chips, roll, action) in chain(trials, ((h, p) for h in layouts for p in into_blue)):
        for mover, rival in pairs(setup):
            # Under `same-square`, several rivals can be in BLUE at once, each on other squares.
            free = [square for square in blue if apart and square not in (*held, *chips)]
            seats: dict[int, Seat] = {
                seat: ((0, *free[at : at + 1]), 0, None)
                for at, seat in enumerate(set(range(setup.players)) - {mover, rival})
            }
            own, theirs = set(standing(lane, chips, "B")), set(standing(lane, held, "B"))
            seats |= {mover: (chips, 0, None), rival: (held, 0, None)}
            possible = not (own & theirs if apart else own and theirs)
            if possible and (table := board(setup, mover, seats, roll=roll)):
                yield partial(play, table, action)


def pots(work: Work) -> Check:
    """Offer every POT to every seat."""
    setups = work.setups(vary=["pot-in-purple", "passing"])
    scope = (
        "a POT of every size at every seat: a landing on RED, and every play of a double with no "
        "chip or with one on each colour, the doubles and the squares taken in turn; and a POT "
        "of 0 to 2 with all 21 rolls. The other readings have only the latter"
    )
    usual = work.setups()
    cases = (case for each in setups for case in _pots(each, every_size=each in usual))
    return Check(scoped(POT, setups, scope), cases)


def _pots(setup: Setup, *, every_size: bool) -> Iterator[Case]:
    doubles = cycle([Roll(face, face) for face in range(1, 7)])
    colours = [cycle(found) for colour in "SWBPO" if (found := squares(setup.lane, colour))]
    onto_red = cycle(landings(setup.lane, "R") or [None])
    sizes = range(setup.chips * setup.players + 1 if every_size else 3)
    for pot, seat in product(sizes, range(setup.players)):
        after = (seat + 1) % setup.players
        for chips in [(), *((next(colour),) for colour in colours)]:
            rival: Seat = ((0,) * (pot + len(chips) < len(sizes) - 1), 0, None)
            for roll in ROLLS if pot < 3 else [next(doubles)]:
                if table := board(setup, seat, {seat: (chips, 0, None), after: rival}, pot, roll):
                    yield partial(every_action, table)
        if red := next(onto_red):
            chips, roll, action = red
            if table := board(setup, seat, {seat: (chips, 0, None)}, pot, roll):
                yield partial(play, table, action)
