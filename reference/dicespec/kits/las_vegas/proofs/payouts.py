"""End a round with every count of dice on a casino, and with every pile.

A payout reads only the order of the counts. The cases check that, and then use it.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod
from random import Random

from attrs import evolve

from dicespec import las_vegas
from dicespec.core.chance import FACES
from dicespec.engine.assertions import expect
from dicespec.engine.proofs import Case, Checker, Work, proves
from dicespec.kits.las_vegas import oracle
from dicespec.kits.las_vegas.proofs import piles, tables
from dicespec.kits.las_vegas.proofs.tables import Piles, dice_of, is_short, rankings, rising
from dicespec.kits.las_vegas.variants import box, descending
from dicespec.las_vegas import WHITE, Setup
from dicespec.las_vegas.dice import Hand
from dicespec.las_vegas.state import Bills

MOST_PAYOUTS = 300_000
#: What five colours of eight dice have.
MOST_BETS = 9**5
FEW = 400
_CLAUSES = (*oracle.RANKS, "vegas.payout.no-dice", "vegas.payout.returned", "vegas.payout.all-tied")

Stakes = tuple[Hand, ...]
"""The dice that each colour has on one casino. Its others are all on a second."""


@proves(*_CLAUSES)
def every_count_is_paid_by_rank(setups: Sequence[Setup]) -> Iterator[Case]:
    """On a numbered casino, ties cancel, others take a bill each by rank, and the rest go back.

    Against unlike bills: every count for every colour, to check that only order matters, and every
    order. Past the ways that five colours of eight dice have, the counts are every two colours'
    and, unless those are as many, every set of counts, shared among the players at random. Over
    five colours, the orders are those that rise or fall round the table. A list of up to 400 is
    played at every casino, a longer one at random ones.
    """
    for usual in setups:
        (setup, pile), rng = unlike_bills(usual), Random(0)
        for listed in (_staked(setup, rankings(len(dice_of(setup)))), ways_to_bet(setup)):
            for stakes in listed:
                for casino in FACES if len(listed) <= FEW else [rng.choice(FACES)]:
                    second = (casino + rng.randrange(5)) % 6 + 1
                    given = (casino, pile), (second, pile)
                    yield partial(_pay, setup, stakes, given, rng.getrandbits(16))


def _counts_and_piles(setups: Sequence[Setup]) -> Iterator[Case]:
    yield from every_count_is_paid_by_rank.cases(setups)
    for setup in setups:
        rng, colours = Random(0), len(dice_of(setup))
        for pile in sorted(set(_at_the_payout(setup)), key=lambda pile: (len(pile), pile)):
            for stakes in _staked(setup, (rng.sample(each, colours) for each in rising(colours))):
                casino = rng.choice(FACES)
                # A pile is short only if the bills ran out there.
                later = range(casino + 1, box(setup).casinos + 1) if is_short(setup, pile) else ()
                given = (casino, pile), *((number, ()) for number in later)
                yield partial(_pay, setup, stakes, given, rng.getrandbits(16))


every_payout_is_by_rank = evolve(
    every_count_is_paid_by_rank,
    name="every_payout_is_by_rank",
    scope=f"{every_count_is_paid_by_rank.scope}. Every pile, short ones too, meets all ways to tie",
    cases=_counts_and_piles,
)


def too_many(setups: Sequence[Setup], work: Work) -> str:
    """Say so if the piles make more payouts than can be played. A tall one counts as several."""
    size, what = 0, "These piles make too many payouts"
    for setup in setups:
        if reason := piles.too_many([setup], work):
            return reason
        seen = set[Bills]()
        for pile in (pile for pile in _at_the_payout(setup) if pile not in seen):
            seen.add(pile)
            size += 2 ** len(dice_of(setup)) * (1 + len(pile) // 10)
            if reason := work.over(size, MOST_PAYOUTS, what):
                return reason
    return ""


def _options(setup: Setup) -> list[list[Hand]]:
    return [tables.parts_of(kinds) for kinds in dice_of(setup).values()]


def _staked(setup: Setup, ranks: Iterable[Sequence[int]]) -> list[Stakes]:
    """Give each colour as many dice as its rank, from 1 or from 0, if it has so many."""
    dice = list(map(sorted, dice_of(setup).values()))
    counts = ([rank - low for rank in each] for each in ranks for low in (0, 1))
    return [
        tuple(tuple(kinds[:n]) for kinds, n in zip(dice, each, strict=True))
        for each in counts
        if all(n <= len(kinds) for kinds, n in zip(dice, each, strict=True))
    ]


def ways_to_bet(setup: Setup) -> list[Stakes]:
    """List every way to bet. Where those are too many, pairs of colours check the seats."""
    options = _options(setup)
    if prod(map(len, options)) <= MOST_BETS:
        every = list(product(*options))
        return every[: len(every) // 2 + 1]  # The second casino has the other half.
    pairs = [
        tuple({one: mine, other: theirs}.get(at, ()) for at in range(len(options)))
        for one, other in combinations(range(len(options)), 2)
        for mine, theirs in product(options[one], options[other])
    ]
    return [*pairs, *_at_random_seats(setup)]


def _at_random_seats(setup: Setup) -> Iterator[Stakes]:
    """Yield each set of counts once, whichever players have them, unless those too are too many."""
    own, others, rng = _options(setup)[0], _options(setup)[setup.players :], Random(0)
    if comb(len(own) + setup.players - 1, setup.players) * prod(map(len, others)) > MOST_BETS:
        return
    for chosen in combinations_with_replacement(range(len(own)), setup.players):
        left_over = sorted(len(own) - 1 - at for at in chosen)
        if list(chosen) <= left_over:  # The second casino has the others.
            for rest in product(*others):
                yield *(own[at] for at in rng.sample(chosen, len(chosen))), *rest


def unlike_bills(setup: Setup) -> tuple[Setup, Bills]:
    """Make a pile with a different bill for each colour, and a deck that has two of it."""
    minimum, colours = box(setup).minimum, len(dice_of(setup))
    unit = 1_000 if minimum > 500 * colours**2 else 1
    small = [unit * n for n in range(1, colours) if unit * n * (n + 1) // 2 < minimum]
    pile = descending([minimum, *small])
    return tables.with_deck(setup, [*pile, *pile, *[minimum] * box(setup).casinos]), pile


def _at_the_payout(setup: Setup) -> Iterator[Bills]:
    """Yield the piles, each bill that is spent replaced by any or by none."""
    spent = box(setup).spendable
    amounts = sorted(set(box(setup).bills) - set(spent))
    for pile in piles.every_pile(setup):
        kept = [bill for bill in pile if bill not in spent]
        for count in range(len(pile) - len(kept) + 1):
            for replacements in combinations_with_replacement(amounts, count):
                yield descending((*kept, *replacements))


def _pay(setup: Setup, stakes: Stakes, given: Piles, draw: int, checker: Checker) -> None:
    """Play the last die, and then put the same casino to ``score_casino``."""
    (casino, pile), *others = given
    rest = next((number for number, _ in others if number in FACES), casino % 6 + 1)
    staked = dict(zip(dice_of(setup), stakes, strict=True))
    bets = {casino: tables.bets_on(casino, staked.items())}
    left = tables.heaps(setup, tables.dealt(setup, given)[1], 0, 0) if is_short(setup, pile) else {}
    seat, round_ = draw % setup.players, draw // 8 % setup.rounds + 1
    checker.play(*tables.last_die(setup, seat, bets, rest=rest, piles=given, round=round_, **left))

    counts = {colour: sum([kind.weight for kind in kinds]) for colour, kinds in staked.items()}
    white, dice = counts.pop(WHITE, 0), list(counts.values())
    paid = las_vegas.score_casino(pile, dice, white)
    if (got := (paid.won, descending(paid.returned))) != (due := oracle.payout(pile, dice, white)):
        expect(f"the answer of score_casino({pile}, {dice}, {white})", got, due, *_CLAUSES)
