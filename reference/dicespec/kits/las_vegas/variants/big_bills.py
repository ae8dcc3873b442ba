"""What the tools know of ``big-bills``."""

from attrs import evolve

from dicespec.engine.parts.proofs import SETUPS
from dicespec.formats import Record
from dicespec.kits.las_vegas import oracle, proofs, properties, protocol
from dicespec.kits.las_vegas.oracle import Box, box, descending
from dicespec.las_vegas import Setup, State
from dicespec.las_vegas.dice import Kind


class Oracle(oracle.Oracle):
    def box(self, setup: Setup) -> Box:
        boxed = super().box(setup)
        return evolve(boxed, bills=descending([*boxed.bills, *[100_000] * 5]))

    def boxed_by(self, piece: int | Kind) -> str:
        return "boulevard.big-bills.deck" if piece == 100_000 else super().boxed_by(piece)


class Properties(properties.Properties):
    def check_opening(self, record: Record, state: State) -> list[str]:
        boxed, clause = box(state.setup).bills, "boulevard.big-bills.deck"
        properties.check_count("$100,000 bills", state.deck, boxed, 100_000, clause)
        return [clause, *super().check_opening(record, state)]


class GameProtocol(protocol.GameProtocol):
    def about_the_deck(self) -> set[str]:
        return super().about_the_deck() | {"boulevard.big-bills.deck"}

    def shown_in(self) -> dict[str, str]:
        return super().shown_in() | {"boulevard.big-bills": protocol.DEAL}


class Proofs(proofs.Proofs):
    def also_claimed(self) -> list[tuple[str, str]]:
        return [*super().also_claimed(), (SETUPS.name, "boulevard.big-bills.deck")]
