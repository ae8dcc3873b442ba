"""Read a Ricochet position, and work out what it leaves out."""

from typing import Any

from dicespec.core.checks import listed, whole
from dicespec.core.errors import InputError
from dicespec.core.game import Phase
from dicespec.formats.fields import count, each, is_null, required, table
from dicespec.formats.ricochet.actions import read_roll
from dicespec.ricochet import Section, Setup, State
from dicespec.ricochet.end import richest
from dicespec.ricochet.position import check_position
from dicespec.ricochet.setup import CHIPS, LANES
from dicespec.ricochet.state import ROLLING, Choosing, Over, RollingOff, Sections, Squares

Fields = dict[str, Any]

#: The clause that a field breaks when it disagrees with the rest of the position.
CLAUSES = {"winners": "ricochet.end.most-chips"}


def from_position(setup: Setup, fields: Fields) -> State:
    """Lay out the board, or refuse one that is impossible."""
    pot = count(fields.get("pot", 0), "'pot'")
    if pot and "reserve" not in fields:
        raise InputError("the position needs 'reserve', to say whose chips are in the POT")
    sections = _sections(setup.players, fields)
    phase = _phase(sections, fields)
    turn = phase.finisher if isinstance(phase, Over) else fields.get("turn", setup.first or 0)
    state = State(setup, whole(turn, "'turn'"), phase, sections, pot)
    check_position(state)
    return state


def _sections(players: int, fields: Fields) -> Sections:
    greens = each(fields, "greens", count, [0] * players)
    chips = each(fields, "chips", _squares, [(0,) * (LANES - filled) for filled in greens])
    unstaked = [max(0, CHIPS - greens[seat] - len(chips[seat])) for seat in range(players)]
    return tuple(map(Section, chips, greens, each(fields, "reserve", count, unstaked)))


def _squares(value: object, name: str) -> Squares:
    return tuple(sorted(count(square, "a square") for square in listed(value, name)))


def _phase(sections: Sections, fields: Fields) -> Phase:
    if not is_null(fields.get("finisher")):
        return Over(count(fields["finisher"], "'finisher'"), richest(sections))
    if not is_null(fields.get("roll")):
        return Choosing(read_roll(fields["roll"]))
    if is_null(fields.get("roll_off")):
        return ROLLING
    roll_off = table(fields["roll_off"], "'roll_off'", ("contenders", "totals"))
    seats = listed(required(roll_off, "contenders", "'roll_off'"), "'contenders'")
    totals = listed(roll_off.get("totals", ()), "'totals'")
    return RollingOff(
        tuple(count(seat, "a seat") for seat in seats),
        tuple(whole(total, "a total", 2, 12) for total in totals),
    )
