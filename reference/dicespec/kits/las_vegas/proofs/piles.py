"""Deal every pile and the last bills of a deck, and decide whether the deck can run out."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import chain, compress, cycle, product, zip_longest
from math import gcd, prod
from typing import Any

from attrs import evolve

from dicespec import las_vegas
from dicespec.core.game import replaced
from dicespec.core.wording import counted, dollars
from dicespec.engine.proofs import Case, Checker, Proof, Work, explore, proves, reach
from dicespec.kits.las_vegas.oracle import next_casino
from dicespec.kits.las_vegas.proofs.tables import before_the_deal, heaps, is_short
from dicespec.kits.las_vegas.variants import box, descending
from dicespec.las_vegas import Action, Deal, Setup, State
from dicespec.las_vegas.boulevard import RAINBOW
from dicespec.las_vegas.boulevard.rainbow_bills import Replacing
from dicespec.las_vegas.state import Bills, Dealing

MOST_DEALS = 100_000
MOST_PARTS = 200_000
#: About so many more tables come up when a casino can be short with later ones begun.
_ONE_EACH = 20
_MISSED = {"vegas.deal.short", "boulevard.rainbow-bills.unreplaced"}

Heaps = list[list[int]]

DECK = Proof(
    "the_deck_never_runs_out",
    "In a whole game, no bill is needed after every bill has been dealt once.",
    "every order of the deck",
    ("vegas.setup.deck", "vegas.deal.returned"),
)


def every_pile(setup: Setup) -> Iterator[Bills]:
    """Yield the piles that a casino can hold, finished or not."""
    deck = Counter(box(setup).bills)

    def taller(pile: Bills) -> list[Bills]:
        left = deck - Counter(pile) if is_short(setup, pile) else ()
        return [descending((*pile, bill)) for bill in left]

    return reach([Bills()], taller)


def too_many(setups: Sequence[Setup], work: Work) -> str:
    """Say so if some set-up has more deals than can be played."""
    for setup in setups:
        each = len(set(box(setup).bills)) * box(setup).casinos
        each *= _ONE_EACH if setup.deal_order == "one-each" else 1
        for count, _ in enumerate(filter(partial(is_short, setup), every_pile(setup)), 1):
            if reason := work.over(count * each, MOST_DEALS, "This deck allows too many deals"):
                return reason
    return ""


@proves("vegas.deal.minimum", "vegas.deal.enough", "vegas.deal.order", "vegas.deal.random")
def every_pile_is_just_enough(setups: Sequence[Setup]) -> Iterator[Case]:
    """Every pile meets the minimum with no bill too many, unless no bill is left to deal.

    From a full deck, every next bill, with its odds, on every unfinished pile at each casino; the
    rounds and the set-ups taken in turn.
    """
    for at, setup in zip(range(max(len(setups), setups[0].rounds)), cycle(setups)):
        yield partial(_deal, setup, at % setup.rounds + 1, {})


def of_every_deal(work: Work) -> Proof:
    """Deal under the other values of the switches too, for which one number of players will do."""
    usual, varied = work.setups(), work.setups(vary=["deal-order", "minimum"])
    fewest = [each for each in varied[len(usual) :] if each.players == usual[0].players]
    others = [each for each in fewest if not too_many([each], work)]
    return every_pile_is_just_enough.of(usual + others, too_many(usual, work))


def _deal(setup: Setup, round_: int, left: dict[str, Any], checker: Checker) -> None:
    explore(before_the_deal(setup, round_, **left), _stage, checker)


def _stage(table: State) -> Hashable:
    """Give all that the deal reads: which piles are empty or short, the first, and what is left."""
    short = [each.bills if is_short(table.setup, each.bills) else None for each in table.casinos]
    first = next((pile for pile in short if pile is not None), None)
    marks = tuple(pile if pile is None else bool(pile) for pile in short)
    left = min(len(table.deck), 2), min(len(table.returned), 2)
    return isinstance(table.phase, Dealing) and (marks, first, left)


@proves("vegas.deal.returned", "vegas.deal.reshuffle", "vegas.deal.short")
def every_last_bill_is_dealt_in_turn(setups: Sequence[Setup]) -> Iterator[Case]:
    """Returned bills wait until the deck is used up, and with none of those the deal stops.

    A deck of each size that can end during a deal, in large and small bills, with 0 to 2 returned
    under it: every next bill, the rounds and the set-ups taken in turn.
    """
    sizes = product(range(1, box(setups[0]).casinos + 3), range(3), ("by-casino", "one-each"))
    for at, (undealt, returned, order) in enumerate(sizes):
        if alike := [each for each in setups if each.deal_order == order]:
            setup = alike[at % len(alike)]
            left = heaps(setup, box(setup).bills, undealt, returned)
            yield partial(_deal, setup, at // 2 % setup.rounds + 1, left)


def prove_deck(work: Work, unproved: str, _found: object = None) -> Proof:
    """Find an order that runs the deck out and play it, or show that there is none.

    A pile is some bills under the minimum, and one more that closes it. To run out, the deck must
    fit into the game's piles with the last one still open. The largest bills are best spent on
    closing piles, so it does if and only if the others can be shared out under the minimum. What
    cannot be shared out under the highest minimum of the set-ups cannot be under a lower one.
    """
    setup = max(work.setups(), key=lambda each: box(each).minimum)
    deck, piles, minimum = box(setup).bills, setup.rounds * box(setup).casinos, box(setup).minimum
    bills = [bill for bill in deck if bill != RAINBOW]
    closers, others = bills[: piles - 1], bills[piles - 1 :]
    # A bill that replaces a rainbow bill has counted as one, which hides a larger amount.
    rainbows, worth = deck.count(RAINBOW), box(setup).worth([RAINBOW])
    hidden = [bill for bill in others[:rainbows] if bill > worth]
    rest = [worth] * len(hidden) + others[len(hidden) :]
    shares, cases = pack(rest, piles, minimum, work.limit(MOST_PARTS))
    scope = f"every order of {counted(len(deck), 'bill')} over {piles} piles, by counting"
    result = evolve(DECK, setups=work.setups(), scope=scope)
    too_large = work.over(cases, MOST_PARTS, "An exact search of this deck has too many cases")
    if shares is None and (too_large or unproved):
        return evolve(result, reason=too_large or unproved)
    if shares is None:
        note = (
            f"At a minimum of {dollars(minimum)}, let the {piles - 1} largest bills close all but "
            f"the last of the {piles} piles. No way to share out the others leaves that one open."
        )
        return evolve(result, verdict="proved", count=cases, notes=(note,), reasoned=True)

    game, table = _use_up(setup, *_order(shares, closers, hidden, rainbows, worth))
    if not table:
        return evolve(result, reason="An order that should run the deck out did not, in play.")
    reason = (
        f"The deck can run out, and the game still works. In this order all {len(deck)} "
        f"bills have been dealt by round {table.round}, and another is needed. The rules provide "
        "for that: returned bills are dealt again, and with none of those a casino stays short. "
        "No rule is broken, and nothing needs mending unless you want every bill to be fresh."
    )
    used = "vegas.setup.deck", "vegas.deal.reshuffle", "vegas.deal.short"
    found = evolve(DECK.of([setup]), scope="one order of the deck", clauses=used, count=cases)
    return evolve(found, verdict="finding", reason=reason, example=(game, {"round": table.round}))


def pack(bills: Sequence[int], count: int, minimum: int, limit: int) -> tuple[Heaps | None, int]:
    """Share bills among so many heaps that each stay under the minimum, if that can be done.

    Also return the cases that it takes to know. If those are over the limit, nothing is known.
    """
    bills, unit = descending(bills), gcd(*bills) or 1
    room = (minimum - 1) // unit * unit
    too_many = any(rank > count * (room // bill) for rank, bill in enumerate(bills, 1))
    if too_many or sum(bills) > count * room:
        return None, 1
    found: Heaps = [[] for _ in bills]
    for bill in bills:  # The first heap with room is quick to find, but not always the best.
        next(heap for heap in found if sum(heap) + bill <= room).append(bill)
    if not any(found[count:]):
        return list(filter(None, found)), 1
    cases = prod(each + 1 for each in Counter(bills).values())
    if cases > limit or len(found := _best_fit(bills, room)) > count:
        return None, cases
    return found, cases


def _best_fit(bills: Sequence[int], room: int) -> Heaps:
    """Use the fewest heaps, by finding the best order for every part of the bills in turn.

    An order is better if it needs fewer heaps, or as many with less in the last.
    """
    values, counts = zip(*Counter(bills).items(), strict=True)
    parts = product(*(range(count + 1) for count in counts))
    # For each part: its heaps, what the last one holds, the last bill, and the same without it.
    best: dict[tuple[int, ...], Any] = {next(parts): (0, room, 0, ())}
    for part in parts:
        options = []
        for at, bill in compress(enumerate(values), part):
            used, last, _, _ = before = best[replaced(part, at, part[at] - 1)]
            load = (used, last + bill) if last + bill <= room else (used + 1, bill)
            options.append((*load, bill, before))
        best[part] = min(options)
    order = best[counts]
    found: Heaps = [[] for _ in range(order[0])]
    for _ in bills:
        used, _, bill, order = order
        found[used - 1].append(bill)
    return found


def _order(
    shares: Heaps, closers: list[int], hidden: list[int], rainbows: int, worth: int
) -> tuple[Heaps, list[int]]:
    """List the bills for each pile, and those that replace rainbow bills."""
    behind = hidden
    if rainbows and not hidden:  # They must be dealt too, and as a closer one costs nothing.
        behind, closers = closers[:1], [RAINBOW, *closers[1:]]
    # The last pile stays open. It has a share if any does, for `one-each` deals it a bill early.
    shares = [*shares[:-1], *[[]] * (len(closers) + 1 - len(shares)), *shares[-1:]]
    piles = [[*share, *closer] for share, closer in zip_longest(shares, zip(closers), fillvalue=())]
    for _ in hidden:
        pile = next(pile for pile in piles if worth in pile)
        pile[pile.index(worth)] = RAINBOW
    # The spare rainbow bills replace one another.
    return piles, [RAINBOW] * (rainbows - len(behind)) + behind


def _use_up(setup: Setup, piles: Heaps, rainbows: list[int]) -> tuple[list[Action], State | None]:
    """Deal the deck as listed, and play until another bill is dealt or missed, if ever one is."""
    state, actions = las_vegas.start(setup), list[Action]()
    while not state.is_over:
        queues = [rainbows, *piles] if state.phase == Replacing() else []
        if state.phase == Dealing():
            casino = next_casino(setup, [each.bills for each in state.casinos])
            due = (state.round - 1) * len(state.casinos) + (casino or 1) - 1
            queues = [*piles[due:], *piles, rainbows]
        if queue := next(filter(None, queues), None):
            actions.append(Deal(queue.pop(0)))
        else:  # The first thing that can happen will do. A roll of all ones soon ends a round.
            outcomes = (action for action, _ in las_vegas.chance_outcomes(state))
            actions.append(next(chain(las_vegas.legal_actions(state), outcomes)))
        state, events = las_vegas.apply(state, actions[-1])
        if (queues and queue is None) or any(event.clause in _MISSED for event in events):
            return actions, state
    return actions, None
