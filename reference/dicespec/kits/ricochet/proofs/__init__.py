"""The Ricochet proofs. The pass that checks a lane's moves also maps them, for the ending."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from attrs import evolve

from dicespec.engine.parts import proofs
from dicespec.engine.parts.proofs import Check, Work, missing
from dicespec.engine.parts.properties import StepInvariant
from dicespec.engine.results import Result
from dicespec.kits.ricochet import properties
from dicespec.kits.ricochet.proofs import matches, moves, turns
from dicespec.kits.ricochet.proofs.ending import ENDING, prove_ending


class Proofs(proofs.Proofs):
    main = moves.MOVES.name, ENDING.name
    opening = (
        "ricochet.setup.players",
        "ricochet.setup.lane",
        "ricochet.setup.start",
        "ricochet.setup.first",
    )
    conserved: ClassVar[Mapping[StepInvariant, tuple[str, ...]]] = {
        properties.chips_total_twenty_a_player: ("ricochet.setup.chips", "ricochet.setup.lanes")
    }
    final = (properties.the_most_chips_win_the_game,)

    def checks(self, work: Work) -> Iterator[Check]:
        yield turns.captures(work)
        yield matches.final_counts(work)
        yield matches.sweeps(work)
        yield matches.stakes(work)
        yield turns.pots(work)
        yield turns.roll_offs(work)
        yield moves.moves(work)

    def conclusions(
        self, work: Work, results: Mapping[str, Result], found: Mapping[Any, Any]
    ) -> Iterator[Result]:
        if reason := missing(results):
            yield evolve(ENDING, scope="every game", reason=reason)
        else:
            unproved = missing(results, moves.MOVES, matches.STAKES, turns.POT)
            yield prove_ending(work.setups(), None if unproved else found)
