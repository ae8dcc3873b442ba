"""Which clauses the events of a Ricochet action must cite."""

from collections.abc import Iterator

from dicespec.ricochet import Pass, Roll, Split, TakePot
from dicespec.ricochet.state import RollingOff
from dicespec.verification.claims import Checks, Invariant, told
from dicespec.verification.ricochet.effects import Transition, effect_of
from dicespec.verification.ricochet.match import stakes
from dicespec.verification.ricochet.turn import roll_off_leaders


@Invariant
def events_tell_what_the_board_did(step: Transition) -> Checks:
    """Each thing that happens is told once, by an event that cites its clause."""
    yield from told(step.events, [*_turn(step), *_ending(step)])


def _turn(step: Transition) -> Iterator[object]:
    before, action = step.before, step.action
    if isinstance(before.phase, RollingOff) and isinstance(action, Roll):
        leaders = len(roll_off_leaders(before.phase, action))
        yield "ricochet.setup.roll-off"
        yield leaders == 1 and "ricochet.setup.first-roll"
        yield leaders > 1 and "ricochet.setup.roll-off-tie"
        return
    yield isinstance(action, Roll) and "ricochet.turn.roll"
    yield isinstance(action, Pass) and "ricochet.turn.pass"
    yield isinstance(action, TakePot) and "ricochet.pot.take"
    for hop in effect_of(step).hops:
        purple = before.setup.lane[hop.origin] == "P"
        total = "ricochet.purple.total" if purple else "ricochet.move.total"
        yield "ricochet.move.split" if isinstance(action, Split) else total
        yield hop.ricochets and "ricochet.move.ricochet"
        yield {"R": "ricochet.red.pot", "O": "ricochet.orange.frozen"}.get(hop.colour)
        yield from ["ricochet.blue.capture"] * len(set(hop.captures))


def _ending(step: Transition) -> Iterator[object]:
    effect = effect_of(step)
    if effect.won:
        yield "ricochet.match.won"
        yield isinstance(step.action, Split) and len(effect.hops) == 1 and "ricochet.match.at-once"
    if effect.final:
        yield from ("ricochet.end.five-greens", "ricochet.end.spoils")
        yield "ricochet.end.shared" if len(step.after.winners) > 1 else "ricochet.end.most-chips"
    elif not effect.goes_on:
        yield "ricochet.match.spoils" if effect.won else "ricochet.match.void"
        to_winner = step.before.setup.match_pot == "to-winner"
        yield effect.won and to_winner and effect.pot and "ricochet.match.pot"
        yield from (stake and "ricochet.match.refill" for stake in stakes(step))
        yield "ricochet.match.starter"
