"""Turns: where the dice go, and who is next."""

from dicespec.las_vegas import WHITE, WHITE_DIE, Place, Roll
from dicespec.las_vegas.boulevard import KICKER, LARGE, Kick, Reroll, Slot, TakeBack
from dicespec.las_vegas.boulevard.kickers import Kicking
from dicespec.las_vegas.state import Choosing, Rolling
from dicespec.verification.claims import Checks, Invariant, expect
from dicespec.verification.las_vegas.effects import Transition, effect_of


def _moved_by(step: Transition) -> tuple[object, ...]:
    """Name the clauses by which an action moves dice, if it does."""
    before, effect = step.before, effect_of(step)
    kinds = [bet.die.kind for bet in effect.placed]
    solitaire = "solitaire" in before.setup.variants
    match step.action:
        case Roll() if kinds:
            return ("boulevard.solitaire.opening" if solitaire else "vegas.phantom.spare",)
        case Place():
            return (
                KICKER in kinds and "boulevard.kickers.spent",
                any(kind.mark.startswith("r") for kind in kinds) and "boulevard.solitaire.place",
                WHITE_DIE in kinds and "vegas.phantom.place",
                "vegas.turn.place",
            )
        case Slot():
            return (
                KICKER in kinds and "boulevard.kickers.slot-machine",
                WHITE_DIE in kinds and "boulevard.slot-machine.white",
                "boulevard.slot-machine.place",
            )
        case Kick(colour, kind):
            return (
                kind == LARGE and "boulevard.kickers.large",
                colour == WHITE and "boulevard.kickers.white",
                "boulevard.kickers.kick",
            )
        case TakeBack():
            others = effect.table.casinos[effect.casino].bets
            return others and "boulevard.action-cards.own-dice", "boulevard.action-cards.take-back"
    return ()


@Invariant
def dice_go_where_they_are_sent(step: Transition) -> Checks:
    """A number takes all its dice to one casino; only a kick or a card brings any back."""
    after, effect = step.after, effect_of(step)
    if effect.pays or (after.round, after.is_over) != (step.before.round, False):
        return
    moved = _moved_by(step)
    clauses = moved or ["vegas.setup.dice"]
    got, wanted = ([casino.bets for casino in each.casinos] for each in (after, effect.table))
    yield expect("the dice on the casinos", got, wanted, *clauses, tested=moved)
    rivals = "solitaire" in after.setup.variants and "boulevard.solitaire.roll"
    yield expect("the hands", after.hands, effect.table.hands, rivals, *clauses, tested=moved)


@Invariant
def kickers_kick_while_they_can(step: Transition) -> Checks:
    """Each kicker owes one kick, at the dice that were on its numbered casino before."""
    effect, phase = effect_of(step), step.after.phase
    got, owed = phase if isinstance(phase, Kicking) else None, effect.kicking
    kicker = isinstance(step.action, Kick) or any(bet.die.kind == KICKER for bet in effect.placed)
    yield expect(
        "the dice that may be kicked",
        got.targets if got else (),
        owed.targets if owed else (),
        isinstance(step.action, Slot) and "boulevard.kickers.slot-machine",
        (owed or isinstance(step.action, Kick)) and not got and "boulevard.kickers.must-kick",
        "boulevard.kickers.targets",
        tested=kicker,
    )
    if got and owed:
        yield expect("the kicks owed", got.kickers, owed.kickers, "boulevard.kickers.must-kick")
        yield expect("the casino to kick on", got.casino, owed.casino, "boulevard.kickers.kick")


def skipped(step: Transition) -> list[int] | None:
    """List the seats passed over, if the action hands the turn on."""
    effect, turn = effect_of(step), step.before.turn
    if not isinstance(step.action, Place | Slot | Kick) or effect.kicking or effect.all_placed:
        return None
    seats = list(range(len(effect.table.hands)))
    seats = seats[turn + 1 :] + seats[: turn + 1]
    return seats[: [bool(effect.table.hands[seat]) for seat in seats].index(True)]


@Invariant
def play_passes_clockwise(step: Transition) -> Checks:
    """A player rolls, then chooses; then the next seat that holds any die rolls."""
    before, action, after = step.before, step.action, step.after
    got = after.turn, type(after.phase)
    if isinstance(action, Roll) and isinstance(before.phase, Rolling):
        yield expect("the turn", got, (before.turn, Choosing), "vegas.turn.roll")
        yield expect("the roll to choose from", after.phase, Choosing(action), "vegas.turn.roll")
    elif isinstance(action, Reroll):
        yield expect("the turn", got, (before.turn, Rolling), "boulevard.action-cards.reroll")
    elif isinstance(action, TakeBack):
        yield expect("the turn", got, (before.turn, Rolling), "boulevard.action-cards.take-back")
    elif effect_of(step).kicking:
        yield expect("the seat on turn", after.turn, before.turn, "boulevard.kickers.next-seat")
    elif (passed := skipped(step)) is not None:
        seat = (before.turn + len(passed) + 1) % before.setup.players
        marks = {kind.mark[:1] for kind in effect_of(step).table.hands[seat]}
        yield expect(
            "the turn",
            got,
            (seat, Rolling),
            isinstance(action, Kick) and not before.hands[seat] and "boulevard.kickers.next-seat",
            marks == {"r"} and "boulevard.solitaire.play-on",
            marks == {"w"} and "vegas.phantom.white-hand",
            passed and "vegas.turn.skip",
            "vegas.turn.order",
            seat < before.turn and "vegas.setup.seats",
        )
