"""Whether the deck can run out: whether a bill can be needed when every bill has been dealt.

A pile is some bills under the minimum, and one more that closes it. To run out, the deck must fit
into the game's piles with the last one still open. The largest bills are best spent on closing
piles, so it does if and only if the others can be shared out under the minimum.
"""

from collections.abc import Sequence
from itertools import zip_longest

from attrs import evolve

from dicespec.core.wording import counted, dollars
from dicespec.engine.parts.proofs import Work, claim, from_opening, players_of
from dicespec.engine.results import Result
from dicespec.kits.las_vegas.oracle import box
from dicespec.kits.las_vegas.proofs.packing import pack
from dicespec.kits.las_vegas.proofs.piles import worth
from dicespec.kits.las_vegas.proofs.scripts import use_up
from dicespec.las_vegas import Setup
from dicespec.las_vegas.boulevard import RAINBOW

MOST_PARTS = 200_000

DECK = claim(
    "the_deck_never_runs_out",
    "In a whole game, no bill is needed after every bill has been dealt once.",
    "vegas.setup.deck",
    "vegas.deal.returned",
)


def prove_deck(setups: Sequence[Setup], unproved: str, work: Work) -> Result:
    """Decide for each minimum. One refutation settles the claim; a proof needs them all.

    ``unproved`` says what is missing, if a check that the count rests on was not proved.
    """
    result = evolve(
        DECK,
        scope=f"every order of {counted(len(box(setups[0]).bills), 'bill')} over "
        f"{setups[0].rounds * box(setups[0]).casinos} piles, for {players_of(setups)}, by counting",
    )
    by_minimum = {box(setup).minimum: setup for setup in reversed(setups)}
    answers = [decide(result, by_minimum[each], work) for each in sorted(by_minimum)]
    for verdict in ("refuted", "undecided"):
        for answer in answers:
            if answer.verdict == verdict:
                return answer
    if unproved:
        return evolve(result, reason=unproved)
    cases = sum(answer.cases for answer in answers)
    scope = f"{result.scope} from the deals that were checked"
    return evolve(answers[-1], cases=cases, scope=scope, reasoned=True)


def decide(result: Result, setup: Setup, work: Work) -> Result:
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
        return work.too_large(result, "An exact search of this deck has too many cases", MOST_PARTS)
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
        verdict="refuted",
        scope=f"one order of the deck, played by {counted(setup.players, 'player')}",
        cases=packing.cases,
        clauses=("vegas.setup.deck", "vegas.deal.reshuffle", "vegas.deal.short"),
        finding=True,
        reason=f"The deck can run out, and the game still works. In this order all {len(deck)} "
        f"bills have been dealt by round {table.round}, and another is needed. The rules provide "
        "for that: returned bills are dealt again, and with none of those a casino stays short. "
        "No rule is broken, and nothing needs mending unless you want every bill to be fresh.",
        counterexample=from_opening(setup, actions, round=table.round),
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
