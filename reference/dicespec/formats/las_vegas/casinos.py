"""Read the casinos of a Las Vegas position."""

from typing import Any

from dicespec.core.chance import FACES
from dicespec.core.checks import listed
from dicespec.core.errors import InputError, RuleViolation
from dicespec.formats.fields import count, each, table
from dicespec.formats.las_vegas.actions import read_dice
from dicespec.formats.text import amount
from dicespec.las_vegas import PLAIN, WHITE, WHITE_DIE, Casino, Die, Setup
from dicespec.las_vegas.boulevard import LARGE, RAINBOW, RIVAL_DICE
from dicespec.las_vegas.dice import Bet
from dicespec.las_vegas.events import casino_name
from dicespec.las_vegas.state import Bills, largest_first


def read_bills(value: object, name: str) -> Bills:
    """Read a list of amounts."""
    return largest_first(amount(bill) for bill in listed(value, name))


def read_casinos(setup: Setup, value: object, blank: list[dict[str, Any]]) -> tuple[Casino, ...]:
    """Read every casino. ``blank`` is the view of the empty ones, which names their fields."""
    given, numbers = listed(value, "'casinos'"), setup.ruleset.casinos
    if len(given) != len(numbers):
        raise RuleViolation(
            "vegas.setup.casinos", f"this game has {len(numbers)} casinos, not {len(given)}"
        )
    return tuple(
        _casino(setup, number, table(fields, casino_name(number), known))
        for number, fields, known in zip(numbers, given, blank, strict=True)
    )


def _casino(setup: Setup, number: int, fields: dict[str, Any]) -> Casino:
    bills = read_bills(fields.get("bills", ()), "'bills'")
    rainbows = (RAINBOW,) * count(fields.get("rainbows", 0), "'rainbows'")
    bets = _counted(setup, number, fields) if number in FACES else _listed(setup, fields)
    if "phantom" not in setup.variants and any(bet.colour == WHITE for bet in bets):
        raise RuleViolation("vegas.phantom.share", "only the phantom variant has white dice")
    return Casino(bills + rainbows, tuple(sorted(bets)))


def _counted(setup: Setup, number: int, fields: dict[str, Any]) -> list[Bet]:
    dice = each(fields, "dice", count, [0] * setup.players)
    large = each(fields, "large", count, [0] * setup.players)
    bets = [Bet(WHITE, Die(number, WHITE_DIE))] * count(fields.get("white", 0), "'white'")
    for seat in range(setup.players):
        plain = dice[seat] - LARGE.weight * large[seat]
        if plain < 0:
            raise RuleViolation(
                "boulevard.large-dice.weight", "a large die counts as two in 'dice'"
            )
        bets += [Bet(seat, Die(number))] * plain + [Bet(seat, Die(number, LARGE))] * large[seat]
    rivals = each(fields, "rivals", count, [0] * len(RIVAL_DICE))
    for (rival, kind), placed in zip(RIVAL_DICE.items(), rivals, strict=True):
        bets += [Bet(rival, Die(number, kind))] * placed
    return bets


def _listed(setup: Setup, fields: dict[str, Any]) -> list[Bet]:
    own: list[list[Die]] = each(fields, "faces", read_dice, [[] for _ in range(setup.players)])
    white = read_dice(fields.get("white_faces", ""), "'white_faces'")
    for die in (die for dice in own for die in dice):
        if die.kind.colour is not None or die.kind not in setup.ruleset.hand:
            raise RuleViolation("vegas.setup.dice", f"no player owns a {die.kind.name} die")
    if any(die.kind not in {PLAIN, WHITE_DIE} for die in white):
        raise InputError("'white_faces' can hold only white dice")
    return [
        *(Bet(seat, die) for seat, dice in enumerate(own) for die in dice),
        *(Bet(WHITE, Die(die.face, WHITE_DIE)) for die in white),
    ]
