"""Score a casino for every count of dice, against every pile."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, product

from attrs import evolve

from dicespec import las_vegas
from dicespec.core.wording import counted
from dicespec.engine.parts.proofs import Fault, Work, claim
from dicespec.engine.results import Result
from dicespec.kits.las_vegas.oracle import payouts as oracle
from dicespec.kits.las_vegas.proofs.scripts import one_payout
from dicespec.las_vegas import Setup
from dicespec.las_vegas.boulevard import RAINBOW
from dicespec.las_vegas.state import Bills, largest_first

MOST_COLOURS = 5
MOST_PAYOUTS = 2_000_000

PAYOUTS = claim(
    "every_payout_is_by_rank",
    "With up to five colours on a numbered casino, level colours cancel, the others take one bill "
    "each by rank, and every other bill is returned.",
    "vegas.payout.ties",
    "vegas.payout.most-dice",
    "vegas.payout.runners-up",
    "vegas.payout.no-dice",
    "vegas.payout.returned",
    "vegas.payout.all-tied",
)

Stakes = tuple[tuple[int, ...], int]
"""What each seat counts on a casino, and what white does."""


def prove_payouts(setups: Sequence[Setup], dealt: set[Bills] | None, work: Work) -> Result:
    """Try each pile with the seats in one order, and each order with a pile of each length."""
    if dealt is None:
        return evolve(PAYOUTS, scope="every pile", reason="The piles could not be listed.")
    setup = setups[-1]
    colours = len(setup.ruleset.contenders)
    seats = min(colours, MOST_COLOURS)
    most = sum(kind.weight for kind in setup.ruleset.hand if kind.colour is None)
    # White is tried unless the variants that are named leave it out.
    whites = setup.ruleset.white_dice if "phantom" in setup.variants or not setup.variants else 0
    every_order = list(stakes(seats, most, whites))
    one_order = [each for each in every_order if list(each[0]) == sorted(each[0])]

    result = evolve(PAYOUTS, scope="every pile")
    most_piles = work.limit(MOST_PAYOUTS) // len(one_order)
    piles = at_the_payout(dealt, setup, most_piles)
    # A tall pile takes as long as several.
    if piles is None or sum(1 + len(pile) // 10 for pile in piles) > most_piles:
        return work.too_large(result, "These piles make too many payouts", MOST_PAYOUTS)
    # Bills that all differ show the whole ranking, so these check that seat order is of no account.
    unlike = [tuple(range(1_000 * bills, 0, -1_000)) for bills in range(1, seats + 1)]
    trials = [(pile, one_order) for pile in piles] + [(pile, every_order) for pile in unlike]

    white = f", or for {min(seats, MOST_COLOURS - 1)} with 1 to {whites} white" if whites else ""
    result = evolve(
        result,
        scope=f"0 to {most} dice each for {seats} colours{white}: in ascending order against all "
        f"{counted(len(piles), 'pile')}, short ones included; and in every order against "
        f"1 to {seats} unlike bills, which checks that symmetry",
        notes=tuple(left_out(setup)),
    )
    cases = 0
    try:
        for pile, counts in work.track(result, trials):
            for dice, white_dice in counts:
                cases += 1
                check_payout(pile, dice, white_dice)
    except Fault as fault:
        return fault.refutes(result, cases)
    return evolve(result, verdict="proved", cases=cases)


def stakes(seats: int, most: int, whites: int) -> Iterator[Stakes]:
    """List every way to bet on one casino, with five colours at most."""
    counts = range(most + 1)
    yield from product(product(counts, repeat=seats), [0])
    yield from product(product(counts, repeat=min(seats, MOST_COLOURS - 1)), range(1, whites + 1))


def at_the_payout(dealt: set[Bills], setup: Setup, limit: int) -> list[Bills] | None:
    """Replace the rainbow bills by any bills, or by none. ``None`` if that makes too many piles."""
    amounts = set(setup.ruleset.deck) - {RAINBOW}
    piles = set()
    for pile in dealt:
        kept = [bill for bill in pile if bill != RAINBOW]
        for count in range(pile.count(RAINBOW) + 1):
            for replacements in combinations_with_replacement(amounts, count):
                piles.add(largest_first((*kept, *replacements)))
                if len(piles) > limit:
                    return None
    return sorted(piles, key=lambda pile: (len(pile), pile))


def check_payout(pile: Bills, dice: tuple[int, ...], white: int) -> None:
    """Compare one payout with the oracle's, in which each bill is either won or returned."""
    paid = las_vegas.score_casino(pile, dice, white)
    won, returned = oracle.payout(pile, dice, white)
    if paid.won != won or largest_first(paid.returned) != returned:
        raise Fault(
            f"With bills {list(pile)}, dice {list(dice)} and {white} white, the rules pay "
            f"{list(paid.won)} and return {list(paid.returned)}. The clauses pay {list(won)} "
            f"and return {list(returned)}.",
            one_payout(pile, dice, white, won),
        )


def left_out(setup: Setup) -> Iterator[str]:
    """Name the payouts of this set-up that the claim is not about."""
    if len(setup.ruleset.contenders) + ("phantom" in setup.variants) > MOST_COLOURS:
        yield "Not proved: a casino with more than five colours on it, which is over the limit."
    if "slot-machine" in setup.variants:
        yield "Not proved: the slot machine's own ranking."
