"""The set-up: what is in the box, who plays, on which lane, and under which readings."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal

from attrs import field, frozen

from dicespec.core import checks, house
from dicespec.core.errors import RuleViolation

#: Two to four play [ricochet.setup.players].
FEWEST_PLAYERS = 2
MOST_PLAYERS = 4

#: The chips that each player begins with [ricochet.setup.chips].
CHIPS = 20

#: The lanes in each player's section [ricochet.setup.lanes].
LANES = 5

#: A lane has one letter for each square, from START to GREEN.
START, WHITE, BLUE, RED, PURPLE, ORANGE, GREEN = "SWBRPOG"
NAMES = {name[0]: name for name in ("START", "WHITE", "BLUE", "RED", "PURPLE", "ORANGE", "GREEN")}
DEFAULT_LANE = "SWWWBBRWWPPWOWPWG"

#: What a house rule may decide, and the clauses that the usual answer carries out.
POINTS: Mapping[str, tuple[str, ...]] = {
    "allows": (),
    "landing": ("ricochet.move.forward", "ricochet.move.ricochet", "ricochet.move.double-line"),
    "captured": ("ricochet.blue.capture", "ricochet.blue.reserve"),
    "next_seat": ("ricochet.turn.order",),
    "spoils": ("ricochet.match.spoils",),
    "next_starter": ("ricochet.match.starter",),
    "winners": ("ricochet.end.most-chips", "ricochet.end.shared"),
}


def a_lane(lane: str) -> str:
    """Accept a lane that no ricochet can run out of (:clause:`ricochet.setup.lane-shape`)."""
    if not isinstance(lane, str):
        raise checks.wrong_type(lane, "the lane", "a text such as " + DEFAULT_LANE)
    if not re.fullmatch("S[WBRPO]{11,29}G", lane):
        shape = "a lane has 11 to 29 letters of WBRPO between an S and a G"
        raise RuleViolation("ricochet.setup.lane-shape", f"{shape}; {checks.shown(lane)} does not")
    return lane


def _variants(rules: Iterable[str]) -> tuple[str, ...]:
    return house.variants_of("ricochet", rules, built_in=())


@frozen(cache_hash=True)
class Setup:
    """A game of Ricochet before it starts. One that cannot be played raises ``RuleViolation``.

    Two to four play (:clause:`ricochet.setup.players`), on this project's lane unless another
    is given (:clause:`ricochet.setup.lane`). Naming ``first`` replaces the roll-off
    (:clause:`ricochet.setup.first`). The other keywords are the spec's switches.
    """

    players: int = field(converter=checks.a_number_of_players)
    variants: tuple[str, ...] = field(default=(), converter=_variants)
    first: int | None = field(default=None, converter=checks.a_first_seat, kw_only=True)
    lane: str = field(default=DEFAULT_LANE, converter=a_lane, kw_only=True)
    passing: Literal["when-stuck", "allowed"] = checks.reading("when-stuck")
    lone_seven: Literal["lose-turn", "use-total"] = checks.reading("lose-turn")
    pot_in_purple: Literal["allowed", "must-move"] = checks.reading("allowed")
    blue_capture: Literal["any-square", "same-square"] = checks.reading("any-square")
    match_pot: Literal["stays", "to-winner"] = checks.reading("stays")
    next_starter: Literal["next-seat", "winner"] = checks.reading("next-seat")
    refill: Literal["each-match", "never"] = checks.reading("each-match")
    dead_match: Literal["void", "stall"] = checks.reading("void")
    chips: int = checks.number("chips", CHIPS, LANES, 100)
    overshoot: Literal["ricochets", "optional", "total-only"] = checks.reading("ricochets")
    last_sweep: Literal["all", "keeps-greens", "no-pot"] = checks.reading("all")
    house_rules: tuple[house.HouseRule, ...] = field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "house_rules", house.house_rules(self.variants))
        if not FEWEST_PLAYERS <= self.players <= MOST_PLAYERS:
            allowed = f"this game is for {FEWEST_PLAYERS} to {MOST_PLAYERS} players"
            raise RuleViolation("ricochet.setup.players", f"{allowed}, not {self.players}")
        if self.first is not None and self.first not in range(self.players):
            reason = f"there is no seat {self.first} to start the game"
            raise RuleViolation("ricochet.setup.first", reason)
