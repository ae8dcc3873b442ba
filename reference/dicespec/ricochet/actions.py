"""What chance and the players can do. A square is enough to say which chip moves."""

from attrs import field, frozen

from dicespec.core import game
from dicespec.core.checks import whole, wrong_type


class Action(game.Action):
    """Any Ricochet action."""

    __slots__ = ()


@frozen(init=False)
class Roll(Action):
    """Chance: the pair of dice, in either order."""

    low: int
    high: int
    total: int = field(eq=False, repr=False)

    def __init__(self, one: int, other: int) -> None:
        low, high = sorted(whole(face, "a die's number", 1, 6) for face in (one, other))
        self.__attrs_init__(low, high, low + high)

    def __str__(self) -> str:
        return f"roll {self.low} {self.high}"


def _a_square(square: int) -> int:
    return whole(square, "a square", 0)


def _pips(pips: int) -> int:
    return whole(pips, "the pips of a move", 1, 12)


@frozen
class Move(Action):
    """Choice: the chip on ``square`` moves so many ``pips``. On its own, that is the total."""

    square: int = field(converter=_a_square)
    pips: int = field(converter=_pips)

    def __str__(self) -> str:
        return f"move {self.square}+{self.pips}"


@frozen(cache_hash=True)
class Split(Action):
    """Choice: two chips take one die each, in this order."""

    first: Move
    second: Move

    def __attrs_post_init__(self) -> None:
        for half in (self.first, self.second):
            if not isinstance(half, Move):
                raise wrong_type(half, "each half of a split", "a Move")

    def __str__(self) -> str:
        return f"{self.first} {self.second.square}+{self.second.pips}"


@frozen
class TakePot(Action):
    """Choice: take the POT instead of moving."""

    def __str__(self) -> str:
        return "take-pot"


@frozen
class Pass(Action):
    """Choice: lose the turn."""

    def __str__(self) -> str:
        return "pass"


Choice = Move | Split | TakePot | Pass
Chance = Roll
