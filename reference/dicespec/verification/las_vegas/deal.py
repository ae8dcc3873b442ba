"""The deal, the opening of a round, and the second deal that rainbow bills call for."""

from dicespec.core.game import Phase
from dicespec.las_vegas import Deal, State
from dicespec.las_vegas.boulevard import RAINBOW, DrawRival
from dicespec.las_vegas.boulevard.action_cards import ActionCards, DealingActionCards
from dicespec.las_vegas.boulevard.bonus_cards import Bonuses, DealingBonusCards
from dicespec.las_vegas.boulevard.rainbow_bills import Replacing
from dicespec.las_vegas.boulevard.solitaire import DrawingRival, RivalRolling
from dicespec.las_vegas.phantom import RollingSpares
from dicespec.las_vegas.state import Choosing, Dealing, Rolling
from dicespec.verification.claims import Checks, Invariant, expect, require
from dicespec.verification.las_vegas.box import (
    ROUNDS,
    SLOT_MACHINE,
    box,
    first_player,
    first_short,
    worth,
)
from dicespec.verification.las_vegas.effects import (
    Transition,
    all_bets,
    effect_of,
    rainbows,
    record_of,
)

_OPENINGS: dict[type[Phase], tuple[str, ...]] = {
    Dealing: ("vegas.deal.minimum",),
    DealingBonusCards: ("boulevard.bonus-cards.order", "boulevard.bonus-cards.deal"),
    DealingActionCards: ("boulevard.action-cards.order", "boulevard.action-cards.deal"),
    RollingSpares: ("vegas.phantom.spare",),
    DrawingRival: ("boulevard.solitaire.opening",),
    RivalRolling: ("boulevard.solitaire.opening",),
}


@Invariant
def casinos_hold_the_minimum_and_no_more(step: Transition) -> Checks:
    """The deal goes on until each casino has the minimum or no bill is left, and no further."""
    after, effect = step.after, effect_of(step)
    if after.is_over or isinstance(after.phase, Replacing):
        return
    dealt, minimum = isinstance(step.before.phase, Dealing), box(after.setup).minimum
    variants = (
        any(RAINBOW in casino.bills for casino in after.casinos)
        and "boulevard.rainbow-bills.minimum",
        "scaled-minimum" in after.setup.variants and "boulevard.scaled-minimum.amount",
    )
    for number, casino in enumerate(after.casinos, 1):
        # Even if the largest bill came last, the pile was short until then.
        if len(casino.bills) > 1:
            rest = worth(casino.bills) - max(worth((bill,)) for bill in casino.bills)
            reason = f"casino {number} was dealt a bill too many"
            yield require(rest < minimum, reason, *variants, "vegas.deal.enough", tested=dealt)
    if dealt or effect.pays or not isinstance(after.phase, Choosing):
        short = first_short(after.setup, after.casinos)
        left = bool(after.deck or after.returned)
        yield expect(
            "whether the deal goes on",
            isinstance(after.phase, Dealing),
            short is not None and left,
            short is not None and not left and "vegas.deal.short",
            effect.pays and "vegas.round.new-deal",
            *variants,
            short == SLOT_MACHINE - 1 and "boulevard.slot-machine.casino",
            "vegas.deal.enough" if short is None else "vegas.deal.minimum",
            tested=dealt or effect.pays,
        )


@Invariant
def bills_are_dealt_in_order(step: Transition) -> Checks:
    """A bill goes from the deck to the first casino that needs it; returned bills come last."""
    before, after, effect = step.before, step.after, effect_of(step)
    if effect.pays:
        return
    table, dealt = effect.table, isinstance(step.action, Deal)
    got, wanted = ([casino.bills for casino in each.casinos] for each in (after, table))
    clauses: tuple[object, ...]
    if isinstance(before.phase, Replacing):
        several = len(rainbows(before)) > 1
        clauses = several and "boulevard.rainbow-bills.order", "boulevard.rainbow-bills.replace"
    else:
        # Where the bill went tells which of the pile's clauses was misread.
        early = got[: effect.casino] != wanted[: effect.casino]
        pile = table.casinos[max(0, effect.casino - early)].bills
        clauses = (
            RAINBOW in pile and "boulevard.rainbow-bills.minimum",
            "scaled-minimum" in before.setup.variants and "boulevard.scaled-minimum.amount",
            early and "vegas.deal.enough",
            not early and before.casinos[effect.casino].bills and "vegas.deal.minimum",
            "vegas.deal.order",
        )
    yield expect("the casinos' bills", got, wanted, *clauses, tested=dealt)
    yield expect(
        "the returned bills",
        after.returned,
        table.returned,
        "vegas.deal.reshuffle" if effect.reshuffled else "vegas.deal.returned",
        tested=dealt and before.returned,
    )
    yield expect("the deck", after.deck, table.deck, "vegas.deal.random", tested=dealt)


def _opening_due(state: State) -> type[Phase]:
    bonuses, actions = record_of(state, Bonuses), record_of(state, ActionCards)
    due: dict[type[Phase], object] = {
        Dealing: state.deck and first_short(state.setup, state.casinos) is not None,
        DealingBonusCards: bonuses and None in bonuses.cards,
        DealingActionCards: actions and None in actions.cards,
        RollingSpares: box(state.setup).spares and not all_bets(state),
        DrawingRival: "solitaire" in state.setup.variants and not all_bets(state),
    }
    return next((phase for phase, wanted in due.items() if wanted), Rolling)


def opens(step: Transition) -> bool:
    """Whether the action leaves a round that has not had its first turn."""
    next_round = effect_of(step).pays and step.before.round < ROUNDS
    return next_round or type(step.before.phase) in _OPENINGS


@Invariant
def rounds_open_in_order(step: Transition) -> Checks:
    """Bills, bonus cards, action cards, spare dice and the rival come before the first turn."""
    after = step.after
    if not opens(step):
        return
    if isinstance(step.action, DrawRival):
        wanted = RivalRolling(step.action.rival)
        yield expect("the next step", after.phase, wanted, "boulevard.solitaire.opening")
        return
    got, due = type(after.phase), _opening_due(after)
    clauses = (*_OPENINGS.get(due, ()), *_OPENINGS.get(got, ()))
    yield expect("the next step", got, due, *(clauses or ["vegas.turn.first"]))
    yield expect(
        "the seat on turn",
        after.turn,
        first_player(after),
        effect_of(step).pays and "vegas.round.first-player",
        "vegas.turn.first",
        tested=due is Rolling,
    )


@Invariant
def rainbows_are_replaced_before_the_payout(step: Transition) -> Checks:
    """Once the dice are placed, bills are dealt while a rainbow bill is left to replace."""
    effect, again = effect_of(step), step.action == Deal(RAINBOW)
    left = effect.all_placed and rainbows(effect.table)
    yield expect(
        "whether a rainbow bill is replaced next",
        isinstance(step.after.phase, Replacing),
        effect.all_placed and not effect.pays,
        left and effect.pays and "boulevard.rainbow-bills.unreplaced",
        left and again and "boulevard.rainbow-bills.again",
        "boulevard.rainbow-bills.replace",
        tested=left,
    )
    if isinstance(step.after.phase, Replacing):
        seat = first_player(step.after)
        yield expect("the seat on turn", step.after.turn, seat, "boulevard.rainbow-bills.replace")
