"""Players' names, in any script."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from dicespec.core.checks import listed, shown, whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.wording import joined
from dicespec.formats.text import folded, printable, runs_on

LONGEST_NAME = 100
MOST_NAMES = 100


def player_names(names: Iterable[str]) -> tuple[str, ...]:
    """Tidy the players' names. Refuse any that could not be shown, or told from another."""
    given = listed(names, "the names")
    whole(len(given), "the number of players", 0, MOST_NAMES)
    seen: dict[str, str] = {}
    for name in map(_tidy, given):
        key = _key(name)
        if not key:
            raise InputError("a player's name cannot be empty")
        if key in seen:
            raise InputError(f"two players have one name: {shown(seen[key])} and {shown(name)}")
        seen[key] = name
    return tuple(seen.values())


def _tidy(name: object) -> str:
    if not isinstance(name, str):
        raise wrong_type(name, "a player's name", "a text")
    spaced = " ".join(name.split())
    if len(spaced) > LONGEST_NAME:
        raise InputError(f"the name {shown(name)} is longer than {LONGEST_NAME} characters")
    if printable(spaced) != spaced:
        raise InputError(f"the name {shown(name)} holds a control character")
    if runs_on(spaced):
        raise InputError(f"the name {shown(name)} is two names, joined by curly quotes")
    return unicodedata.normalize("NFC", spaced)


def _key(name: object) -> str:
    # Capitals are compared, less the Turkish dot, so that each form of i matches either capital.
    return folded(name, "a player's name").upper().replace("I\u0307", "I").replace("\u2019", "'")


def name_of(seat: int, names: Sequence[str]) -> str:
    """Call a seat as the events do."""
    return names[seat] if names else f"Seat {seat}"


def seat_of(name: object, names: Sequence[str], players: int) -> int:
    """Find the seat of a player's name, or of ``Seat 0``."""
    key, keys = _key(name), [_key(known) for known in names]
    if key in keys:
        return keys.index(key)
    if found := re.fullmatch(r"SEAT ?(\d)", key):
        if int(found[1]) >= players:
            raise InputError(f"there is no seat {found[1]}; seats count from 0")
        return int(found[1])
    if not names:
        raise InputError(
            f"unknown player {shown(name)}; list the names in 'players', "
            f"or write 'Seat 0' and so on"
        )
    near = get_close_matches(key, keys, n=1)
    hint = (
        f"did you mean {names[keys.index(near[0])]!r}?"
        if near
        else f"'players' has {joined(names)}"
    )
    raise InputError(f"unknown player {shown(name)}; {hint}")
