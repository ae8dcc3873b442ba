"""The roll-off, and turns after which the match goes on."""

from dicespec.ricochet import Roll, Split, TakePot
from dicespec.ricochet.state import Choosing, Rolling, RollingOff
from dicespec.verification.claims import Checks, Invariant, expect, require
from dicespec.verification.ricochet.effects import Transition, effect_of
from dicespec.verification.ricochet.oracle import standing


@Invariant
def chips_total_twenty_a_player(step: Transition) -> Checks:
    """No chip enters or leaves the game, and no section has more chips out than lanes."""
    after = step.after
    out = [len(section.chips) + section.greens for section in after.sections]
    heaps = [after.pot, *(section.reserve for section in after.sections)]
    yield require(max(out) <= 5, f"a section has {max(out)} chips out", "ricochet.setup.lanes")
    yield require(min(heaps) >= 0, "a reserve or the POT is overdrawn", "ricochet.setup.chips")
    total = sum(out) + sum(heaps)
    yield expect("the number of chips", total, 20 * after.setup.players, "ricochet.setup.chips")


@Invariant
def no_chip_rests_on_red_or_past_green(step: Transition) -> Checks:
    """Every chip on the board stands between START and GREEN, and never in RED."""
    lane, effect = step.after.setup.lane, effect_of(step)
    chips = [square for section in step.after.sections for square in section.chips]
    off = [square for square in chips if square not in range(len(lane) - 1)]
    near = effect.won or any(hop.ricochets for hop in effect.hops)
    yield expect("the chips off the lane", off, [], "ricochet.move.exact", tested=near)
    red, clauses = standing(lane, chips, "R"), ("ricochet.red.pot", "ricochet.red.at-once")
    yield expect("the chips in RED", red, [], *clauses, tested=effect.landed_on("R"))


def roll_off_leaders(phase: RollingOff, roll: Roll) -> tuple[int, ...]:
    """List the seats that nobody beat, if this roll is the last of its round."""
    totals = dict(zip(phase.contenders, (*phase.totals, roll.low + roll.high), strict=False))
    if len(totals) < len(phase.contenders):
        return ()
    return tuple(seat for seat in totals if all(totals[seat] >= other for other in totals.values()))


@Invariant
def the_highest_roll_starts(step: Transition) -> Checks:
    """Seats roll off in order, those tied for the lead roll again, and the starter rolls afresh."""
    phase, roll, after = step.before.phase, step.action, step.after
    if not (isinstance(phase, RollingOff) and isinstance(roll, Roll)):
        return
    leaders, got = roll_off_leaders(phase, roll), (after.turn, after.phase)
    if not leaders:
        totals = (*phase.totals, roll.low + roll.high)
        wanted = phase.contenders[len(totals)], RollingOff(phase.contenders, totals)
        yield expect("the turn", got, wanted, "ricochet.setup.roll-off")
    elif len(leaders) > 1:
        wanted = leaders[0], RollingOff(leaders)
        yield expect("the turn", got, wanted, "ricochet.setup.roll-off-tie")
    else:
        yield expect("the starter", after.turn, leaders[0], "ricochet.setup.roll-off")
        yield expect("the next step", type(after.phase), Rolling, "ricochet.setup.first-roll")


@Invariant
def turns_pass_clockwise(step: Transition) -> Checks:
    """Every seat in turn rolls and then plays that roll, even a seat that has no chips."""
    before, after, effect = step.before, step.after, effect_of(step)
    got = after.turn, type(after.phase)
    if isinstance(before.phase, Rolling) and isinstance(step.action, Roll):
        broke = not before.sections[before.turn].chips and "ricochet.turn.no-chips"
        yield expect("the turn", got, (before.turn, Choosing), broke, "ricochet.turn.roll")
        yield expect("the roll to play", after.phase, Choosing(step.action), "ricochet.turn.roll")
    elif effect.played and effect.goes_on:
        seat = [*range(before.setup.players), 0][before.turn + 1]
        yield expect(
            "the turn",
            got,
            (seat, Rolling),
            isinstance(step.action, TakePot) and "ricochet.pot.take",
            not effect.chips[seat] and "ricochet.turn.no-chips",
            "ricochet.turn.order",
        )


def walked(step: Transition) -> tuple[object, ...]:
    """Name the clauses that decide where the mover's chips come down."""
    hops = effect_of(step).hops
    turned = any(hop.ricochets for hop in hops)
    return (
        turned and "ricochet.move.ricochet",
        turned and "ricochet.move.double-line",
        turned and "ricochet.move.always",
        hops
        and ("ricochet.move.split" if isinstance(step.action, Split) else "ricochet.move.total"),
        hops and "ricochet.move.forward",
    )


@Invariant
def chips_land_where_the_count_ends(step: Transition) -> Checks:
    """A chip walks its pips, turning back past GREEN, and only the last square acts on it."""
    before, effect = step.before, effect_of(step)
    if not effect.goes_on:
        return
    lane, seat = before.setup.lane, before.turn
    got, wanted = list(step.after.sections[seat].chips), effect.chips[seat]
    blue = effect.landed_on("B") and (len(standing(lane, wanted, "B")) > 1 or got != wanted)
    crossed = any(lane[square] in "RO" for hop in effect.hops for square in hop.path[:-1])
    yield expect(
        f"the chips of seat {seat}",
        got,
        wanted,
        effect.dead and "ricochet.match.void",
        blue and "ricochet.blue.own",
        effect.landed_on("R") and "ricochet.red.pot",
        effect.landed_on("O") and "ricochet.orange.frozen",
        crossed and len(got) <= len(wanted) and "ricochet.move.landing",
        *walked(step),
        "ricochet.move.own-chip",
        tested=effect.hops,
    )


@Invariant
def only_landing_in_blue_captures(step: Transition) -> Checks:
    """Landing in BLUE takes the rivals' chips there to the reserve; nothing else touches them."""
    before, after, effect = step.before, step.after, effect_of(step)
    if not effect.goes_on:
        return
    lane, landings = before.setup.lane, set(effect.landed_on("B"))
    for rival, section in enumerate(before.sections):
        if rival != before.turn:
            blue, kept = set(standing(lane, section.chips, "B")), effect.chips[rival]
            clauses = (
                landings and blue - landings and "ricochet.blue.any-square",
                landings and blue and "ricochet.blue.capture",
                standing(lane, kept, "B") and "ricochet.blue.safe",
                set(effect.landed_on("W")) & set(kept) and "ricochet.white.safe",
            )
            got, tested = list(after.sections[rival].chips), effect.hops and any(clauses)
            clause = not any(clauses) and "ricochet.move.own-chip"
            yield expect(f"the chips of seat {rival}", got, kept, *clauses, clause, tested=tested)
    if not isinstance(step.action, TakePot):
        reserves = [section.reserve for section in after.sections]
        taken = any(hop.captures for hop in effect.hops) and "ricochet.blue.reserve"
        red = effect.landed_on("R") and "ricochet.red.pot"
        clause = taken or red or "ricochet.setup.chips"
        yield expect("the reserves", reserves, effect.reserves, clause, tested=taken)


@Invariant
def red_feeds_the_pot_and_doubles_empty_it(step: Transition) -> Checks:
    """The POT gains each chip that lands in RED, and goes whole to the player who takes it."""
    after, effect = step.after, effect_of(step)
    if not effect.goes_on:
        return
    if isinstance(step.action, TakePot):
        got = after.pot, [section.reserve for section in after.sections]
        yield expect("the POT and the reserves", got, (0, effect.reserves), "ricochet.pot.take")
    else:
        red, clauses = effect.landed_on("R"), ("ricochet.red.pot", "ricochet.red.at-once")
        crossed = not red and "ricochet.move.landing"
        yield expect("the POT", after.pot, effect.pot, crossed, *clauses, tested=red)
