"""The fields of a view, for a type checker. ``spec/notation.md`` says what they mean."""

from typing import NotRequired, TypedDict

from dicespec.core.game import Expects


class _View(TypedDict):
    turn: int | None
    expects: Expects
    roll: str | None
    winners: list[int]


class CasinoView(TypedDict):
    """One of a Las Vegas view's ``casinos``."""

    bills: list[int]
    dice: list[int]
    white: int
    large: NotRequired[list[int]]
    faces: NotRequired[list[str]]
    white_faces: NotRequired[str]
    rainbows: NotRequired[int]
    rivals: NotRequired[list[int]]


class _Kick(TypedDict):
    casino: int
    kickers: int
    targets: list[str]


class LasVegasView(_View):
    """What ``view`` gives for Las Vegas. A variant's fields are there only if it is in play."""

    round: int
    casinos: list[CasinoView]
    hands: list[int]
    white: list[int]
    won: list[list[int]]
    money: list[int]
    large: NotRequired[list[int]]
    kickers: NotRequired[list[int]]
    kick: NotRequired[_Kick | None]
    bonus_cards: NotRequired[list[int]]
    bonus: NotRequired[list[int]]
    action_cards: NotRequired[list[str]]
    rival: NotRequired[int | None]
    rival_hands: NotRequired[list[int]]
    rival_won: NotRequired[list[list[int]]]
    rival_money: NotRequired[list[int]]


class RicochetView(_View):
    """What ``view`` gives for Ricochet."""

    chips: list[list[int]]
    greens: list[int]
    reserve: list[int]
    pot: int
    finisher: int | None
