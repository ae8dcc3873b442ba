"""What the tools know of ``big-bills``."""

from attrs import evolve

from dicespec.engine.proofs import SETUPS
from dicespec.kits.las_vegas import oracle, protocol
from dicespec.kits.las_vegas.oracle import Box, descending
from dicespec.kits.las_vegas.variant import Variant
from dicespec.las_vegas import Setup


class Oracle(oracle.Oracle):
    def box(self, setup: Setup) -> Box:
        boxed = super().box(setup)
        bills = descending([*boxed.bills, *[100_000] * 5])
        return evolve(boxed, bills=bills).citing(100_000, "boulevard.big-bills.deck")


VARIANT = Variant(
    name="big-bills",
    also_proved={SETUPS: ["boulevard.big-bills.deck"]},
    shown_in={"boulevard.big-bills.deck": protocol.DECK},
)
