"""The lane: one letter for each square, from START to GREEN."""

import re

from dicespec.core.checks import shown, wrong_type
from dicespec.core.errors import RuleViolation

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
