"""Lay out a Ricochet position, and work out what it leaves out."""

from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Phase
from dicespec.formats.fields import Fields, each, required
from dicespec.formats.ricochet.actions import read_roll
from dicespec.ricochet import Section, Setup, State
from dicespec.ricochet.box import CHIPS, LANES
from dicespec.ricochet.end import richest
from dicespec.ricochet.lane import DEFAULT_LANE
from dicespec.ricochet.position import check_position
from dicespec.ricochet.state import ROLLING, Choosing, Over, RollingOff, Sections

#: The fields that a written position always shows.
BASICS = ("turn", "chips", "greens", "reserve", "pot")

#: The clause that a field breaks when it disagrees with the rest of the position.
CLAUSES = {"winners": "ricochet.end.most-chips"}

_DEPEND_ON_THE_LANE = {"ricochet.move.exact", "ricochet.red.pot", "ricochet.blue.capture"}


def from_position(setup: Setup, fields: Fields) -> State:
    """Lay out the board, or refuse one that is impossible."""
    pot = fields.get("pot", 0)
    if pot and "reserve" not in fields:
        raise InputError("the position needs 'reserve', to say whose chips are in the POT")
    sections = _sections(setup.players, fields)
    phase = _phase(sections, fields)
    turn = phase.finisher if isinstance(phase, Over) else fields.get("turn")
    state = State(setup, (setup.first or 0) if turn is None else turn, phase, sections, pot)
    try:
        check_position(state)
    except RuleViolation as violation:
        if violation.clause not in _DEPEND_ON_THE_LANE or setup.lane != DEFAULT_LANE:
            raise
        message = f"{violation.message} (the lane is reconstructed by this project)"
        raise RuleViolation(violation.clause, message) from None
    return state


def _sections(players: int, fields: Fields) -> Sections:
    greens = each(fields, "greens", [0] * players)
    chips = each(fields, "chips", [[0] * (LANES - filled) for filled in greens])
    unstaked = [max(0, CHIPS - greens[seat] - len(chips[seat])) for seat in range(players)]
    return tuple(map(Section, map(tuple, chips), greens, each(fields, "reserve", unstaked)))


def _phase(sections: Sections, fields: Fields) -> Phase:
    if fields.get("finisher") is not None:
        return Over(fields["finisher"], richest(sections))
    if fields.get("roll") is not None:
        return Choosing(read_roll(fields["roll"]))
    if (roll_off := fields.get("roll_off")) is not None:
        seats = required(roll_off, "contenders", "'roll_off'")
        return RollingOff(tuple(seats), tuple(roll_off.get("totals", ())))
    return ROLLING
