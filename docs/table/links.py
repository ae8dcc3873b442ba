"""What a link holds, and the page that it stands for."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import NamedTuple

from dicespec import InputError
from dicespec.core.checks import whole
from dicespec.engine.text import MAX_BYTES, number

Link = dict[str, str]
TITLES = {"las-vegas": "Las Vegas", "ricochet": "Ricochet"}


class Page(NamedTuple):
    """What to show, and the link that holds it.

    If it ``goes_on``, chance or a bot acts next. A ``job`` is slow work for the second worker.
    """

    name: str
    link: Link
    title: str
    html: str
    goes_on: bool = False
    job: str = ""


def in_range(text: str, name: str, low: int, high: int) -> int:
    """Read a link's number."""
    return whole(number(text, name), name, low, high)


def packed(text: str) -> str:
    """Make a record short enough for a link."""
    return urlsafe_b64encode(zlib.compress(text.encode(errors="replace"))).decode().rstrip("=")


def unpacked(code: str) -> bytes:
    """Read no more of a link's record than shows that it is over the limit."""
    reader = zlib.decompressobj()
    try:
        text = reader.decompress(urlsafe_b64decode(code + "=="), MAX_BYTES + 1)
    except (ValueError, zlib.error):
        text = b""
    if not reader.eof and len(text) <= MAX_BYTES:
        raise InputError("the link's record is missing, cut short or altered; copy the whole link")
    return text
