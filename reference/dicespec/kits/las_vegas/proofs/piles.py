"""Deal every pile that a casino can get, and the last bills of a deck."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import partial
from itertools import cycle, product, zip_longest
from math import gcd, prod
from typing import NamedTuple

from attrs import evolve

from dicespec import las_vegas
from dicespec.core.game import replaced
from dicespec.core.wording import counted, dollars, joined
from dicespec.engine.proofs import (
    Check,
    Checker,
    Claim,
    Conclusion,
    Example,
    Work,
    claim,
    explore,
    players_of,
)
from dicespec.kits.las_vegas.oracle import Oracle, box, descending
from dicespec.kits.las_vegas.proofs.tables import before_the_deal, heaps
from dicespec.las_vegas import Action, Deal, Setup, State
from dicespec.las_vegas.boulevard import RAINBOW
from dicespec.las_vegas.boulevard.events import RainbowLost
from dicespec.las_vegas.boulevard.rainbow_bills import Replacing
from dicespec.las_vegas.events import LeftShort
from dicespec.las_vegas.state import DEALING, Bills, Dealing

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


def deals(claim: Claim, usual: Sequence[Setup], work: Work, varied: Sequence[Setup] = ()) -> Check:
    """Deal from a full deck. A casino has what is left once those before it have a pile."""
    limit = work.limit(MOST_DEALS)
    if not usual or any(too_many_deals(setup, limit) for setup in usual):
        reason = work.over(MOST_DEALS, "This deck allows too many deals") if usual else ""
        return Check(claim, usual, "every pile", too_large=reason)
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
    turns = zip(range(max(len(setups), usual[0].rounds)), cycle(setups))
    return Check(
        claim,
        setups,
        scope,
        (partial(_deal, setup, at % setup.rounds + 1) for at, setup in turns),
        notes=_sizes(full),
    )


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
    return Check(LAST_BILLS, setups, scope, cases)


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


MOST_PARTS = 200_000

DECK = claim(
    "the_deck_never_runs_out",
    "In a whole game, no bill is needed after every bill has been dealt once.",
    "vegas.setup.deck",
    "vegas.deal.returned",
)


def prove_deck(setups: Sequence[Setup], unproved: str, work: Work) -> Conclusion:
    """Decide for each minimum. One refutation settles the claim; a proof needs them all.

    ``unproved`` says what is missing, if a check that the count rests on was not proved.
    """
    result = Conclusion(
        DECK,
        scope=f"every order of {counted(len(box(setups[0]).bills), 'bill')} over "
        f"{setups[0].rounds * box(setups[0]).casinos} piles, for {players_of(setups)}, by counting",
    )
    by_minimum = {box(setup).minimum: setup for setup in reversed(setups)}
    answers = [decide(result, by_minimum[each], work) for each in sorted(by_minimum)]
    for verdict in ("finding", "undecided"):
        for answer in answers:
            if answer.verdict == verdict:
                return answer
    if unproved:
        return evolve(result, reason=unproved)
    cases = sum(answer.cases for answer in answers)
    scope = f"{result.scope} from the deals that were checked"
    return evolve(answers[-1], cases=cases, scope=scope, reasoned=True)


def decide(result: Conclusion, setup: Setup, work: Work) -> Conclusion:
    """Find an order that runs the deck out and play it, or show that there is none."""
    deck, piles = box(setup).bills, setup.rounds * box(setup).casinos
    bills = [bill for bill in deck if bill != RAINBOW]
    closers, others = bills[: piles - 1], bills[piles - 1 :]
    # A bill that replaces a rainbow bill has counted as one, which hides a larger amount.
    hidden = [bill for bill in others[: deck.count(RAINBOW)] if bill > worth([RAINBOW])]
    rest = [worth([RAINBOW])] * len(hidden) + others[len(hidden) :]
    minimum = box(setup).minimum
    packing = pack(rest, piles, minimum, work.limit(MOST_PARTS))
    if packing is None:
        return evolve(
            result, reason=work.over(MOST_PARTS, "An exact search of this deck has too many cases")
        )
    if packing.heaps is None:
        note = (
            f"At a minimum of {dollars(minimum)}, let the {piles - 1} largest bills close "
            f"all but the last of the {piles} piles. {packing.why}."
        )
        return evolve(result, verdict="proved", cases=packing.cases, notes=(note,))

    game = use_up(setup, *order(packing.heaps, closers, hidden, deck.count(RAINBOW)))
    if game is None:
        return evolve(result, reason="An order that should run the deck out did not, in play.")
    actions, table = game
    return evolve(
        result,
        verdict="finding",
        scope=f"one order of the deck, played by {counted(setup.players, 'player')}",
        cases=packing.cases,
        claim=DECK._replace(
            clauses=("vegas.setup.deck", "vegas.deal.reshuffle", "vegas.deal.short")
        ),
        reason=f"The deck can run out, and the game still works. In this order all {len(deck)} "
        f"bills have been dealt by round {table.round}, and another is needed. The rules provide "
        "for that: returned bills are dealt again, and with none of those a casino stays short. "
        "No rule is broken, and nothing needs mending unless you want every bill to be fresh.",
        example=Example(setup, actions, {"round": table.round}),
    )


def order(
    heaps: list[list[int]], closers: list[int], hidden: list[int], rainbows: int
) -> tuple[list[list[int]], list[int]]:
    """List the bills for each pile, and those that replace rainbow bills."""
    if rainbows and not hidden:  # They must be dealt too, and as a closer one costs nothing.
        behind, closers = closers[:1], [RAINBOW, *closers[1:]]
    else:
        behind = hidden
    # The last pile stays open. It has a heap if any does, for `one-each` deals it a bill early.
    heaps = [*heaps[:-1], *[[]] * (len(closers) + 1 - len(heaps)), *heaps[-1:]]
    for_piles = [
        [*(heap or ()), *([closer] if closer else ())]
        for heap, closer in zip_longest(heaps, closers)
    ]
    for _ in hidden:
        pile = next(pile for pile in for_piles if worth([RAINBOW]) in pile)
        pile[pile.index(worth([RAINBOW]))] = RAINBOW
    # The spare rainbow bills replace one another.
    return for_piles, [RAINBOW] * (rainbows - len(behind)) + behind


class Packing(NamedTuple):
    """The heaps if there are any, how that is known, and the cases that it took."""

    heaps: list[list[int]] | None
    why: str = ""
    cases: int = 1


def pack(bills: Sequence[int], heaps: int, minimum: int, limit: int) -> Packing | None:
    """Find such heaps or show that there are none. ``None`` if that takes over ``limit`` cases."""
    unit = gcd(*bills) or 1
    room = (minimum - 1) // unit * unit
    if why := plainly_too_much(bills, heaps, room):
        return Packing(None, why)
    if len(found := first_fit(bills, room)) <= heaps:
        return Packing(found)
    cases = prod(count + 1 for count in Counter(bills).values())
    if cases > limit:
        return None
    found = best_fit(bills, room)
    why = "No way to share out the others leaves that one open"
    return Packing(found, cases=cases) if len(found) <= heaps else Packing(None, why, cases)


def plainly_too_much(bills: Sequence[int], heaps: int, room: int) -> str | None:
    """Give a count that rules out any packing, if there is one."""
    if any(bill > room for bill in bills):
        return "Another bill still closes a pile on its own"
    if sum(bills) > heaps * room:
        return "The others are worth too much to leave that one open"
    if any(rank > heaps * (room // bill) for rank, bill in enumerate(sorted(bills)[::-1], 1)):
        return "The others are too many to leave that one open"
    return None


def first_fit(bills: Sequence[int], room: int) -> list[list[int]]:
    """Put each bill, largest first, on the first heap with room. Quick, but not always best."""
    heaps: list[list[int]] = []
    for bill in sorted(bills, reverse=True):
        heap = next((heap for heap in heaps if sum(heap) + bill <= room), None)
        if heap is None:
            heaps.append([bill])
        else:
            heap.append(bill)
    return heaps


def best_fit(bills: Sequence[int], room: int) -> list[list[int]]:
    """Use the fewest heaps, by finding the best order for every part of the bills in turn.

    An order is better if it needs fewer heaps, or as many with less in the last.
    """
    values, counts = zip(*Counter(bills).items(), strict=True)
    parts = product(*(range(count + 1) for count in counts))
    nothing = next(parts)
    # For each part: its heaps, what the last one holds, the last bill, and the part before it.
    best = {nothing: (0, room, 0, nothing)}
    for part in parts:
        options = []
        for index, bill in enumerate(values):
            if part[index]:
                before = replaced(part, index, part[index] - 1)
                used, last, _, _ = best[before]
                load = (used, last + bill) if last + bill <= room else (used + 1, bill)
                options.append((*load, bill, before))
        best[part] = min(options)
    heaps: list[list[int]] = [[] for _ in range(best[counts][0])]
    while counts != nothing:
        used, _, bill, counts = best[counts]
        heaps[used - 1].append(bill)
    return heaps


def anything(state: State) -> Action:
    """Take the first thing that can happen. A roll is then all ones, which soon ends a round."""
    return next(iter(las_vegas.legal_actions(state)), None) or next(
        action for action, _ in las_vegas.chance_outcomes(state)
    )


def use_up(
    setup: Setup, for_piles: Sequence[Sequence[int]], for_rainbows: Sequence[int]
) -> tuple[list[Action], State] | None:
    """Deal the whole deck as listed, pile by pile, and play until another bill is dealt or missed.

    ``None`` if the game ends first.
    """
    piles, rainbows = [list(pile) for pile in for_piles], list(for_rainbows)
    state, actions = las_vegas.start(setup), []
    while not state.is_over:
        queues = [rainbows, *piles]
        if state.phase == DEALING:
            casino = Oracle.at(setup).next_casino(setup, [each.bills for each in state.casinos])
            due = (state.round - 1) * len(state.casinos) + (casino or 1) - 1
            queues = [*piles[due:], *piles, rainbows]
        queue = next(filter(None, queues), None)
        dealing = state.phase in (DEALING, Replacing())
        dealt_again = dealing and not queue
        actions.append(Deal(queue.pop(0)) if dealing and queue else anything(state))
        state, events = las_vegas.apply(state, actions[-1])
        if dealt_again or any(isinstance(event, LeftShort | RainbowLost) for event in events):
            return actions, state
    return None
