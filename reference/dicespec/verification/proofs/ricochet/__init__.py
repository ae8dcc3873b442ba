"""The Ricochet proofs. One pass over a lane's positions checks the moves and maps them."""

from collections.abc import Sequence

from attrs import evolve

from dicespec.ricochet import Setup
from dicespec.verification.proofs.ricochet.ending import ENDING, prove_ending
from dicespec.verification.proofs.ricochet.moves import prove_moves
from dicespec.verification.proofs.work import Work
from dicespec.verification.results import Result


def prove(setups: Sequence[Setup], work: Work) -> list[Result]:
    """Decide the claims for these set-ups, which differ only in the number of players."""
    moves, graph = prove_moves(setups[0], work)
    if moves.verdict == "refuted":
        reason = "This rests on the claim about moves, which is refuted."
        return [moves, evolve(ENDING, scope="every game", reason=reason)]
    return [moves, prove_ending(setups, graph)]
