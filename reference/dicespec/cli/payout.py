"""``dicespec payout``: who gets which bill at one Las Vegas casino."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from attrs import evolve
from typer import Option

from dicespec.cli import AsJson
from dicespec.cli.output import print_error, print_json
from dicespec.cli.replay import explain
from dicespec.core.errors import InputError
from dicespec.core.wording import Named, counted, dollars, joined
from dicespec.engine.text import amounts, folded, name_of, number, player_names
from dicespec.formats.referee import told
from dicespec.las_vegas import Payout, score_casino
from dicespec.las_vegas.setup import MOST_DICE


class _Any(Named):
    """Makes the events say "the casino", since its number does not matter."""

    CASINO = 1


def command(
    bills: Annotated[
        list[str], Option(metavar="LIST", help="The bills: 80k,30k or '$80,000 $30,000'.")
    ],
    dice: Annotated[
        list[str],
        Option(metavar="LIST", help="Each player's dice there: 5,3,0. A large die counts as two."),
    ],
    white: Annotated[int, Option(metavar="N", help="The white dice there.")] = 0,
    names: Annotated[
        list[str] | None, Option(metavar="LIST", help="The players, in the order of --dice.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Say who gets which bill at one Las Vegas casino, and why."""
    players = player_names(re.split("[,\u3001\uff0c]", ",".join(names))) if names else ()
    counts = _counts(",".join(dice), alone=len(players) == 1)
    if players and len(players) != len(counts):
        given = f"{counted(len(players), 'name')} for {counted(len(counts), 'count')}"
        raise InputError(f"--names must match --dice, but there are {given}")
    pile = sorted(amounts(";".join(bills)), reverse=True)
    payout = score_casino(pile, counts, white)
    happened: Sequence[Any] = payout.events

    absent = [name_of(seat, players) for seat, count in enumerate(counts) if not count]
    events = [
        *({"clause": "vegas.payout.no-dice", "message": f"{n} has no dice there."} for n in absent),
        *told((evolve(event, casino=_Any.CASINO) for event in happened), players),
    ]
    if as_json:
        fields = {"won": payout.won, "returned": payout.returned, "events": events}
        print_json({"ok": True, "bills": pile, "dice": counts, "white": white, **fields})
        return
    print(f"The casino holds {joined(map(dollars, pile))}.")
    print(*(f"  {event['message']} [{event['clause']}]" for event in events), "", sep="\n")
    print(*_result(payout, counts, white, players), "", sep="\n")
    print(*map(explain, dict.fromkeys(event["clause"] for event in events)), sep="\n")


def _counts(text: str, *, alone: bool) -> list[int]:
    """Read ``5,3,3,1``. ``5331`` is no count, unless one player is known to be ``alone``."""
    entries = re.split(" ?[,;] ?| ", folded(text, "--dice"))
    counts = [number(entry, "each entry of --dice") for entry in entries]
    if len(entries) == 1 and len(only := entries[0]) > 1 and not alone:
        raise InputError(
            f"--dice needs commas between the players: did you mean {','.join(only)}? "
            f"For one player, write {only},0"
        )
    if max(counts) > MOST_DICE + 1:  # A large die counts as two.
        print_error(f"warning: no player has {max(counts)} dice; is a comma missing in --dice?")
    return counts


def _result(payout: Payout, dice: list[int], white: int, names: tuple[str, ...]) -> Iterator[str]:
    for seat, (count, bill) in enumerate(zip(dice, payout.won, strict=True)):
        prize = dollars(bill) if bill else "nothing"
        yield f"{name_of(seat, names)} ({counted(count, 'die', 'dice')}): {prize}"
    if white:
        yield f"White ({counted(white, 'die', 'dice')}): keeps nothing"
    yield f"Returned: {joined(map(dollars, payout.returned)) if payout.returned else 'nothing'}"
