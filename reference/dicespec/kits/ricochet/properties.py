"""What must hold of Ricochet. ``due`` is the model's board after the same action.

The invariants are checked in this order.
"""

from collections.abc import Iterable

from dicespec.engine import step as engine
from dicespec.engine.assertions import Invariant, expect, require
from dicespec.engine.parts import properties
from dicespec.engine.parts.properties import check_events, invariant
from dicespec.formats import Record
from dicespec.kits.ricochet.model import Model
from dicespec.kits.ricochet.oracle.moves import standing
from dicespec.ricochet import State
from dicespec.ricochet.state import Over, Rolling, RollingOff

Step = engine.Step[State]


def the_match_goes_on(due: Model) -> bool:
    """Whether the action neither wins the match nor leaves it void."""
    return due.outcome == "goes on"


def holdings(state: State) -> list[int]:
    """Count each seat's chips on START and in reserve."""
    return [section.chips.count(0) + section.reserve for section in state.sections]


@invariant(
    "ricochet.setup.roll-off-tie",
    "ricochet.setup.roll-off",
    "ricochet.setup.first-roll",
    when=lambda due: "ricochet.setup.roll-off" in due.told,
)
def the_highest_roll_starts(step: Step, due: Model) -> None:
    """Seats roll off in order, those tied for the lead roll again, and the starter rolls afresh."""
    expect("the seat on turn", step.after.turn, due.turn)
    expect("the next step", step.after.phase, due.phase)


@invariant(
    "ricochet.match.at-once",
    "ricochet.match.won",
    "ricochet.move.exact",
    "ricochet.move.order",
    "ricochet.end.five-greens",
)
def an_exact_count_wins_the_match(step: Step, due: Model) -> None:
    """A chip fills a GREEN only by the exact count, at once; the fifth ends the game."""
    finisher = due.mover if due.outcome == "last" else None
    expect("the game winner", step.after.finisher, finisher, "ricochet.end.five-greens")
    if finisher is None:
        expect("the GREENs", [section.greens for section in step.after.sections], due.greens)


@invariant("ricochet.move.exact", "ricochet.red.pot", "ricochet.red.at-once")
def no_chip_rests_on_red_or_past_green(step: Step, due: Model) -> None:
    """Every chip on the board stands between START and GREEN, and never in RED."""
    chips = [square for section in step.after.sections for square in section.chips]
    off = [square for square in chips if square not in range(len(due.lane) - 1)]
    expect("the chips off the lane", off, [], "ricochet.move.exact")
    expect("the chips in RED", standing(due.lane, chips, "R"), [], "ricochet.red.pot")


@invariant("ricochet.match.void", "ricochet.orange.lost", when=lambda due: due.outcome != "won")
def a_dead_match_is_void(step: Step, due: Model) -> None:
    """A match is void just when nobody has a movable chip, and its frozen chips feed the POT."""
    if step.events is not None:
        voided = any(event.clause == "ricochet.match.void" for event in step.events)
        expect("whether the match is void", voided, due.outcome == "void", "ricochet.match.void")
    if due.outcome != "goes on":
        expect("the POT", step.after.pot, due.pot)
    if due.outcome == "void":
        expect("the chips on START and in reserve", holdings(step.after), due.holdings)


@invariant(
    "ricochet.move.ricochet",
    "ricochet.move.double-line",
    "ricochet.move.always",
    "ricochet.blue.own",
    "ricochet.red.pot",
    "ricochet.orange.frozen",
    "ricochet.move.split",
    "ricochet.move.total",
    "ricochet.purple.total",
    "ricochet.move.landing",
    "ricochet.move.forward",
    "ricochet.move.own-chip",
    when=the_match_goes_on,
)
def chips_land_where_the_count_ends(step: Step, due: Model) -> None:
    """A chip walks its pips, turning back past GREEN, and only the last square acts on it."""
    got, wanted = step.after.sections[due.mover].chips, sorted(due.chips[due.mover])
    expect(f"the chips of seat {due.mover}", list(got), wanted)


@invariant(
    "ricochet.blue.any-square",
    "ricochet.blue.capture",
    "ricochet.blue.reserve",
    "ricochet.blue.safe",
    "ricochet.white.safe",
    when=the_match_goes_on,
)
def only_landing_in_blue_captures(step: Step, due: Model) -> None:
    """Landing in BLUE takes the rivals' chips there to the reserve; nothing else touches them."""
    for seat, section in enumerate(step.after.sections):
        if seat != due.mover:
            expect(f"the chips of seat {seat}", list(section.chips), due.chips[seat])
    if "ricochet.pot.take" not in due.told:
        expect("the reserves", [section.reserve for section in step.after.sections], due.reserves)


@invariant("ricochet.pot.take", "ricochet.red.pot", "ricochet.red.at-once", when=the_match_goes_on)
def red_feeds_the_pot_and_doubles_empty_it(step: Step, due: Model) -> None:
    """The POT gains each chip that lands in RED, and goes whole to the player who takes it."""
    expect("the POT", step.after.pot, due.pot)
    if "ricochet.pot.take" in due.told:
        expect("the reserves", [section.reserve for section in step.after.sections], due.reserves)


@invariant(
    "ricochet.turn.no-chips", "ricochet.turn.roll", "ricochet.turn.order", when=the_match_goes_on
)
def turns_pass_clockwise(step: Step, due: Model) -> None:
    """Every seat in turn rolls and then plays that roll, even a seat that has no chips."""
    if not isinstance(step.before.phase, RollingOff):
        expect("the seat on turn", step.after.turn, due.turn)
        expect("the next step", step.after.phase, due.phase)


@invariant(
    "ricochet.match.at-once",
    "ricochet.orange.lost",
    "ricochet.match.spoils",
    "ricochet.match.in-play",
    "ricochet.match.pot",
    when=lambda due: due.outcome == "won",
)
def the_match_winner_takes_the_chips_in_play(step: Step, due: Model) -> None:
    """Every chip between START and GREEN goes to the winner, and the POT only by the switch."""
    left = [square for section in step.after.sections for square in section.chips if square]
    expect("the POT", step.after.pot, due.pot, "ricochet.match.pot")
    expect("the chips in play", left, [], "ricochet.match.in-play")
    expect("the chips on START and in reserve", holdings(step.after), due.holdings)


@invariant(
    "ricochet.match.closed",
    "ricochet.match.refill",
    "ricochet.match.starter",
    when=lambda due: due.outcome in {"won", "void"},
)
def a_new_match_restakes_the_open_lanes(step: Step, due: Model) -> None:
    """Each open lane is staked while the reserve lasts, and the right seat starts."""
    after = step.after
    expect("the chips", [list(section.chips) for section in after.sections], due.chips)
    expect("the turn", (after.turn, after.phase), (due.turn, Rolling()), "ricochet.match.starter")


@invariant(
    "ricochet.end.shared",
    "ricochet.end.start-chips",
    "ricochet.end.most-chips",
    "ricochet.end.spoils",
    "ricochet.end.in-play",
)
def the_most_chips_win_the_game(step: Step, due: Model) -> None:
    """The game winner sweeps all but START; then the most chips win, and a tie is shared."""
    after = step.after
    if not isinstance(due.phase, Over):
        expect("the winners so far", after.winners, (), "ricochet.end.five-greens")
        return
    left = [(list(section.chips), section.greens) for section in after.sections], after.pot
    on_start = [(chips, 0) for chips in due.chips], 0
    expect("the chips, GREENs and POT", left, on_start, "ricochet.end.in-play")
    expect("the chips that each has", holdings(after), due.holdings, "ricochet.end.spoils")
    expect("the ultimate winners", after.winners, due.phase.leaders)


@invariant("ricochet.setup.chips", "ricochet.setup.lanes")
def chips_total_twenty_a_player(step: Step, _due: Model) -> None:
    """No chip enters or leaves the game, and no section has more chips out than lanes."""
    after = step.after
    out = [len(section.chips) + section.greens for section in after.sections]
    heaps = [after.pot, *(section.reserve for section in after.sections)]
    require(max(out) <= 5, f"a section has {max(out)} chips out", "ricochet.setup.lanes")
    require(min(heaps) >= 0, "a reserve or the POT is overdrawn")
    expect("the number of chips", sum(out) + sum(heaps), after.setup.chips * after.setup.players)


@Invariant
def events_tell_what_the_board_did(step: Step) -> Iterable[str]:
    """Each thing that happens is told once, by an event that cites its clause."""
    return check_events(step)


class Properties(properties.Properties):
    def check_opening(self, record: Record, state: State) -> list[str]:
        players, sections = record.players, state.sections
        out = [(section.chips, section.greens) for section in sections]
        reserves = [section.reserve for section in sections]
        expect("the sections", len(sections), players, "ricochet.setup.lanes")
        expect("the chips and GREENs", out, [((0,) * 5, 0)] * players, "ricochet.setup.start")
        expect("the reserves", reserves, [state.setup.chips - 5] * players, "ricochet.setup.chips")
        expect("the POT", state.pot, 0, "ricochet.setup.chips")
        starts = "ricochet.setup.roll-off" if record.first is None else "ricochet.setup.first"
        phase = RollingOff(tuple(range(players))) if record.first is None else Rolling()
        expect("the turn", (state.turn, state.phase), (record.first or 0, phase), starts)
        return ["ricochet.setup.lanes", "ricochet.setup.start", "ricochet.setup.chips", starts]
