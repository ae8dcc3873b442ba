"""Which clauses the events of a Las Vegas action must cite."""

from collections.abc import Iterator

from dicespec.core.game import Action, Phase
from dicespec.las_vegas import WHITE, Place
from dicespec.las_vegas.boulevard import KICKER, RAINBOW, Kick, Reroll, Slot, TakeBack
from dicespec.las_vegas.state import Dealing, Rolling
from dicespec.verification.claims import Checks, Invariant, told
from dicespec.verification.las_vegas import oracle
from dicespec.verification.las_vegas.box import SLOT_MACHINE, first_short
from dicespec.verification.las_vegas.cards import named_bills_won
from dicespec.verification.las_vegas.deal import opens
from dicespec.verification.las_vegas.effects import Transition, effect_of
from dicespec.verification.las_vegas.legality import AWAITED
from dicespec.verification.las_vegas.payout import Scoring, scorings, standings
from dicespec.verification.las_vegas.turn import skipped

#: Any other action is told by the clause that awaits it.
_TOLD_BY: dict[type[Action | Phase], str] = {
    Dealing: "vegas.deal.random",
    Place: "vegas.turn.place",
    Slot: "boulevard.slot-machine.place",
    Kick: "boulevard.kickers.kick",
    Reroll: "boulevard.action-cards.reroll",
    TakeBack: "boulevard.action-cards.take-back",
}


@Invariant
def events_tell_what_the_table_did(step: Transition) -> Checks:
    """Each thing that happens is told once, by an event that cites its clause."""
    yield from told(step.events, list(_happenings(step)))


def _happenings(step: Transition) -> Iterator[object]:
    after, effect, phase = step.after, effect_of(step), type(step.before.phase)
    yield _TOLD_BY.get(type(step.action)) or _TOLD_BY.get(phase) or AWAITED[phase][0]
    yield effect.reshuffled and "vegas.deal.reshuffle"
    yield any(bet.die.kind == KICKER for bet in effect.placed) and "boulevard.kickers.spent"
    yield from ["vegas.turn.skip"] * len(skipped(step) or ())
    if effect.pays:
        yield from _payout(step)
    if opens(step):
        short = not after.deck and first_short(after.setup, after.casinos) is not None
        yield short and (effect.pays or phase is Dealing) and "vegas.deal.short"
        yield isinstance(after.phase, Rolling) and "vegas.turn.first"


def _payout(step: Transition) -> Iterator[object]:
    table = effect_of(step).table
    lost = sum(casino.bills.count(RAINBOW) for casino in table.casinos)
    yield from ["boulevard.rainbow-bills.unreplaced"] * lost
    yield "vegas.payout.when"
    for casino in scorings(step):
        yield from _casino(casino)
    yield from (casinos and "boulevard.bonus-cards.bonus" for casinos in named_bills_won(step))
    yield step.after.deck and not table.deck and "vegas.deal.reshuffle"
    if not step.after.is_over:
        yield "vegas.round.first-player"
        return
    richest, leaders = standings(step)
    alone = "vegas.end.most-bills" if len(richest) > 1 else "vegas.end.most-money"
    yield "vegas.end.shared" if len(leaders) > 1 else alone


def _casino(casino: Scoring) -> Iterator[object]:
    places = oracle.places(casino.stakes)
    if casino.number == SLOT_MACHINE:
        yield from ["boulevard.slot-machine.ranking"] * len(casino.stakes)
    ties = {stake for colour, stake in casino.stakes.items() if colour not in places}
    yield from ["vegas.payout.ties"] * len(ties)
    for colour in casino.awards:
        rank = "vegas.payout.runners-up" if places[colour] else "vegas.payout.most-dice"
        yield "vegas.phantom.returned" if colour == WHITE else rank
    yield len(casino.bills) > len(casino.awards) and "vegas.payout.returned"
