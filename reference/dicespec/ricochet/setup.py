"""The set-up: who plays, on which lane, under which readings of the rules."""

import re
from collections.abc import Iterable
from typing import Literal

from attrs import field, frozen

from dicespec.core.checks import (
    a_first_seat,
    a_number_of_players,
    is_reading,
    listed,
    one_of,
    shown,
    within,
    wrong_type,
)
from dicespec.core.errors import RuleViolation

#: Two to four play [ricochet.setup.players].
FEWEST_PLAYERS = 2
MOST_PLAYERS = 4

#: The chips that each player begins with [ricochet.setup.chips].
CHIPS = 20

#: The lanes in each player's section [ricochet.setup.lanes]. ``lane`` has their squares.
LANES = 5


START, WHITE, BLUE, RED, PURPLE, ORANGE, GREEN = "SWBRPOG"
NAMES = {
    START: "START",
    WHITE: "WHITE",
    BLUE: "BLUE",
    RED: "RED",
    PURPLE: "PURPLE",
    ORANGE: "ORANGE",
    GREEN: "GREEN",
}

DEFAULT_LANE = "SWWWBBRWWPPWOWPWG"


def a_lane(lane: str) -> str:
    """Accept a lane that no ricochet can run out of (:clause:`ricochet.setup.lane-shape`)."""
    if not isinstance(lane, str):
        raise wrong_type(lane, "the lane", "a text such as " + DEFAULT_LANE)
    if not re.fullmatch("S[WBRPO]{11,29}G", lane):
        raise RuleViolation(
            "ricochet.setup.lane-shape",
            f"a lane has 11 to 29 letters of WBRPO between an S and a G; {shown(lane)} does not",
        )
    return lane


def _no_variants(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(one_of(name, (), "Ricochet variant") for name in listed(names, "variants"))


def _chips(chips: int) -> int:
    return within(chips, "chips", LANES, 100)


@frozen(cache_hash=True)
class Setup:
    """A game of Ricochet before it starts. One that cannot be played raises ``RuleViolation``.

    Two to four play (:clause:`ricochet.setup.players`), on this project's lane unless another
    is given (:clause:`ricochet.setup.lane`). Naming ``first`` replaces the roll-off
    (:clause:`ricochet.setup.first`). The other keywords are the spec's switches.
    """

    players: int = field(converter=a_number_of_players)
    variants: tuple[str, ...] = field(default=(), converter=_no_variants)
    first: int | None = field(default=None, converter=a_first_seat, kw_only=True)
    lane: str = field(default=DEFAULT_LANE, converter=a_lane, kw_only=True)
    passing: Literal["when-stuck", "allowed"] = field(
        default="when-stuck", validator=is_reading, kw_only=True
    )
    lone_seven: Literal["lose-turn", "use-total"] = field(
        default="lose-turn", validator=is_reading, kw_only=True
    )
    pot_in_purple: Literal["allowed", "must-move"] = field(
        default="allowed", validator=is_reading, kw_only=True
    )
    blue_capture: Literal["any-square", "same-square"] = field(
        default="any-square", validator=is_reading, kw_only=True
    )
    match_pot: Literal["stays", "to-winner"] = field(
        default="stays", validator=is_reading, kw_only=True
    )
    next_starter: Literal["next-seat", "winner"] = field(
        default="next-seat", validator=is_reading, kw_only=True
    )
    refill: Literal["each-match", "never"] = field(
        default="each-match", validator=is_reading, kw_only=True
    )
    dead_match: Literal["void", "stall"] = field(default="void", validator=is_reading, kw_only=True)
    chips: int = field(default=CHIPS, converter=_chips, kw_only=True)
    overshoot: Literal["ricochets", "optional"] = field(
        default="ricochets", validator=is_reading, kw_only=True
    )

    def __attrs_post_init__(self) -> None:
        if not FEWEST_PLAYERS <= self.players <= MOST_PLAYERS:
            raise RuleViolation(
                "ricochet.setup.players",
                f"this game is for {FEWEST_PLAYERS} to {MOST_PLAYERS} players, not {self.players}",
            )
        if self.first is not None and self.first not in range(self.players):
            raise RuleViolation(
                "ricochet.setup.first", f"there is no seat {self.first} to start the game"
            )
