"""Which Ricochet set-ups can be played, and the board that they open with."""

from dicespec.formats import Record
from dicespec.ricochet import State
from dicespec.ricochet.state import Rolling, RollingOff
from dicespec.verification.claims import Checks, Fault, Ruling, expect

#: Each switch's default, and the clause that gives it.
DEFAULTS: dict[str, tuple[object, str]] = {
    "lane": ("SWWWBBRWWPPWOWPWG", "ricochet.setup.lane"),
    "passing": ("when-stuck", "ricochet.turn.pass"),
    "lone-seven": ("lose-turn", "ricochet.move.lone-seven"),
    "pot-in-purple": ("allowed", "ricochet.pot.in-purple"),
    "blue-capture": ("any-square", "ricochet.blue.any-square"),
    "match-pot": ("stays", "ricochet.match.pot"),
    "next-starter": ("next-seat", "ricochet.match.starter"),
    "refill": ("each-match", "ricochet.match.refill"),
    "dead-match": ("void", "ricochet.match.void"),
}


def judge_setup(choices: Record) -> Ruling:
    """Rule on the set-up that a record names."""
    faults: list[Fault] = []
    if choices.players not in {2, 3, 4}:
        faults.append(("ricochet.setup.players",))
    if choices.first is not None and choices.first not in range(choices.players):
        faults.append(("ricochet.setup.first",))
    if (lane := choices.rulings.get("lane")) is not None:
        ends, between = lane[:1] + lane[-1:], lane[1:-1]
        if ends != "SG" or len(between) not in range(11, 30) or set(between) - set("WBRPO"):
            faults.append(("ricochet.setup.lane-shape",))
    return Ruling(faults, [lane and "ricochet.setup.lane-shape", "ricochet.setup.players"])


def opening(choices: Record, state: State) -> Checks:
    """Compare the opening board with the box."""
    players, sections = choices.players, state.sections
    yield expect("the sections", len(sections), players, "ricochet.setup.lanes")
    out = [(section.chips, section.greens) for section in sections]
    yield expect("the chips and GREENs", out, [((0,) * 5, 0)] * players, "ricochet.setup.start")
    rest = [section.reserve for section in sections], state.pot
    yield expect("the reserves and the POT", rest, ([15] * players, 0), "ricochet.setup.chips")
    got = state.turn, state.phase
    if choices.first is None:
        wanted = 0, RollingOff(tuple(range(players)))
        yield expect("the turn", got, wanted, "ricochet.setup.roll-off")
    else:
        yield expect("the turn", got, (choices.first, Rolling()), "ricochet.setup.first")
