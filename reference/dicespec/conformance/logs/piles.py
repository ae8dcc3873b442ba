"""The deals of a Las Vegas log, which may show only the piles that they made."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

from attrs import evolve

from dicespec.core.errors import InputError
from dicespec.core.game import replaced, without
from dicespec.core.house import replacing
from dicespec.core.wording import dollars, joined
from dicespec.engine.assertions import Broken
from dicespec.engine.protocol import Message
from dicespec.engine.step import Step, attempt
from dicespec.las_vegas import Casino, Deal, Setup, State
from dicespec.las_vegas.boulevard import RAINBOW
from dicespec.las_vegas.deal import needs_bill, restock, short_casino
from dicespec.las_vegas.events import casino_name
from dicespec.las_vegas.round import open_round
from dicespec.las_vegas.state import DEALING, Bills, changed, largest_first

Piles = Sequence[Bills]
"""The bills that each casino has yet to get."""

#: The search for an order of dealing gives up after so many tables.
_MOST_TRIED = 20_000


class Dealt(NamedTuple):
    """The table after some deals, their steps, and why no deal could make it.

    ``at_random`` says that the steps are as likely as if the log had given them itself.
    """

    after: State
    steps: Sequence[Step[State]] = ()
    broken: Sequence[Broken] = ()
    at_random: bool = False


def changes(state: State, view: Message) -> list[tuple[Bills, Bills]]:
    """List the bills that each casino has gained and lost, if a view shows that any has."""
    casinos = view.get("casinos", ())
    if len(casinos) != len(state.casinos) or not all("bills" in casino for casino in casinos):
        return []
    shown = (Counter(each["bills"] + [RAINBOW] * each.get("rainbows", 0)) for each in casinos)
    pairs = zip(shown, (Counter(casino.bills) for casino in state.casinos), strict=True)
    found = [((*(new - old).elements(),), (*(old - new).elements(),)) for new, old in pairs]
    return found if any(map(any, found)) else []


def dealt(state: State, view: Message, rng: Random) -> Dealt | None:
    """Deal any new piles of a view: by the rules if some order allows it, or in spite of them."""
    found = changes(state, view) if state.phase == DEALING and not view.get("winners") else []
    if not found or any(lost for _, lost in found):
        return None
    piles, half_done = [gained for gained, _ in found], view.get("expects") == "deal"
    broken = [*_misshapen(state, piles, half_done=half_done), *_overdraft(state, [*chain(*piles)])]
    begins = not any(casino.bills for casino in state.casinos)
    at_random = begins and not (half_done or _dealer(state)) and lasts(state.setup, state.deck)
    if not broken or _dealer(state):  # A pile alone does not show what a house rule wants.
        worth = state.setup.ruleset.worth  # Smallest first keeps a pile short for longest.
        order: Piles = [tuple(sorted(pile, key=lambda bill: worth((bill,)))) for pile in piles]
        order = _shuffled(state, piles, rng) if at_random else order
        if steps := _steps(state, order, half_done=half_done):
            return Dealt(steps[-1].after, steps, at_random=at_random)
    clauses = "vegas.deal.order", "vegas.deal.returned"
    broken = broken or [Broken(clauses, "No order of dealing makes these piles.")]
    return Dealt(_forced(state, piles), (), broken)


def overdrawn(state: State, deal: Deal) -> Dealt | None:
    """Deal a bill that the deck cannot give, if one is due."""
    returned = largest_first((Counter(state.returned) - Counter([deal.bill])).elements())
    table = evolve(state, deck=largest_first((*state.deck, deal.bill)), returned=returned)
    step = attempt(table, deal)
    return None if step.refusal else Dealt(step.after, [step], [*_overdraft(state, [deal.bill])])


def _overdraft(state: State, bills: Sequence[int]) -> Iterator[Broken]:
    """Find a bill that the deck cannot give. The returned ones count once it is used up."""
    wanted, deck = Counter(bills), Counter(state.deck)
    boxed = Counter(state.setup.ruleset.deck)
    if bill := next(iter(wanted - deck - Counter(state.returned)), None):
        if bill not in boxed and bill * 1000 in boxed:
            raise InputError(f"amounts are in dollars: write {bill * 1000}, not {bill}")
        yield Broken(
            ("vegas.setup.deck", "vegas.deal.random", "vegas.setup.bills"),
            f"One {dollars(bill)} bill too many is dealt: the deck has {boxed[bill]} in all. Is it "
            "another deck, or made afresh each round, or does a dealt bill stay in it?",
        )
    elif wanted - deck and deck - wanted:
        yield Broken(
            ("vegas.deal.returned", "vegas.setup.deck", "vegas.deal.random"),
            f"A {dollars(max(wanted - deck))} bill is dealt, though all that are left of them have "
            "been returned, under the deck.",
        )


def _misshapen(state: State, piles: Piles, *, half_done: bool) -> Iterator[Broken]:
    ruleset = state.setup.ruleset
    may_be_short = half_done or len(state.deck + state.returned) <= sum(map(len, piles))
    minimum = f"the minimum of {_dealer(state) or dollars(ruleset.minimum)}"
    for number, casino, pile in zip(ruleset.casinos, state.casinos, piles, strict=True):
        bills = largest_first(casino.bills + pile)
        amounts = joined([*map(dollars, bills)] or ["no bill"])
        has = f"{casino_name(number).capitalize()} has {amounts}"
        if _is_short(state, number, bills) and not may_be_short:
            clauses = ("vegas.deal.minimum", "vegas.deal.order")
            yield Broken(clauses, f"{has}, which is under {minimum}.")
        elif pile and not _last_bills(state, number, pile):
            clauses = ("vegas.deal.enough", "vegas.deal.minimum")
            yield Broken(clauses, f"{has}. In any order, that makes {minimum} before the last.")
        state = _with_pile(state, number, bills)


def _dealer(state: State) -> str | None:
    """Name a house rule that says which casinos need a bill."""
    return next(iter(replacing(state.setup.house_rules, "needs_bill")), None)


def _with_pile(state: State, number: int, bills: Bills) -> State:
    return changed(state, casinos=replaced(state.casinos, number - 1, Casino(largest_first(bills))))


def _is_short(state: State, number: int, bills: Bills) -> bool:
    return needs_bill(_with_pile(state, number, bills), number)


def _last_bills(state: State, number: int, pile: Bills) -> list[int]:
    """List the new bills without which a casino is still short."""
    earlier = state.casinos[number - 1].bills
    return [bill for bill in pile if _is_short(state, number, earlier + without(pile, bill))]


def lasts(setup: Setup, deck: Sequence[int]) -> bool:
    """Whether a whole deal cannot use these bills up, however they fall."""
    ruleset, casinos = setup.ruleset, len(setup.ruleset.casinos)
    # Each casino is short without its last bill, so all the other bills are worth less than this.
    return sum(sorted(ruleset.worth((b,)) for b in deck)[:-casinos]) >= casinos * ruleset.minimum


def _shuffled(state: State, piles: Piles, rng: Random) -> Piles:
    """Pick among the orders that make each pile. A fair deal makes all of them equally likely."""
    lasts = [rng.choice(_last_bills(state, *each)) for each in enumerate(piles, 1)]
    return [
        (*rng.sample(without(pile, last), len(pile) - 1), last)
        for pile, last in zip(piles, lasts, strict=True)
    ]


def _steps(state: State, piles: Piles, *, half_done: bool) -> list[Step[State]]:
    """Search for deals that make the piles, and try each pile's bills in the order given.

    That order is nearly always right, unless a house rule deals or the deck runs out.
    """
    paths: list[tuple[list[Step[State]], State, Piles]] = [([], state, tuple(piles))]
    seen: set[Piles] = set()
    while paths:
        if len(seen) > _MOST_TRIED:  # One of the rest may be right, so nothing can be blamed.
            raise InputError("these piles have too many orders of dealing to try: log each deal")
        steps, table, left = paths.pop()
        if not any(left) and (half_done or table.phase != DEALING):
            return steps
        if left not in seen and table.phase == DEALING and (number := short_casino(table)):
            seen.add(left)
            for bill in reversed(dict.fromkeys(pile := left[number - 1])):
                if not (step := attempt(table, Deal(bill))).refusal:
                    rest = replaced(tuple(left), number - 1, without(pile, bill))
                    paths.append(([*steps, step], step.after, rest))
    return []


def _forced(state: State, piles: Piles) -> State:
    wanted, deck = Counter(chain(*piles)), Counter(state.deck)
    casinos = (
        evolve(casino, bills=largest_first(casino.bills + pile))
        for casino, pile in zip(state.casinos, piles, strict=True)
    )
    state = evolve(
        state,
        casinos=tuple(casinos),
        deck=largest_first((deck - wanted).elements()),
        returned=largest_first((Counter(state.returned) - (wanted - deck)).elements()),
    )
    return open_round(*restock(state, ()))[0]
