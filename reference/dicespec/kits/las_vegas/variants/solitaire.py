"""What the tools know of ``solitaire``, beyond what ``rivals`` says."""

from collections.abc import Iterator

from dicespec.engine.parts.proofs import SETUPS, Check, Work
from dicespec.kits.las_vegas.variant import Variant
from dicespec.kits.las_vegas.variants import rivals
from dicespec.las_vegas.boulevard.solitaire import DrawingRival, RivalRolling

SOLITAIRE = rivals.Game("boulevard.solitaire", 5, DrawingRival, RivalRolling)


class Notation(rivals.Notation):
    own = SOLITAIRE


class Oracle(rivals.Oracle):
    own = SOLITAIRE


class Model(rivals.Model):
    own = SOLITAIRE


class Proofs(rivals.Proofs):
    def also_claimed(self) -> list[tuple[str, str]]:
        return [
            *super().also_claimed(),
            (SETUPS.name, "boulevard.solitaire.players"),
            (SETUPS.name, "boulevard.solitaire.combinations"),
        ]

    def checks(self, work: Work) -> Iterator[Check]:
        yield from super().checks(work)
        yield rivals.opening_check("solitaire", work, "boulevard.solitaire.opening")


Layout, Picture = rivals.Layout, rivals.Picture


VARIANT = Variant(name="solitaire", shown_in=rivals.shown_in(SOLITAIRE.section))
