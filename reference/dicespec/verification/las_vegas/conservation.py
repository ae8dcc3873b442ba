"""Nothing enters or leaves the game, and what is left to do in a round only shrinks."""

from collections import Counter
from itertools import chain

from dicespec.las_vegas import WHITE, WHITE_DIE, State
from dicespec.las_vegas.boulevard import KICKER, RAINBOW
from dicespec.las_vegas.boulevard.action_cards import ActionCards
from dicespec.las_vegas.boulevard.bonus_cards import Bonuses
from dicespec.las_vegas.boulevard.kickers import Kicking
from dicespec.las_vegas.boulevard.rainbow_bills import Replacing
from dicespec.las_vegas.boulevard.solitaire import RivalRolling
from dicespec.las_vegas.state import Choosing, Rolling
from dicespec.verification.claims import Checks, Invariant, expect, require
from dicespec.verification.las_vegas.box import RIVALS, ROUNDS, box
from dicespec.verification.las_vegas.effects import Transition, all_bets, effect_of, record_of


def _bills(state: State) -> list[int]:
    piles = [casino.bills for casino in state.casinos]
    return list(chain(state.deck, state.returned, *state.won, *piles))


@Invariant
def bills_are_conserved(step: Transition) -> Checks:
    """Every bill is in exactly one place, but for the rainbow bills that have had their turn."""
    setup, effect, bills = step.before.setup, effect_of(step), _bills(step.after)
    found, boxed = Counter(bills), Counter(box(setup).bills)
    del found[RAINBOW], boxed[RAINBOW]
    if found.items() != boxed.items():
        yield expect(
            "the bills too many", list((found - boxed).elements()), [], "vegas.setup.bills"
        )
    missing = [bill for bill, count in boxed.items() if found[bill] < count]
    yield expect("the bills missing", missing, [], "vegas.setup.bills")

    replaced = isinstance(step.before.phase, Replacing)
    lost = sum(casino.bills.count(RAINBOW) for casino in effect.table.casinos) * effect.pays
    yield expect(
        "the rainbow bills in the game",
        bills.count(RAINBOW),
        _bills(step.before).count(RAINBOW) - replaced - lost,
        lost and "boulevard.rainbow-bills.unreplaced",
        "boulevard.rainbow-bills.leave",
        tested=replaced or lost,
    )


@Invariant
def dice_are_conserved(step: Transition) -> Checks:
    """Every die is in a hand or on a casino, but for the kickers that have been spent."""
    after, boxed, effect = step.after, box(step.before.setup), effect_of(step)
    bets = all_bets(after)
    own = [kind for kind in boxed.hand if kind.mark in {"", "b"}]
    for seat, hand in enumerate(after.hands):
        kinds = [kind for kind in hand if kind.mark in {"", "b"}]
        kinds += [die.kind for colour, die in bets if colour == seat]
        yield expect(f"the dice of seat {seat}", sorted(kinds), own, "vegas.setup.dice")

    if KICKER in boxed.hand and not effect.pays:
        spent = [bet.die.kind for bet in effect.placed].count(KICKER)
        before, now = (sum(hand.count(KICKER) for hand in s.hands) for s in (step.before, after))
        yield expect(
            "the kickers left", now, before - spent, "boulevard.kickers.spent", tested=spent
        )
    colours = [bet.colour for bet in bets]
    if WHITE_DIE in boxed.hand:
        white = colours.count(WHITE) + sum(hand.count(WHITE_DIE) for hand in after.hands)
        begun = bets or isinstance(after.phase, Rolling | Choosing)
        shared = boxed.hand.count(WHITE_DIE) * after.setup.players
        yield expect(
            "the white dice in play",
            white,
            shared + (boxed.spares if begun else 0),
            after.setup.players == 3 and "vegas.phantom.spare",
            "vegas.phantom.share",
        )
    if "solitaire" in after.setup.variants:
        most = max(map(colours.count, RIVALS))
        yield require(most <= 8, f"a rival has placed {most} dice", "boulevard.solitaire.rivals")


def _to_do(state: State) -> tuple[int, ...]:
    """Measure what is left, weightiest first. Each part is bounded by the components."""
    phase = state.phase
    bonuses, actions = record_of(state, Bonuses), record_of(state, ActionCards)
    cards = (*(bonuses.cards if bonuses else ()), *(actions.cards if actions else ()))
    kicks = phase.kickers if isinstance(phase, Kicking) else 0
    return (
        ROUNDS - state.round + (not state.is_over),
        len(cards) - cards.count("used"),
        2 * sum(hand.count(KICKER) for hand in state.hands) + kicks,
        -len(all_bets(state)),
        len(state.deck) + len(state.returned),
        cards.count(None),
        not isinstance(phase, Choosing | RivalRolling),
    )


@Invariant
def every_round_ends(step: Transition) -> Checks:
    """Every action uses up a card, a kicker, a die, a bill or a roll, so no round is endless."""
    yield require(
        _to_do(step.after) < _to_do(step.before),
        "the action brought the end of the round no nearer",
        "vegas.payout.when",
    )
