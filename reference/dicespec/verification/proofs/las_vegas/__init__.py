"""The Las Vegas proofs. The piles come first, for the payouts and the deck rest on them."""

from collections.abc import Sequence

from dicespec.las_vegas import Setup
from dicespec.verification.proofs.las_vegas.deck import prove_deck
from dicespec.verification.proofs.las_vegas.payouts import prove_payouts
from dicespec.verification.proofs.las_vegas.piles import prove_piles
from dicespec.verification.proofs.work import Work
from dicespec.verification.results import Result


def prove(setups: Sequence[Setup], work: Work) -> list[Result]:
    """Decide the claims for these set-ups, which differ only in the number of players."""
    dealt, piles = prove_piles(setups, work)
    return [dealt, prove_payouts(setups, piles, work), prove_deck(setups, dealt, work)]
