"""What chance and the players can do in the base game."""

from collections.abc import Iterable

from attrs import field, frozen

from dicespec.core import game
from dicespec.core.caching import shared
from dicespec.core.checks import listed, whole
from dicespec.core.errors import InputError
from dicespec.core.wording import Named
from dicespec.las_vegas.dice import Die, Hand, a_number, hand_of


class Action(game.Action):
    """Any Las Vegas action."""

    __slots__ = ()


def a_bill(value: int) -> int:
    """Accept an amount in dollars, or a variant's named bill."""
    return value if isinstance(value, Named) else whole(value, "a bill", 1)


def _ascending(dice: Iterable[Die | int]) -> tuple[Die, ...]:
    rolled = [die if isinstance(die, Die) else Die(die) for die in listed(dice, "a roll")]
    if not rolled:
        raise InputError("a roll needs at least one die")
    return tuple(sorted(rolled))


@frozen
class Deal(Action):
    """Chance: the next bill dealt."""

    bill: int = field(converter=a_bill)

    def __str__(self) -> str:
        return f"deal {self.bill}"


@frozen(cache_hash=True)
class Roll(Action):
    """Chance: the dice in hand, in any order. A bare number is a plain die."""

    dice: tuple[Die, ...] = field(converter=_ascending)
    hand: Hand = field(init=False, eq=False, repr=False)
    numbers: tuple[int, ...] = field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "hand", shared(hand_of(self.dice)))
        object.__setattr__(self, "numbers", shared(tuple(sorted({die.face for die in self.dice}))))

    def __str__(self) -> str:
        return " ".join(["roll", *map(str, self.dice)])


@frozen
class Place(Action):
    """Choice: put every die that shows this number on its casino."""

    number: int = field(converter=a_number)

    def __str__(self) -> str:
        return f"place {self.number}"


@frozen
class Pass(Action):
    """Never legal. It exists so that an attempt to pass is refused with its clause."""

    def __str__(self) -> str:
        return "pass"
