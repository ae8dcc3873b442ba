"""The end of a match, won or void, and the end of the game."""

from dicespec.ricochet import State
from dicespec.ricochet.events import MatchVoided
from dicespec.ricochet.state import Rolling
from dicespec.verification.claims import Checks, Invariant, expect
from dicespec.verification.ricochet.effects import Transition, effect_of
from dicespec.verification.ricochet.oracle import standing, steps
from dicespec.verification.ricochet.turn import walked


def holdings(state: State) -> list[int]:
    """Count each seat's chips on START and in reserve."""
    return [section.chips.count(0) + section.reserve for section in state.sections]


def _kept(step: Transition, spoils: int) -> list[int]:
    """Count what each seat has once the lanes are swept and the mover has the spoils."""
    effect = effect_of(step)
    kept = [chips.count(0) + effect.reserves[seat] for seat, chips in enumerate(effect.chips)]
    kept[step.before.turn] += spoils
    return kept


def _split_clauses(step: Transition) -> tuple[object, ...]:
    halves = len(steps(step.action))
    return (
        len(effect_of(step).hops) < halves and "ricochet.match.at-once",
        halves == 2 and "ricochet.move.order",
    )


@Invariant
def an_exact_count_wins_the_match(step: Transition) -> Checks:
    """A chip fills a GREEN only by the exact count, at once; the fifth ends the game."""
    after, effect = step.after, effect_of(step)
    turned = any(hop.ricochets for hop in effect.hops)
    if not (after.is_over or effect.final):
        yield expect(
            "the GREENs",
            [section.greens for section in after.sections],
            effect.greens,
            *(_split_clauses(step) if effect.won else ()),
            effect.won and "ricochet.match.won",
            "ricochet.move.exact",
            *walked(step),
            tested=effect.won or turned,
        )
    yield expect(
        "the game winner",
        after.finisher,
        step.before.turn if effect.final else None,
        effect.hops and not effect.won and "ricochet.move.exact",
        "ricochet.end.five-greens",
        tested=effect.won,
    )


@Invariant
def the_match_winner_takes_the_chips_in_play(step: Transition) -> Checks:
    """Every chip between START and GREEN goes to the winner, and the POT only by the switch."""
    after, effect, setup = step.after, effect_of(step), step.before.setup
    if not effect.won or effect.final:
        return
    pot = effect.pot if setup.match_pot == "stays" else 0
    red = effect.landed_on("R") and "ricochet.red.at-once"
    split = _split_clauses(step)
    yield expect("the POT", after.pot, pot, *split, red, "ricochet.match.pot", tested=effect.pot)
    frozen = standing(setup.lane, effect.in_play, "O") and "ricochet.orange.lost"
    left = [square for section in after.sections for square in section.chips if square]
    yield expect(
        "the chips in play", left, [], frozen, "ricochet.match.in-play", tested=effect.in_play
    )
    yield expect(
        "the chips on START and in reserve",
        holdings(after),
        _kept(step, len(effect.in_play) + effect.pot - pot),
        *split,
        frozen,
        "ricochet.match.spoils",
        "ricochet.match.in-play",
    )


@Invariant
def a_dead_match_is_void(step: Transition) -> Checks:
    """A match is void just when nobody has a movable chip, and its frozen chips feed the POT."""
    after, effect, clause = step.after, effect_of(step), "ricochet.match.void"
    if step.events is not None:
        voided = any(isinstance(event, MatchVoided) for event in step.events)
        yield expect("whether the match is void", voided, effect.void, clause, tested=effect.dead)
    if effect.void:
        frozen = effect.in_play and "ricochet.orange.lost"
        yield expect("the POT", after.pot, effect.pot + len(effect.in_play), clause, frozen)
        yield expect("the chips on START and in reserve", holdings(after), _kept(step, 0), clause)


def stakes(step: Transition) -> list[int]:
    """Count the chips that each seat puts on START for the next match."""
    effect = effect_of(step)
    if step.before.setup.refill == "never":
        return [0] * len(effect.chips)
    seats = zip(effect.chips, effect.greens, holdings(step.after), strict=True)
    return [min(5 - greens, holding) - chips.count(0) for chips, greens, holding in seats]


@Invariant
def a_new_match_restakes_the_open_lanes(step: Transition) -> Checks:
    """Each open lane is staked while the reserve lasts, and the right seat starts."""
    before, after, effect = step.before, step.after, effect_of(step)
    if effect.goes_on or effect.final:
        return
    for seat, stake in enumerate(stakes(step)):
        chips, wanted = after.sections[seat].chips, (0,) * (effect.chips[seat].count(0) + stake)
        taken = len(chips) + effect.greens[seat]
        closed = effect.greens[seat] and (taken > 5 or (stake and taken == 5))
        clauses = closed and "ricochet.match.closed", "ricochet.match.refill"
        yield expect(f"the chips of seat {seat}", chips, wanted, *clauses)
    again = effect.won and before.setup.next_starter == "winner"
    wanted_turn = (before.turn + (not again)) % before.setup.players, Rolling
    yield expect("the turn", (after.turn, type(after.phase)), wanted_turn, "ricochet.match.starter")


@Invariant
def the_most_chips_win_the_game(step: Transition) -> Checks:
    """The game winner sweeps all but START; then the most chips win, and a tie is shared."""
    after, effect = step.after, effect_of(step)
    if not (effect.final and after.is_over):
        yield expect(
            "the winners so far", after.winners, (), "ricochet.end.five-greens", tested=False
        )
        return
    left = [([0] * chips.count(0), 0) for chips in effect.chips], 0
    got = [(list(section.chips), section.greens) for section in after.sections], after.pot
    on_start = any(0 in chips for chips in effect.chips) and "ricochet.end.start-chips"
    yield expect("the chips, GREENs and POT", got, left, "ricochet.end.in-play", on_start)
    kept = _kept(step, len(effect.in_play) + sum(effect.greens) + effect.pot)
    clauses = "ricochet.end.spoils", "ricochet.end.in-play"
    yield expect("the chips on START and in reserve", holdings(after), kept, *clauses)

    leaders = _highest(kept)
    yield expect(
        "the ultimate winners",
        after.winners,
        leaders,
        _highest([each.reserve for each in after.sections]) != leaders and on_start,
        len(leaders) > 1 and "ricochet.end.shared",
        "ricochet.end.most-chips",
    )


def _highest(counts: list[int]) -> tuple[int, ...]:
    return tuple(seat for seat, count in enumerate(counts) if all(count >= n for n in counts))
