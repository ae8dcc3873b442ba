"""The clauses that decide who wins which bill."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from dicespec.conformance.clues.clue import Clue
from dicespec.conformance.mismatch import Scoring
from dicespec.conformance.script import Step
from dicespec.core.chance import FACES
from dicespec.core.game import Event
from dicespec.las_vegas import WHITE, Casino, State, events, score_casino
from dicespec.las_vegas.boulevard import LARGE, RAINBOW
from dicespec.las_vegas.dice import Colour, bets_of
from dicespec.las_vegas.payout import count_dice

WINNINGS = "won money rival_won rival_money"
_BIG_BILL = 100_000


def of_scoring(scoring: Scoring) -> Iterator[Clue]:
    """Yield the clauses at work in a ``payout`` request."""
    absent = 0 in scoring.dice
    return _settled(score_casino(*scoring).events, absent=absent, white=bool(scoring.white))


def of_round(step: Step, disputed: Collection[int] = ()) -> Iterator[Clue]:
    """Yield the clauses at work in a round's payout, at the casinos that held a disputed bill."""
    state = step.before
    if not isinstance(state, State) or events.PayoutBegan not in map(type, step.events):
        return
    casinos = dict(enumerate(_as_paid(state, step.events), 1))
    suspect = [n for n, c in casinos.items() if any(b in (*disputed, RAINBOW) for b in c.bills)]
    for number in suspect if disputed and suspect else casinos:
        bills, bets = casinos[number].bills, casinos[number].bets
        colours = {bet.colour for bet in bets}
        told = [event for event in step.events if getattr(event, "casino", None) == number]
        yield from _settled(
            told, absent=len(colours - {WHITE}) < len(state.won), white=WHITE in colours
        )
        if large := any(bet.die.kind == LARGE for bet in bets):
            yield Clue("boulevard.large-dice.weight", WINNINGS, when="payout")
        if number not in FACES and bets:
            counts = count_dice(bets)[0].values()
            level = len(set(counts)) < len(counts)
            yield Clue("boulevard.slot-machine.ranking", WINNINGS, 1.2, when=f"level {level}")
            if large:
                yield Clue("boulevard.slot-machine.large-pips", WINNINGS, when=f"level {level}")
        if _BIG_BILL in bills:
            yield Clue("boulevard.big-bills.deck", WINNINGS, 0.8, when="payout")
    for variant in state.setup.variants:
        if variant in _VARIANTS:
            yield _VARIANTS[variant]


_VARIANTS = {
    "extra-dice": Clue("boulevard.extra-dice.players", WINNINGS, 0.7, when="payout"),
    "scaled-minimum": Clue("boulevard.scaled-minimum.amount", WINNINGS, 0.5, when="payout"),
    "bonus-cards": Clue("boulevard.bonus-cards.bonus", "money bonus", when="payout"),
    "solitaire": Clue("boulevard.solitaire.rivals", WINNINGS, when="payout"),
}


def _as_paid(state: State, told: Sequence[Event]) -> list[Casino]:
    """Add the round's last dice to the casinos."""
    casinos = list(state.casinos)
    for event in told:
        if isinstance(event, events.Placed):
            old = casinos[event.casino - 1]
            casinos[event.casino - 1] = Casino(
                old.bills, old.bets + bets_of(event.seat, event.dice)
            )
    return casinos


def _settled(told: Sequence[Event], *, absent: bool, white: bool) -> Iterator[Clue]:
    tied: list[Colour] = [c for e in told if isinstance(e, events.Cancelled) for c in e.colours]
    paid = sum(isinstance(event, events.BillWon) for event in told)
    for event in told:
        if isinstance(event, events.BillsReturned):
            yield Clue(event.clause, WINNINGS, 0.8)
            if absent:
                yield Clue("vegas.payout.no-dice", WINNINGS)
        elif isinstance(event, events.WhiteWon | events.Cancelled):
            yield Clue(event.clause, WINNINGS)
    if paid:
        yield Clue("vegas.payout.most-dice", WINNINGS)
    if paid > 1:
        yield Clue("vegas.payout.runners-up", WINNINGS)
    if tied and not paid:
        yield Clue("vegas.payout.all-tied", WINNINGS, 0.9)
    if white:
        yield Clue("vegas.phantom.rank", WINNINGS)
    if WHITE in tied:
        yield Clue("vegas.phantom.rank", WINNINGS, when="tied")


def disputed_bills(expected: Mapping[str, object], got: Mapping[str, object]) -> set[int]:
    """Find the bills that some seat has won on one table and not on the other."""
    ours, theirs = _won(expected.get("won")), _won(got.get("won"))
    return {bill for _, bill in (ours - theirs) + (theirs - ours)}


def _won(heaps: object) -> Counter[tuple[int, int]]:
    seats = enumerate(heaps if isinstance(heaps, list) else ())
    heap_of = {seat: heap for seat, heap in seats if isinstance(heap, list)}
    return Counter((s, bill) for s, heap in heap_of.items() for bill in heap if type(bill) is int)
