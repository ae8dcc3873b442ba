"""``solitaire``: one player against five rival colours, as the ``lasvegas`` package plays it."""

from dicespec.las_vegas import solo
from dicespec.las_vegas.boulevard.events import RivalDrawn, RivalRolled
from dicespec.las_vegas.setup import Ruleset
from dicespec.las_vegas.solo import Rival, Rivals, refuse_company


class DrawingRival(solo.DrawingRival):
    """The bills are dealt, and no rival has opened the round."""

    __slots__ = ()
    clause = "boulevard.solitaire.opening"


class RivalRolling(solo.RivalRolling):
    """This rival has been drawn."""

    __slots__ = ()
    clause = "boulevard.solitaire.opening"


def extend(ruleset: Ruleset) -> None:
    """Seat one player (:clause:`boulevard.solitaire.players`).

    Only ``big-bills`` may join (:clause:`boulevard.solitaire.combinations`). Five rivals win bills
    (:clause:`boulevard.solitaire.rivals`), and one opens (:clause:`boulevard.solitaire.opening`).

    The rest is the base game. The whole hand is rolled (:clause:`boulevard.solitaire.roll`) and
    placed by number (:clause:`boulevard.solitaire.place`) until it is empty
    (:clause:`boulevard.solitaire.play-on`), and the richest colour wins
    (:clause:`boulevard.solitaire.winner`).
    """
    refuse_company(ruleset, "solitaire", "boulevard.solitaire.combinations")
    ruleset.seats = 1, 1, "boulevard.solitaire.players"
    own_clauses = DrawingRival, RivalRolling, RivalDrawn, RivalRolled
    Rivals(len(Rival), 1, "boulevard.solitaire.rivals", *own_clauses).join(ruleset)
