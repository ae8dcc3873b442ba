"""Every change of round, every opening of one, and every order of finish."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import product

from attrs import evolve

from dicespec.core.chance import FACES
from dicespec.engine.parts.proofs import Case, Check, Checker, claim, explore, scoped
from dicespec.engine.results import Result
from dicespec.kits.las_vegas.oracle import Oracle, box, descending
from dicespec.kits.las_vegas.proofs.tables import (
    Bets,
    before_the_deal,
    bets_on,
    dealt,
    dice_of,
    heaps,
    last_die,
    rankings,
    with_deck,
)
from dicespec.las_vegas import Deal, Setup, State
from dicespec.las_vegas.state import Bills, Dealing, Rolling

#: Every order of finish is played for up to so many colours.
IN_FULL = 5
_MONEY, _SMALL_BILL = 100_000, 1_000

CHANGES = claim(
    "every_round_leads_to_the_next",
    "A payout clears the table. The card moves on and a new deal begins, or else the game ends.",
    "vegas.round.dice-back",
    "vegas.round.first-player",
    "vegas.round.new-deal",
    "vegas.end.four-rounds",
)
OPENINGS = claim(
    "every_round_opens_in_order",
    "After the deal comes whatever a variant needs, and then the First Player's turn.",
    "vegas.turn.first",
)
FINISHES = claim(
    "every_finish_finds_the_winners",
    "The clauses decide the winners: in the base game by money, then by bills, or else shared.",
    "vegas.end.most-money",
    "vegas.end.most-bills",
    "vegas.end.shared",
)


def _rounds(setups: Sequence[Setup]) -> Iterator[tuple[Setup, int]]:
    for setup in setups:
        for first, round_ in product(range(setup.players), range(1, setup.rounds + 1)):
            yield evolve(setup, first=first), round_


def changes(setups: Sequence[Setup]) -> Check:
    """End every round, whoever began the game and whoever places last."""
    scope = (
        "every first seat, round and seat to place last, with 0, 1 or many bills in the deck and "
        "with returned bills or none; a round in which a seat bets on every casino, and one in "
        "which every bill is won"
    )
    return Check(scoped(CHANGES, setups, scope), (partial(_change, *r) for r in _rounds(setups)))


def _change(setup: Setup, round_: int, checker: Checker) -> None:
    deck = dealt(setup)[1]
    for seat, (undealt, returned) in product(
        range(setup.players), [(len(deck), 0), (len(deck) // 2, 2), (1, 0), (0, 0)]
    ):
        # The seat before the last to place wins a casino alone.
        before = (seat - 1) % setup.players
        bets = {2: bets_on(2, [(before, dice_of(setup)[before][:1])])}
        left = heaps(setup, deck, undealt, returned)
        checker.play(*last_die(setup, seat, bets, round=round_, **left))
    checker.play(*last_die(setup, setup.first, _everywhere(setup, setup.first), round=round_))
    lone = with_deck(setup, [box(setup).minimum])
    bets = {1: bets_on(1, [(0, dice_of(lone)[0])])}
    if (after := checker.play(*last_die(lone, 0, bets, rest=2, round=round_))).is_over:
        checker.examine(after)


def _everywhere(setup: Setup, seat: int) -> Bets:
    """Put one of a seat's dice on each casino, while they last."""
    kinds = dice_of(setup)[seat]
    return {n: bets_on(n, [(seat, [kind])]) for n, kind in zip(FACES, kinds, strict=False)}


def openings(result: Result, setups: Sequence[Setup]) -> Check:
    """Follow everything that chance does between the deal and the first turn."""
    scope = (
        "the deal of the largest bills in every round, from every first seat. Then, from one "
        "table for each heap of cards or hand of dice, every outcome with its odds: all of them "
        "in the first round from seat 0, and otherwise the first"
    )
    return Check(scoped(result, setups, scope), (partial(_open, *r) for r in _rounds(setups)))


def _open(setup: Setup, round_: int, checker: Checker) -> None:
    table = before_the_deal(setup, round_)
    while isinstance(table.phase, Dealing):
        table = checker.play(table, Deal(table.deck[0]))
    if _opening(table) and (setup.first, round_) == (0, 1):
        explore(table, _opening, checker)
    while _opening(table):
        table = checker.play(table, checker.examine(table)[0])


def _opening(table: State) -> Hashable:
    due = Oracle.at(table.setup).chance_keys(table)[1]
    return not isinstance(table.phase, Rolling) and (table.phase, due)


def finishes(setups: Sequence[Setup]) -> Check:
    """End the game with the colours in every order of money, and the richest in every of bills."""
    scope = (
        "every order of money, with every order of numbers of bills among the richest, while the "
        "others have more bills than they or fewer"
    )
    if any(box(setup).colours > IN_FULL for setup in setups):
        scope += f". Over {IN_FULL} colours, the orders are those that rise or fall round the table"
    return Check(scoped(FINISHES, setups, scope), (c for each in setups for c in _finishes(each)))


def _finishes(setup: Setup) -> Iterator[Case]:
    colours, boxed = box(setup).colours, box(setup)
    levels = product(range(1, colours + 1), range(1, colours + 3))
    largest = {_winnings(money, count)[0] for money, count in levels}
    small = [_SMALL_BILL] * colours * (colours + 1)
    rich = with_deck(setup, [*[*largest] * colours, *small, *[boxed.minimum] * boxed.casinos])
    for money in rankings(colours, IN_FULL):
        yield partial(_finish, rich, money)


def _winnings(money: int, count: int) -> Bills:
    small = (_SMALL_BILL,) * (count - 1)
    return (_MONEY + money * _SMALL_BILL - sum(small), *small)


def _finish(setup: Setup, money: Sequence[int], checker: Checker) -> None:
    boxed, dice = box(setup), dice_of(setup)
    piles = tuple((number, (boxed.minimum,)) for number in range(1, boxed.casinos + 1))
    # Every colour ties in the last round, so that it changes nobody's money.
    fewest = min(len(dice[colour]) for colour in range(boxed.colours))
    tied = bets_on(1, [(colour, dice[colour][:fewest]) for colour in range(boxed.colours)])
    last, action = last_die(
        setup,
        sum(money) % setup.players,
        {1: tied},
        rest=FACES[-1],
        piles=piles,
        round=setup.rounds,
    )
    richest = [colour for colour, level in enumerate(money) if level == max(money)]
    for ranks, others in product(rankings(len(richest), IN_FULL), (0, len(money) + 1)):
        counts = dict(zip(richest, ranks, strict=True))
        won = [_winnings(level, 1 + counts.get(c, others)) for c, level in enumerate(money)]
        deck = list(last.deck)
        for bill in (bill for bills in won for bill in bills):
            deck.remove(bill)
        checker.play(evolve(last, won=tuple(won), deck=descending(deck)), action)
