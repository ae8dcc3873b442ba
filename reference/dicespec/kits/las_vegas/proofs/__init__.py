"""The proofs of the base game. Their cases are laid out for whichever variants are in play."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from dicespec.engine.parts import proofs
from dicespec.engine.parts.proofs import Check, Work, missing
from dicespec.engine.parts.properties import StepInvariant
from dicespec.engine.results import Result
from dicespec.kits.las_vegas import properties
from dicespec.kits.las_vegas.oracle import box
from dicespec.kits.las_vegas.proofs import payouts, piles, rounds, turns
from dicespec.kits.las_vegas.proofs.deck import DECK, prove_deck
from dicespec.las_vegas import Setup
from dicespec.las_vegas.dice import Hand


class Proofs(proofs.Proofs):
    main = piles.PILES.name, payouts.PAYOUTS.name, DECK.name
    usual = ("phantom",)
    opening = (
        "vegas.setup.players",
        "vegas.setup.casinos",
        "vegas.setup.deck",
        "vegas.setup.first-player",
    )
    conserved: ClassVar[Mapping[StepInvariant, tuple[str, ...]]] = {
        properties.bills_are_conserved: ("vegas.setup.bills",),
        properties.dice_are_conserved: ("vegas.setup.dice",),
    }
    final = (properties.the_richest_player_wins,)

    def setups(self, work: Work, *vary: str) -> list[Setup]:
        """List the set-ups that the base game's checks are about."""
        return work.setups(vary=vary)

    def fullest_hand(self, setup: Setup) -> Hand:
        """List the most dice that a turn can begin with."""
        return box(setup).hand

    def checks(self, work: Work) -> Iterator[Check]:
        yield turns.turn_orders(self.setups(work))
        yield piles.piles(
            piles.PILES, work.setups(vary=["deal-order", "minimum"]), work.setups(), work
        )
        yield piles.last_bills(work.setups(vary=["deal-order"]))
        yield rounds.changes(self.setups(work, "first-player", "rounds", "dice"))
        yield rounds.openings(
            rounds.OPENINGS, self.setups(work, "spare-white", "openers", "first-player")
        )
        yield rounds.finishes(work.setups(vary=["tie-break"]))
        yield turns.placings(
            {each: Proofs.at(each).fullest_hand(each) for each in self.setups(work)}
        )
        yield payouts.payouts(self.setups(work), work)

    def conclusions(
        self, work: Work, results: Mapping[str, Result], found: Mapping[Any, Any]
    ) -> Iterator[Result]:
        yield prove_deck(work.setups(), missing(results, piles.PILES, rounds.CHANGES), work)
