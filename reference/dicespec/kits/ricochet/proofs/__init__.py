"""The Ricochet proofs. One pass over a lane's positions checks the moves and maps them."""

from collections.abc import Sequence

from attrs import evolve

from dicespec.engine.parts import proofs
from dicespec.engine.parts.proofs import Work
from dicespec.engine.results import Result
from dicespec.kits.ricochet.proofs.ending import ENDING, prove_ending
from dicespec.kits.ricochet.proofs.moves import prove_moves
from dicespec.ricochet import Setup


class Proofs(proofs.Proofs):
    def prove(self, setups: Sequence[Setup], work: Work) -> list[Result]:
        """Decide the claims for these set-ups, which differ only in the number of players."""
        moves, graph = prove_moves(setups[0], work)
        if moves.verdict == "refuted":
            reason = "This rests on the claim about moves, which is refuted."
            return [moves, evolve(ENDING, scope="every game", reason=reason)]
        return [moves, prove_ending(setups, graph)]
