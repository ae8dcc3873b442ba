"""The Las Vegas proofs. The piles come first, for the payouts and the deck rest on them."""

from collections.abc import Sequence

from dicespec.engine.parts import proofs
from dicespec.engine.parts.proofs import Work
from dicespec.engine.results import Result
from dicespec.kits.las_vegas.proofs.deck import prove_deck
from dicespec.kits.las_vegas.proofs.payouts import prove_payouts
from dicespec.kits.las_vegas.proofs.piles import prove_piles
from dicespec.las_vegas import Setup


class Proofs(proofs.Proofs):
    def prove(self, setups: Sequence[Setup], work: Work) -> list[Result]:
        """Decide the claims for these set-ups, which differ only in the number of players."""
        dealt, piles = prove_piles(setups, work)
        return [dealt, prove_payouts(setups, piles, work), prove_deck(setups, dealt, work)]
