"""The payout, the next round, and the end of the game."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from dicespec.las_vegas import WHITE, Casino, score_casino
from dicespec.las_vegas.boulevard import RAINBOW
from dicespec.las_vegas.boulevard.bonus_cards import Bonuses
from dicespec.las_vegas.dice import Bet
from dicespec.las_vegas.events import BillWon
from dicespec.las_vegas.state import Bills, Over
from dicespec.verification.claims import Checks, Invariant, expect
from dicespec.verification.las_vegas import oracle
from dicespec.verification.las_vegas.box import ROUNDS, SLOT_MACHINE, box, descending, first_player
from dicespec.verification.las_vegas.effects import Transition, effect_of, record_of

Stakes = dict[int, tuple[int, ...]]


def _stakes(bets: tuple[Bet, ...], depth: int, large: int = 2, large_pips: int = 2) -> Stakes:
    """Measure each colour by its dice, its pips and its highest number, to this depth."""
    stakes = {}
    for colour in sorted({bet.colour for bet in bets}):
        dice = [(die.face, die.kind.mark == "b") for owner, die in bets if owner == colour]
        count = sum(large if is_large else 1 for _, is_large in dice)
        pips = sum(face * (large_pips if is_large else 1) for face, is_large in dice)
        stakes[colour] = (count, pips, max(dice)[0])[:depth]
    return stakes


class Scoring(NamedTuple):
    """One casino's payout. ``awards`` includes the bill that white wins."""

    number: int
    bills: Bills
    bets: tuple[Bet, ...]
    stakes: Stakes
    awards: dict[int, int]

    @property
    def returned(self) -> Bills:
        """The bills that nobody keeps."""
        return (*self.bills[len(self.awards) :], *filter(None, [self.awards.get(WHITE)]))

    def misreadings(self) -> Iterator[tuple[str, Stakes]]:
        """Yield the stakes as they would be without each variant's clause."""
        depth = 3 if self.number == SLOT_MACHINE else 1
        yield "boulevard.slot-machine.large-pips", _stakes(self.bets, depth, large_pips=1)
        yield "boulevard.large-dice.weight", _stakes(self.bets, depth, large=1, large_pips=1)
        yield "vegas.phantom.rank", {k: stake for k, stake in self.stakes.items() if k != WHITE}


@lru_cache(maxsize=1)
def scorings(step: Transition) -> list[Scoring]:
    """Score every casino by the oracle, if the action sets off the payout."""
    effect, scored = effect_of(step), []
    for number, casino in enumerate(effect.table.casinos if effect.pays else (), 1):
        bills = tuple(bill for bill in casino.bills if bill != RAINBOW)
        stakes = _stakes(casino.bets, 3 if number == SLOT_MACHINE else 1)
        scored.append(Scoring(number, bills, casino.bets, stakes, oracle.awards(bills, stakes)))
    return scored


def _compared(casino: Scoring, paid: dict[int, int], colours: int) -> Checks:
    """Compare one casino's awards with the oracle's, a colour at a time for the sake of blame."""
    places, slot = oracle.places(casino.stakes), casino.number == SLOT_MACHINE
    variants: list[object] = [
        clause
        for clause, stakes in casino.misreadings()
        if oracle.awards(casino.bills, stakes)
        != {k: v for k, v in casino.awards.items() if k in stakes}
    ]
    variants.append(slot and len(casino.stakes) > 1 and "boulevard.slot-machine.ranking")
    absent = [colour for colour in (*range(colours), WHITE) if colour not in casino.stakes]
    tied = [colour for colour in casino.stakes if colour not in places]
    for colour in (*absent, *tied, *sorted(places, key=places.__getitem__)):
        clauses: list[object]
        if colour in absent:
            clauses = ["vegas.payout.no-dice"]
        elif colour in tied:
            level = slot and "boulevard.slot-machine.level"
            clauses = [
                *variants,
                level,
                "vegas.payout.ties",
                not places and "vegas.payout.all-tied",
            ]
        else:
            rank = "vegas.payout.runners-up" if places[colour] else "vegas.payout.most-dice"
            clauses = [*variants, rank]
        yield expect(
            f"the bill for colour {colour} at casino {casino.number}",
            paid.get(colour),
            casino.awards.get(colour),
            *clauses,
            tested=casino.returned if colour in absent else casino.bills,
        )


@Invariant
def casinos_pay_when_the_last_die_is_placed(step: Transition) -> Checks:
    """Nothing is won while a die is left in any hand, and then the round ends at once."""
    before, after, effect = step.before, step.after, effect_of(step)
    paid, placed = after.is_over or after.round != before.round, effect.placed or effect.pays
    clause = "vegas.payout.when"
    left = {kind.mark[:1] for hand in effect.table.hands for kind in hand}
    yield expect(
        "whether the casinos have paid",
        paid,
        effect.pays,
        left == {"w"} and "vegas.phantom.white-hand",
        left == {"r"} and "boulevard.solitaire.play-on",
        clause,
        tested=placed,
    )
    if not effect.pays:
        yield expect("the winnings", after.won, before.won, clause, tested=placed)


@Invariant
def payouts_agree_with_the_oracle(step: Transition) -> Checks:
    """Each casino pays whom the oracle says, and returns the rest under the deck."""
    before, after, casinos = step.before, step.after, scorings(step)
    if not casinos:
        return
    for casino in casinos if step.events is not None else ():
        wins = [event for event in step.events or () if isinstance(event, BillWon)]
        paid = {win.colour: win.bill for win in wins if win.casino == casino.number}
        yield from _compared(casino, paid, len(before.won))

    white = any(WHITE in casino.awards for casino in casinos) and "vegas.phantom.returned"
    for colour, old in enumerate(before.won):
        new = [casino.awards[colour] for casino in casinos if colour in casino.awards]
        yield expect(
            f"the bills of colour {colour}",
            after.won[colour],
            descending([*old, *new]),
            white,
            colour >= before.setup.players and "boulevard.solitaire.rivals",
            "vegas.payout.most-dice",
            tested=new,
        )
    table, back = effect_of(step).table, [bill for casino in casinos for bill in casino.returned]
    heap = descending([*table.returned, *back])
    if table.deck:
        yield expect("the deck", after.deck, table.deck, "vegas.deal.returned", tested=heap)
    clauses = white, "vegas.payout.returned"
    out = descending(after.deck + after.returned)
    yield expect("the bills not won", out, descending(table.deck + heap), *clauses, tested=back)
    if not table.deck:
        yield expect("the deck", after.deck, heap, "vegas.deal.reshuffle", tested=heap)


@Invariant
def payouts_ignore_seat_order(step: Transition) -> Checks:
    """Scoring one casino gives the oracle's bills, however the seats are arranged."""
    colours = list(range(len(step.before.won)))
    for casino in scorings(step)[: SLOT_MACHINE - 1]:
        counts = {colour: stake[0] for colour, stake in casino.stakes.items()}
        for seats in (colours, colours[::-1], colours[1:] + colours[:1]):
            dice, white = [counts.get(colour, 0) for colour in seats], counts.get(WHITE, 0)
            got = score_casino(casino.bills[::-1], dice, white)
            won, returned = oracle.payout(casino.bills, dice, white)
            what = f"the result of score_casino({list(casino.bills)}, {dice}, {white})"
            clauses = _misread(casino, dict(zip(seats, got.won, strict=True)))
            yield expect(f"{what}.won", got.won, won, *clauses, tested=counts and casino.bills)
            clauses = [WHITE in casino.awards and "vegas.phantom.returned", "vegas.payout.returned"]
            yield expect(f"{what}.returned", got.returned, returned, *clauses, tested=returned)


def _misread(casino: Scoring, won: dict[int, int]) -> Sequence[object]:
    """Name the clauses that these winnings break, or else the one that they show to hold."""
    paid = {colour: bill for colour, bill in {**casino.awards, **won}.items() if bill}
    checks = _compared(casino, paid, len(won)) if paid != casino.awards else ()
    return next((check.clauses for check in checks if check.fault), ["vegas.payout.most-dice"])


@Invariant
def a_payout_clears_the_table(step: Transition) -> Checks:
    """The dice go back and the First Player card moves on; the fourth payout ends the game."""
    before, after, boxed = step.before, step.after, box(step.before.setup)
    if not effect_of(step).pays:
        return
    wanted = (ROUNDS, True) if before.round == ROUNDS else (before.round + 1, False)
    got = after.round, after.is_over
    yield expect("the round, and whether play is over,", got, wanted, "vegas.end.four-rounds")
    yield expect(
        "the hands", after.hands, (boxed.hand,) * len(before.hands), "vegas.round.dice-back"
    )
    dice = [bet for casino in after.casinos for bet in casino.bets]
    yield expect("the dice on the casinos", dice, [], "vegas.round.dice-back")
    yield expect("the casinos", after.casinos, (Casino(),) * boxed.casinos, "vegas.round.new-deal")
    if not after.is_over:
        yield expect(
            "the First Player", after.turn, first_player(after), "vegas.round.first-player"
        )


def standings(step: Transition) -> tuple[list[int], list[int]]:
    """Give the colours that nobody beats on money, and those that nobody beats at all."""
    after, bonuses = step.after, record_of(step.after, Bonuses)
    paid = bonuses.paid if bonuses else (0,) * len(after.won)
    by_bills = after.setup.tie_break == "most-bills"
    scores = [(sum(won) + paid[at], len(won) * by_bills) for at, won in enumerate(after.won)]
    richest = [at for at, score in enumerate(scores) if score[0] == max(scores)[0]]
    return richest, [at for at in richest if scores[at] == max(scores)]


@Invariant
def the_richest_player_wins(step: Transition) -> Checks:
    """Most money wins; then most bills, unless the switch says not; then the win is shared."""
    after, bonuses = step.after, record_of(step.after, Bonuses)
    if not isinstance(after.phase, Over):
        yield expect("the winners so far", after.winners, (), "vegas.end.four-rounds", tested=False)
        return
    richest, leaders = standings(step)
    clauses = (
        bonuses and any(bonuses.paid) and "boulevard.bonus-cards.bank",
        "solitaire" in after.setup.variants and "boulevard.solitaire.winner",
        len({len(after.won[colour]) for colour in richest}) > 1 and "vegas.end.most-bills",
        len(leaders) > 1 and "vegas.end.shared",
        "vegas.end.most-money",
    )
    yield expect("the colours that come first", list(after.phase.leaders), leaders, *clauses)
    seats = [colour for colour in leaders if colour in range(after.setup.players)]
    yield expect("the winners", list(after.winners), seats, *clauses)
