"""What the tools know of ``solitaire``, beyond what ``rivals`` says."""

from functools import partial

from dicespec.engine.proofs import SETUPS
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


Layout, Picture = rivals.Layout, rivals.Picture


VARIANT = Variant(
    name="solitaire",
    proofs=partial(rivals.proofs, "solitaire", ["boulevard.solitaire.opening"]),
    borrowed=rivals.borrowed,
    also_proved={SETUPS: ["boulevard.solitaire.players", "boulevard.solitaire.combinations"]},
    shown_in=rivals.shown_in(SOLITAIRE.section),
)
