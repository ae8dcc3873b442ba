"""The table that a Las Vegas set-up opens with."""

from dicespec.formats import Record
from dicespec.las_vegas import WHITE_DIE, Casino, State
from dicespec.las_vegas.boulevard import KICKER, LARGE, RAINBOW
from dicespec.las_vegas.state import Dealing
from dicespec.verification.claims import Checks, expect
from dicespec.verification.las_vegas.box import box

_DECK = {1: 6, 2: 8, 3: 8, 4: 6, 5: 6, 6: 5, 7: 5, 8: 5, 9: 5}

#: Each switch's default, and the clause that gives it.
DEFAULTS: dict[str, tuple[object, str]] = {
    "tie-break": ("most-bills", "vegas.end.most-bills"),
    "spare-white": ("rolled-first", "vegas.phantom.spare"),
    "deck": (tuple((n * 10_000, count) for n, count in _DECK.items()), "vegas.setup.deck"),
    "action-deck": ((("reroll", 5), ("take-back", 5)), "boulevard.action-cards.cards"),
}


def opening(choices: Record, state: State) -> Checks:
    """Compare the opening table with the box."""
    boxed, variants, players = box(state.setup), choices.variants, choices.players
    yield expect(
        "the casinos",
        state.casinos,
        (Casino(),) * boxed.casinos,
        "slot-machine" in variants and "boulevard.slot-machine.casino",
        "vegas.setup.casinos",
    )
    for bill, variant, clause in (
        (100_000, "big-bills", "boulevard.big-bills.deck"),
        (RAINBOW, "rainbow-bills", "boulevard.rainbow-bills.deck"),
    ):
        if variant in variants:
            yield expect(
                f"the {bill} bills", state.deck.count(bill), boxed.bills.count(bill), clause
            )
    yield expect("the deck", state.deck + state.returned, boxed.bills, "vegas.setup.deck")
    for kind, variant, clauses in (
        (LARGE, "large-dice", ["boulevard.large-dice.hand"]),
        (KICKER, "kickers", ["boulevard.kickers.hand"]),
        (
            WHITE_DIE,
            "phantom",
            [players == 5 and "boulevard.extra-dice.white", "vegas.phantom.share"],
        ),
    ):
        if variant in variants:
            held = [hand.count(kind) for hand in state.hands]
            yield expect(
                f"the {kind.name} dice", held, [boxed.hand.count(kind)] * players, *clauses
            )
    yield expect("the hands", state.hands, (boxed.hand,) * players, "vegas.setup.dice")
    yield expect(
        "the winnings",
        state.won,
        ((),) * boxed.colours,
        "solitaire" in variants and "boulevard.solitaire.rivals",
        "vegas.setup.seats",
    )
    yield expect("the First Player", state.turn, choices.first or 0, "vegas.setup.first-player")
    yield expect("the round", state.round, 1, "vegas.end.four-rounds")
    yield expect("the next step", type(state.phase), Dealing, "vegas.deal.minimum")
