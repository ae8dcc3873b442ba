"""Deal every pile that a casino can get, and the last bills of a deck."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import partial
from itertools import cycle, product

from attrs import evolve

from dicespec import las_vegas
from dicespec.core.wording import counted, dollars, joined
from dicespec.engine.parts.proofs import Check, Checker, Work, claim, explore, scoped
from dicespec.engine.results import Result
from dicespec.kits.las_vegas.oracle import Oracle, box, descending
from dicespec.kits.las_vegas.proofs.tables import before_the_deal, heaps
from dicespec.las_vegas import Setup, State
from dicespec.las_vegas.state import Bills, Dealing

MOST_DEALS = 100_000
#: About so many more tables come up when a casino can be short with later ones begun.
_ONE_EACH = 20

PILES = claim(
    "every_pile_is_just_enough",
    "Every pile meets the minimum with no bill too many, unless no bill is left to deal.",
    "vegas.deal.minimum",
    "vegas.deal.enough",
    "vegas.deal.order",
    "vegas.deal.random",
)
LAST_BILLS = claim(
    "every_last_bill_is_dealt_in_turn",
    "Returned bills wait until the deck is used up, and with none of those the deal stops.",
    "vegas.deal.returned",
    "vegas.deal.reshuffle",
    "vegas.deal.short",
)


def worth(pile: Sequence[int]) -> int:
    """Value a pile, whichever variants its bills come from."""
    return Oracle.of(las_vegas).worth(pile)


def piles(result: Result, varied: Sequence[Setup], usual: Sequence[Setup], work: Work) -> Check:
    """Deal from a full deck. A casino has what is left once those before it have a pile."""
    limit = work.limit(MOST_DEALS)
    if any(too_many_deals(setup, limit) for setup in usual):
        result = scoped(result, usual, "every pile")
        return Check(work.too_large(result, "This deck allows too many deals", MOST_DEALS), ())
    # One number of players is enough for the other values of the switches.
    fewest = [each for each in varied[len(usual) :] if each.players == usual[0].players]
    setups = [*usual, *(each for each in fewest if not too_many_deals(each, limit))]
    full = {p for each in usual for p in every_pile(each) if worth(p) >= box(each).minimum}
    minimums = joined(map(dollars, sorted({box(setup).minimum for setup in usual})))
    scope = (
        "every next bill, with its odds, on every unfinished pile at each casino, which makes "
        f"{counted(len(full), 'different pile')} at a minimum of {minimums}, the rounds and the "
        "set-ups taken in turn"
    )
    result = evolve(scoped(result, setups, scope), notes=_sizes(full))
    turns = zip(range(max(len(setups), usual[0].rounds)), cycle(setups))
    return Check(result, (partial(_deal, setup, at % setup.rounds + 1) for at, setup in turns))


def _deal(setup: Setup, round_: int, checker: Checker) -> None:
    explore(before_the_deal(setup, round_), _stage, checker)


def _stage(table: State) -> Hashable:
    """Give all that the deal reads: which piles are empty or short, the first, and what is left."""
    piles, minimum = [casino.bills for casino in table.casinos], box(table.setup).minimum
    short = [pile if worth(pile) < minimum else None for pile in piles]
    first = next((pile for pile in short if pile is not None), None)
    marks = tuple(pile if pile is None else bool(pile) for pile in short)
    left = min(len(table.deck), 2), min(len(table.returned), 2)
    return isinstance(table.phase, Dealing) and (marks, first, left)


def last_bills(setups: Sequence[Setup]) -> Check:
    """Let the deck end at every point of a deal."""
    scope = (
        "a deck of each size that can end during a deal, in large and small bills, with 0 to 2 "
        "returned under it: every next bill, the rounds and the set-ups taken in turn"
    )
    sizes = product(range(1, box(setups[0]).casinos + 3), range(3), ("by-casino", "one-each"))
    cases = (
        partial(_deal_out, alike[at % len(alike)], at, undealt, returned)
        for at, (undealt, returned, order) in enumerate(sizes)
        if (alike := [each for each in setups if each.deal_order == order])
    )
    return Check(scoped(LAST_BILLS, setups, scope), cases)


def _deal_out(setup: Setup, at: int, undealt: int, returned: int, checker: Checker) -> None:
    left = heaps(setup, box(setup).bills, undealt, returned)
    explore(before_the_deal(setup, at // 2 % setup.rounds + 1, **left), _stage, checker)


def every_pile(setup: Setup) -> set[Bills]:
    """List the piles that a casino can hold, finished or not."""
    deck, found = Counter(box(setup).bills), {Bills()}
    waiting = list(found)
    for pile in waiting:
        if worth(pile) < box(setup).minimum:
            new = {descending((*pile, bill)) for bill in deck if pile.count(bill) < deck[bill]}
            waiting += new - found
            found |= new
    return found


def too_many_deals(setup: Setup, limit: int) -> bool:
    """Count the unfinished piles by their worth, without listing them, until there are too many."""
    deck = Counter(box(setup).bills)
    each = len(deck) * box(setup).casinos * (_ONE_EACH if setup.deal_order == "one-each" else 1)
    ways = Counter({0: 1})
    for bill, count in deck.items():
        step = worth((bill,))
        for held, so_many in list(ways.items()):
            for total in range(held + step, box(setup).minimum, step)[:count]:
                ways[total] += so_many
        if ways.total() * each > limit:
            return True
    return False


def _sizes(full: set[Bills]) -> tuple[str, ...]:
    if not full:
        return ()
    lengths, worths = sorted(map(len, full)), sorted(map(worth, full))
    return (
        f"Bills in a pile: {lengths[0]} to {lengths[-1]}. "
        f"Worth: {dollars(worths[0])} to {dollars(worths[-1])}.",
    )
