"""What the tools know of ``scaled-minimum``."""

from collections.abc import Iterator

from attrs import evolve

from dicespec.engine.parts.oracle import Fault
from dicespec.engine.proofs import Check, Work, claim
from dicespec.formats import Record
from dicespec.kits.las_vegas import model, oracle, protocol
from dicespec.kits.las_vegas.proofs.piles import PILES, deals
from dicespec.kits.las_vegas.variant import Variant
from dicespec.las_vegas import Setup


class Oracle(oracle.Oracle):
    def box(self, setup: Setup) -> oracle.Box:
        return evolve(super().box(setup), minimum=10_000 * (setup.players + 1))

    def setup_faults(self, record: Record) -> Iterator[Fault]:
        yield from super().setup_faults(record)
        if record.rulings.get("minimum", 50_000) != 50_000:
            yield ("boulevard.scaled-minimum.amount",)


class Model(model.Model):
    def deal(self, casino: int, bill: int) -> None:
        self.cite("boulevard.scaled-minimum.amount", "vegas.deal.minimum", "vegas.deal.enough")
        super().deal(casino, bill)


SCALED = claim(
    "every_pile_meets_the_scaled_minimum", PILES.sentence, "boulevard.scaled-minimum.amount"
)


def _proofs(work: Work) -> Iterator[Check]:
    yield deals(SCALED, work.setups(("scaled-minimum",), ("extra-dice", "scaled-minimum")), work)


VARIANT = Variant(
    name="scaled-minimum", proofs=_proofs, shown_in={"boulevard.scaled-minimum": protocol.DEAL}
)
