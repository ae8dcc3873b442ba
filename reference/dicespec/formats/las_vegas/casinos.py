"""Lay out the casinos of a Las Vegas position."""

from dicespec.core.chance import FACES
from dicespec.core.errors import RuleViolation
from dicespec.formats.compare import numbered
from dicespec.formats.fields import Fields, each
from dicespec.formats.las_vegas.actions import read_dice
from dicespec.las_vegas import WHITE, WHITE_DIE, Casino, Die, Setup
from dicespec.las_vegas.boulevard import LARGE, RAINBOW, RIVAL_DICE
from dicespec.las_vegas.dice import Bet


def lay_casinos(setup: Setup, given: Fields | list[Fields]) -> tuple[Casino, ...]:
    """Lay out a list of all the casinos, or a table of some by their numbers."""
    numbers = setup.ruleset.casinos
    if isinstance(given, list) and len(given) != len(numbers):
        raise RuleViolation(
            "vegas.setup.casinos", f"this game has {len(numbers)} casinos, not {len(given)}"
        )
    casinos = numbered(given)
    return tuple(_casino(setup, number, casinos.get(str(int(number)), {})) for number in numbers)


def _casino(setup: Setup, number: int, fields: Fields) -> Casino:
    bills = tuple(fields.get("bills", ()))
    rainbows = (RAINBOW,) * fields.get("rainbows", 0)
    bets = _counted(setup, number, fields) if number in FACES else _listed(setup, fields)
    if "phantom" not in setup.variants and any(bet.colour == WHITE for bet in bets):
        raise RuleViolation("vegas.phantom.share", "only the phantom variant has white dice")
    return Casino(bills + rainbows, tuple(sorted(bets)))


def _counted(setup: Setup, number: int, fields: Fields) -> list[Bet]:
    dice = each(fields, "dice", [0] * setup.players)
    large = each(fields, "large", [0] * setup.players)
    bets = [Bet(WHITE, Die(number, WHITE_DIE))] * fields.get("white", 0)
    for seat in range(setup.players):
        plain = dice[seat] - LARGE.weight * large[seat]
        if plain < 0:
            raise RuleViolation(
                "boulevard.large-dice.weight", "a large die counts as two in 'dice'"
            )
        bets += [Bet(seat, Die(number))] * plain + [Bet(seat, Die(number, LARGE))] * large[seat]
    rivals = each(fields, "rivals", [0] * len(RIVAL_DICE))
    for (rival, kind), placed in zip(RIVAL_DICE.items(), rivals, strict=True):
        bets += [Bet(rival, Die(number, kind))] * placed
    return bets


def _listed(setup: Setup, fields: Fields) -> list[Bet]:
    own = [read_dice(faces) for faces in each(fields, "faces", [""] * setup.players)]
    for die in (die for dice in own for die in dice):
        if die.kind.colour is not None or die.kind not in setup.ruleset.hand:
            raise RuleViolation("vegas.setup.dice", f"no player owns a {die.kind.name} die")
    return [
        *(Bet(seat, die) for seat, dice in enumerate(own) for die in dice),
        *(Bet(WHITE, die) for die in read_dice(fields.get("white_faces", ""))),
    ]
