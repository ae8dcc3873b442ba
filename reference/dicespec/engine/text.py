"""Text as people type it, and as it may safely be shown."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from dicespec.core.checks import listed, shown, whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.wording import joined

MAX_BYTES = 2 * 2**20
#: No action or name comes near this, and normalising a text can take quadratic time.
LONGEST_TEXT = 1_000
LONGEST_NAME = 100
MOST_NAMES = 100

_AMOUNT = re.compile(r"\$? ?(\d{1,13}|\d{1,3}(?:[, _]\d{3}){1,4}) ?(k?)")
# A comma that may mark thousands, but not the one between two round sums: 80_000,100_000.
_TWO_WAYS = re.compile(r"(?!_000,\d{3}_000)(\b\d{1,3}|_\d{3}),\d{3}(?![\dk])")
# Control characters, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Marks that a word processor or a copy from a page leaves behind, and that nobody can see.
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff]")
_DASH = re.compile("[\u2010-\u2015\u2212]")
# A typographer's quote that closes what none opened, and then another: the double, or the single.
_CURLY = "\u201c-\u201f\xab\xbb\u2033\uff02", "\u2018-\u201b\u2032\uff07"
_RUN_ON = re.compile("|".join(rf"[^{q}]*[{q}](?:\s*,.*|\s+)[{q}]" for q in _CURLY))


def decoded(data: object, name: str) -> str:
    """Return text with no byte-order mark and with plain line ends, from text or UTF-8."""
    if not isinstance(data, str | bytes):
        raise wrong_type(data, name, "text or bytes")
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is too large: the limit is {MAX_BYTES // 2**20} MiB")
    text = data if isinstance(data, str) else data.decode(errors="surrogateescape")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    # A byte that is not UTF-8 has become a surrogate, and UTF-16 shows by its NULs.
    if stray := re.search("[\0\ud800-\udfff]", text):
        line = text.count("\n", 0, stray.start()) + 1
        advice = "if it is UTF-16, Windows-1252 or the like, save it as UTF-8"
        raise InputError(f"{name} is not UTF-8 text (line {line}); {advice}")
    return text


def folded(text: object, name: str) -> str:
    """Fold away letter case, extra spaces and look-alike forms of a character."""
    if not isinstance(text, str):
        raise wrong_type(text, name, "a text")
    clean = " ".join(text.split())
    if len(clean) > LONGEST_TEXT:
        raise InputError(f"{name} is longer than {LONGEST_TEXT:,} characters: {shown(text)}")
    if not clean.isascii():
        clean = unicodedata.normalize("NFKC", _INVISIBLE.sub("", clean)).casefold()
        clean = " ".join(_DASH.sub("-", unicodedata.normalize("NFKC", clean)).split())
    return clean.lower()


def slug(text: object, name: str) -> str:
    """Read ``Las Vegas`` or ``las_vegas`` as ``las-vegas``."""
    return re.sub("[ _-]+", "-", folded(text, name))


def number(text: str, name: str) -> int:
    """Read a whole number that is written in digits."""
    if not re.fullmatch(r"\d{1,13}", text):
        raise InputError(f"{name} must be a whole number, not {shown(text)}")
    return int(text)


def amount(value: object, name: str = "a bill", low: int = 1) -> int:
    """Read ``50000``, ``$50,000`` or ``50k``."""
    if not isinstance(value, str):
        return whole(value, name, low)
    found = _AMOUNT.fullmatch(folded(value, name))
    if not found:
        raise InputError(f"{name} must be an amount such as 50000 or 50k, not {shown(value)}")
    return whole(int(re.sub("[, _]", "", found[1])) * (1000 if found[2] else 1), name, low)


def amounts(text: str) -> list[int]:
    """Read a list in which a comma may part two amounts or the thousands of one.

    ``80,000,30,000`` can mean only one thing. ``80,100`` can mean two, and is refused.
    So is ``80,30,10k``, in which the ``k`` may be meant for all.
    """
    # No bill starts with 0, so three digits that do are part of the bill before.
    text = re.sub(r"(?<=\d)[, ](?=0\d\d\b)", "_", folded(text, "the bills").replace("$ ", "$"))
    if _TWO_WAYS.search(text):
        advice = "write each bill without a comma in it, and put a space between bills"
        raise InputError(f"{shown(text.replace('_', ','))} could be one bill or two; {advice}")
    items = re.split(" ?[,;] ?| ", text)
    for item in items:
        if item.startswith("0"):
            advice = "a shell takes $8 for a variable, so put '$80,000' in single quotes"
            raise InputError(f"no bill starts with 0, as {shown(item)} does; {advice}")
    bills = [amount(item) for item in items]
    small = [item for item in items if item.isdecimal() and int(item) < 1_000]
    if small and ("k" in text or max(bills) >= 10_000):
        advice = f"did you mean {small[0]}k? If not, write '${small[0]}'"
        raise InputError(f"{small[0]} is ${small[0]}, beside bills of thousands; {advice}")
    return bills


def printable(text: str) -> str:
    """Spell out the characters that a terminal or a page would obey instead of showing."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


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
    if _RUN_ON.match(spaced):
        raise InputError(f"{shown(name)} is two names; use straight quotes, not curly ones")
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
    if near := get_close_matches(key, keys, n=1):
        hint = f"did you mean {names[keys.index(near[0])]!r}?"
    elif names:
        hint = f"'players' has {joined(names)}"
    else:
        hint = "list the names in 'players', or write 'Seat 0' and so on"
    raise InputError(f"unknown player {shown(name)}; {hint}")
