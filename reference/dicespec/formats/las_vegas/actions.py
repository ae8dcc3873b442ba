"""Read Las Vegas actions."""

import re

from dicespec.core.caching import remembered
from dicespec.core.checks import shown
from dicespec.core.errors import InputError
from dicespec.formats.text import amount, folded, number, slug
from dicespec.formats.verbs import Verbs, alone, words
from dicespec.las_vegas import PLAIN, WHITE, WHITE_DIE, Deal, Die, Pass, Place, Roll, boulevard
from dicespec.las_vegas.actions import a_number
from dicespec.las_vegas.dice import Colour, Kind

_KINDS = {
    kind.mark: kind
    for kind in (
        PLAIN,
        WHITE_DIE,
        boulevard.LARGE,
        boulevard.KICKER,
        *boulevard.RIVAL_DICE.values(),
    )
}


@remembered  # The rules remember recent rolls, which take less room if they share their dice.
def read_die(text: str) -> Die:
    """Read ``5`` or ``5w``."""
    found = re.fullmatch(r"(\d{1,9})(.*)", text)
    if not found or found[2] not in _KINDS:
        raise InputError(
            f"{shown(text)} is no die; write a number, then w, b, k or r1 to r5 if any"
        )
    return Die(a_number(int(found[1])), _KINDS[found[2]])


def read_dice(text: object, name: str = "a roll") -> list[Die]:
    """Read ``1 1w 5``."""
    return [read_die(word) for word in words(folded(text, name))]


def read_kick(text: object) -> boulevard.Kick:
    """Read ``1``, ``1b`` or ``w``."""
    die = folded(text, "a kicker's target")
    if die == WHITE_DIE.mark:
        return boulevard.Kick(WHITE)
    kind = boulevard.LARGE if die.endswith(boulevard.LARGE.mark) else PLAIN
    return boulevard.Kick(number(die.removesuffix(kind.mark), "the seat to kick"), kind)


def target(colour: Colour, kind: Kind) -> str:
    """Write what ``read_kick`` reads."""
    return str(boulevard.Kick(colour, kind)).removeprefix("kick ")


VERBS: Verbs = {
    "deal": lambda rest: Deal(boulevard.RAINBOW if rest == "rainbow" else amount(rest)),
    "roll": lambda rest: Roll(read_dice(rest)),
    "place": lambda rest: Place(number(rest, "the number to place")),
    "pass": alone(Pass()),
    "slot": lambda rest: boulevard.Slot(number(rest, "the number to place")),
    "kick": read_kick,
    "bonus-card": lambda rest: boulevard.DealBonusCard(amount(rest, "a bonus card")),
    "action-card": lambda rest: boulevard.DealActionCard(slug(rest, "an action card")),
    "reroll": alone(boulevard.Reroll()),
    "take-back": lambda rest: boulevard.TakeBack(number(rest, "the casino")),
    "rival": lambda rest: boulevard.DrawRival(number(rest, "the rival")),
}
