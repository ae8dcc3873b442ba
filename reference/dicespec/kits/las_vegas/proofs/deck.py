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
from dicespec.las_vegas.box import ROUNDS

MOST_PARTS = 200_000
RAINBOW_WORTH = worth((RAINBOW,))

DECK = claim(
    "the_deck_never_runs_out",
    "In four rounds, no bill is needed after every bill has been dealt once.",
    "vegas.setup.deck",
    "vegas.deal.returned",
)


def prove_deck(setups: Sequence[Setup], piles: Result, work: Work) -> Result:
    """Decide for each minimum. One refutation settles the claim; a proof needs them all."""
    result = evolve(
        DECK,
        scope=f"every order of {counted(len(setups[0].ruleset.deck), 'bill')} over "
        f"{ROUNDS * len(setups[0].ruleset.casinos)} piles, for {players_of(setups)}, by counting",
    )
    by_minimum = {box(setup).minimum: setup for setup in reversed(setups)}
    answers = [decide(result, by_minimum[each], work) for each in sorted(by_minimum)]
    for verdict in ("refuted", "undecided"):
        for answer in answers:
            if answer.verdict == verdict:
                return answer
    if piles.verdict != "proved":
        reason = "The count rests on the claim about piles, which is not proved."
        return evolve(result, reason=reason)
    cases = piles.cases + sum(answer.cases for answer in answers)
    scope = f"{result.scope} from the deals that were checked"
    return evolve(answers[-1], cases=cases, scope=scope)


def decide(result: Result, setup: Setup, work: Work) -> Result:
    """Find an order that runs the deck out and play it, or show that there is none."""
    deck, piles = setup.ruleset.deck, ROUNDS * len(setup.ruleset.casinos)
    bills = [bill for bill in deck if bill != RAINBOW]
    closers, others = bills[: piles - 1], bills[piles - 1 :]
    # A bill that replaces a rainbow bill has counted as one, which hides a larger amount.
    hidden = [bill for bill in others[: deck.count(RAINBOW)] if bill > RAINBOW_WORTH]
    rest = [RAINBOW_WORTH] * len(hidden) + others[len(hidden) :]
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
        reason=f"In this order all {len(deck)} bills have been dealt by round {table.round}, and "
        "another is needed. The rules cope: returned bills are dealt again, and with none of "
        "those a casino stays short.",
        counterexample=from_opening(setup, actions, round=table.round),
    )


def order(
    heaps: list[list[int]], closers: list[int], hidden: list[int], rainbows: int
) -> tuple[list[int], list[int]]:
    """List the bills for the piles in order, and those that replace rainbow bills."""
    if rainbows and not hidden:  # They must be dealt too, and as a closer one costs nothing.
        behind, closers = closers[:1], [RAINBOW, *closers[1:]]
    else:
        behind = hidden
    for_piles = []
    for heap, closer in zip_longest(heaps, closers):
        for_piles += [*(heap or ()), *([closer] if closer else ())]
    for _ in hidden:
        for_piles[for_piles.index(RAINBOW_WORTH)] = RAINBOW
    # The spare rainbow bills replace one another.
    return for_piles, [RAINBOW] * (rainbows - len(behind)) + behind
