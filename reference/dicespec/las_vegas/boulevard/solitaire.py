"""``solitaire``: one player against five rival colours, as the ``lasvegas`` package plays it."""

from attrs import evolve

from dicespec.las_vegas import rivals
from dicespec.las_vegas.boulevard.events import RivalDrawn, RivalRolled
from dicespec.las_vegas.rivals import Rival, Rivals, refuse_company
from dicespec.las_vegas.ruleset import Ruleset, Seats
from dicespec.las_vegas.setup import Setup


class DrawingRival(rivals.DrawingRival):
    """The bills are dealt, and no rival has opened the round."""

    __slots__ = ()
    clause = "boulevard.solitaire.opening"


class RivalRolling(rivals.RivalRolling):
    """This rival has been drawn."""

    __slots__ = ()
    clause = "boulevard.solitaire.opening"


def extend(ruleset: Ruleset, setup: Setup) -> Ruleset:
    """Seat one player (:clause:`boulevard.solitaire.players`).

    Only ``big-bills`` may join (:clause:`boulevard.solitaire.combinations`). Five rivals win bills
    (:clause:`boulevard.solitaire.rivals`), and one opens (:clause:`boulevard.solitaire.opening`).

    The rest is the base game. The whole hand is rolled (:clause:`boulevard.solitaire.roll`) and
    placed by number (:clause:`boulevard.solitaire.place`) until it is empty
    (:clause:`boulevard.solitaire.play-on`), and the richest colour wins
    (:clause:`boulevard.solitaire.winner`).
    """
    refuse_company(setup, "solitaire", "boulevard.solitaire.combinations")
    five = Rivals(
        count=len(Rival),
        openers=1,
        clause="boulevard.solitaire.rivals",
        drawing=DrawingRival,
        rolling=RivalRolling,
        drawn=RivalDrawn,
        rolled=RivalRolled,
    )
    return five.join(evolve(ruleset, seats=Seats(1, 1, "boulevard.solitaire.players")))
