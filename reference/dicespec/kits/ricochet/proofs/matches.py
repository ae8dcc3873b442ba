"""The steps between matches that the proof of an ending rests on."""

from itertools import product

from attrs import evolve

from dicespec import ricochet
from dicespec.engine.parts.proofs import Fault
from dicespec.formats import Record
from dicespec.kits.ricochet.proofs.graph import ROLLS
from dicespec.ricochet import Pass, Roll, Section, Setup, State, TakePot
from dicespec.ricochet.box import CHIPS, LANES
from dicespec.ricochet.state import ROLLING


def check_restarts(setup: Setup) -> int:
    """Check that a dead match is followed by a live one, and return the number of cases.

    Each seat in turn has any number of GREENs and any reserve. The other chips are in the POT.
    """
    seats, cases = range(setup.players), 0
    for seat, turn, greens in product(seats, seats, range(LANES)):
        for reserve in range(CHIPS * setup.players - greens + 1):
            sections = tuple(
                Section((), greens, reserve) if each == seat else Section((), 0, 0)
                for each in seats
            )
            table = State(setup, turn, ROLLING, sections, CHIPS * setup.players - greens - reserve)
            _check_stake(table, seat)
            cases += 1
            if not reserve:
                _check_broke(table)
                cases += 6
    return cases


def _check_stake(table: State, seat: int) -> None:
    actions = (Roll(1, 2), Pass())
    after, _ = ricochet.apply(ricochet.apply(table, actions[0])[0], actions[1])
    old = table.sections[seat]
    stake = min(LANES - old.greens, old.reserve)
    if after.sections[seat] != Section((0,) * stake, old.greens, old.reserve - stake):
        reason = f"After a void match, seat {seat} does not put {stake} on START."
        raise Fault(reason, Record.of(table, actions), "ricochet.match.refill")
    if after.turn != (table.turn + 1) % table.setup.players:
        reason = "After a void match, play does not pass to the next seat."
        raise Fault(reason, Record.of(table, actions), "ricochet.match.starter")


def _check_broke(table: State) -> None:
    for roll in (roll for roll in ROLLS if roll.low == roll.high):
        rolled, _ = ricochet.apply(table, roll)
        if tuple(ricochet.legal_actions(rolled)) != (TakePot(),):
            record = evolve(Record.of(table, [roll]), expect={"legal": [str(TakePot())]})
            reason = "Everybody is broke, and a double does not have to take the POT."
            raise Fault(reason, record, "ricochet.pot.forced")
        if not ricochet.apply(rolled, TakePot())[0].sections[table.turn].chips:
            reason = "Everybody is broke, and the player who takes the POT does not stake it."
            raise Fault(reason, Record.of(table, [roll, TakePot()]), "ricochet.match.refill")
