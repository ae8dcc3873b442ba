"""What the tools know of ``solitaire``, beyond what ``rivals`` says."""

from dicespec.kits.las_vegas.variants import rivals
from dicespec.las_vegas.boulevard.solitaire import DrawingRival, RivalRolling

SOLITAIRE = rivals.Game("boulevard.solitaire", 5, DrawingRival, RivalRolling)


class Notation(rivals.Notation):
    own = SOLITAIRE


class Oracle(rivals.Oracle):
    own = SOLITAIRE


class Model(rivals.Model):
    own = SOLITAIRE


class Properties(rivals.Properties):
    own = SOLITAIRE


class GameProtocol(rivals.GameProtocol):
    own = SOLITAIRE


Layout, Positions, Picture = rivals.Layout, rivals.Positions, rivals.Picture
