"""Deal every pile that a casino can get."""

from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve

from dicespec import las_vegas
from dicespec.core.wording import counted, dollars, joined
from dicespec.engine.parts.proofs import Fault, Work, claim, from_opening, players_of
from dicespec.engine.results import Result
from dicespec.kits.las_vegas.oracle import Oracle, box
from dicespec.las_vegas import Deal, Setup, State
from dicespec.las_vegas.state import DEALING, Bills, largest_first

MOST_DEALS = 100_000

PILES = claim(
    "every_pile_is_just_enough",
    "Every pile meets the minimum with no bill too many, unless no bill is left to deal.",
    "vegas.deal.minimum",
    "vegas.deal.enough",
    "vegas.deal.order",
)

Table = tuple[State, tuple[Deal, ...]]
"""A table, and the deals that led to it from the opening."""


def worth(pile: Bills) -> int:
    """Value a pile, whichever variants its bills come from."""
    return Oracle.of(las_vegas).worth(pile)


def prove_piles(setups: Sequence[Setup], work: Work) -> tuple[Result, set[Bills] | None]:
    """Check every deal, and return every pile, finished or not, if all of them were right."""
    minimums = sorted({box(setup).minimum for setup in setups})
    at = f"a minimum of {joined(map(dollars, minimums))}, for {players_of(setups)}"
    result = evolve(PILES, scope=f"every pile at {at}")
    if any(too_many_deals(setup, work.limit(MOST_DEALS)) for setup in setups):
        return work.too_large(result, "This deck allows too many deals", MOST_DEALS), None
    piles: set[Bills] = {()}
    full: set[Bills] = set()
    cases = 0
    try:
        for setup in work.track(result, setups):
            for pile in every_deal(setup):
                cases += 1
                piles.add(pile)
                if worth(pile) >= box(setup).minimum:
                    full.add(pile)
    except Fault as fault:
        return fault.refutes(result, cases), None
    scope = (
        f"every next bill on every unfinished pile, at each casino in turn, which makes "
        f"{counted(len(full), 'different pile')} at {at}"
    )
    return evolve(result, verdict="proved", cases=cases, scope=scope, notes=_sizes(full)), piles


def too_many_deals(setup: Setup, limit: int) -> bool:
    """Count the unfinished piles by their worth, without listing them, until there are too many."""
    deck = Counter(setup.ruleset.deck)
    ways = Counter({0: 1})
    for bill, count in deck.items():
        step = worth((bill,))
        for held, piles in list(ways.items()):
            for total in range(held + step, box(setup).minimum, step)[:count]:
                ways[total] += piles
        if ways.total() * len(deck) * len(setup.ruleset.casinos) > limit:
            return True
    return False


def every_deal(setup: Setup) -> Iterator[Bills]:
    """Yield the pile after each deal. Casino 1 has the whole deck to draw on.

    Each later casino has what is left when those before it have taken the largest bills.
    """
    opening: Table | None = las_vegas.start(setup), ()
    for casino in range(len(setup.ruleset.casinos)):
        waiting, seen = [opening] if opening else [], set()
        opening = None
        for state, deals in waiting:
            offered = {action for action, _ in las_vegas.chance_outcomes(state)}
            if offered != set(map(Deal, set(state.deck))):
                reason = "The bills on offer are not those in the deck."
                raise Fault(reason, from_opening(setup, deals), "vegas.deal.random")
            for bill in dict.fromkeys(state.deck):
                after, _ = las_vegas.apply(state, Deal(bill))
                table = after, (*deals, Deal(bill))
                pile = check_deal(state, table, casino)
                yield pile
                if after.phase == DEALING and pile not in seen:
                    seen.add(pile)
                    if worth(pile) < box(setup).minimum:
                        waiting.append(table)
                    else:
                        check_next_casino(table, casino)
                        opening = opening or table


def check_deal(before: State, table: Table, casino: int) -> Bills:
    """The bill joins this pile, and the deal stops just when it should. Return the pile."""
    (after, deals), setup = table, before.setup
    pile = largest_first((*before.casinos[casino].bills, deals[-1].bill))
    expected = [each.bills for each in before.casinos]
    expected[casino] = pile
    if [each.bills for each in after.casinos] != expected or len(after.deck) + 1 != len(
        before.deck
    ):
        reason = f"Casino {casino + 1} was short of the minimum, and did not get the next bill."
        raise Fault(reason, from_opening(setup, deals), "vegas.deal.minimum", "vegas.deal.order")
    short = worth(pile) < box(setup).minimum or casino + 1 < len(expected)
    if (after.phase == DEALING) != (short and bool(after.deck)):
        reason = f"The deal {'stops too soon' if short and after.deck else 'goes on too long'}."
        raise Fault(reason, from_opening(setup, deals), "vegas.deal.minimum", "vegas.deal.enough")
    return pile


def check_next_casino(table: Table, casino: int) -> None:
    """A pile that has its minimum gets no more."""
    state, deals = table
    extra = Deal(state.deck[0])
    if las_vegas.apply(state, extra)[0].casinos[casino] != state.casinos[casino]:
        record = from_opening(state.setup, (*deals, extra))
        raise Fault(f"Casino {casino + 1} was dealt a bill too many.", record, "vegas.deal.enough")


def _sizes(piles: set[Bills]) -> tuple[str, ...]:
    if not piles:
        return ()
    lengths, worths = sorted(map(len, piles)), sorted(map(worth, piles))
    return (
        f"Bills in a pile: {lengths[0]} to {lengths[-1]}. "
        f"Worth: {dollars(worths[0])} to {dollars(worths[-1])}.",
    )
