"""The table in a browser. This package runs in a worker, and turns a link into a page."""

import json
from collections.abc import Callable
from urllib.parse import parse_qs, urlencode

from dicespec import InputError, RuleViolation
from dicespec.core.checks import one_of

from . import advice, forms, games
from .links import Link, Page, unpacked
from .markup import cite, tag

#: Each page, and the parameters that its link may have.
PAGES: dict[str, tuple[Callable[[Link], Page], list[str]]] = {
    "payout": (forms.payout, ["bills", "dice", "white", "names"]),
    "new": (forms.new_game, ["game", "names", "bots", "variants", "seed", *forms.SWITCHES]),
    "open": (forms.open_record, ["text"]),
    "play": (games.play, ["seed", "record", "pick", "think"]),
    "record": (games.referee, ["example", "number", "record", "at", "pick", "think"]),
}


def show(address: str, change: str) -> str:
    """Make the page for what follows a link's ``#``, after a tap's ``change``. Both ways, JSON."""
    try:
        name, _, query = address.partition("?")
        _, known = PAGES[one_of(name, PAGES, "page")]
        given = parse_qs(query).items()
        link = {one_of(key, known, "parameter"): ",".join(values) for key, values in given}
        link |= json.loads(change)
        make, _ = PAGES[link.pop("page", name)]
        page = make({key: value for key, value in link.items() if value})
    except InputError as error:
        return json.dumps({"problem": tag("p", str(error)[:1].upper(), str(error)[1:])})
    except RuleViolation as error:
        refusal = tag("p", f"Not allowed: {error.message}. ", cite(error.clause))
        return json.dumps({"problem": refusal})
    query = urlencode({key: value for key, value in page.link.items() if value}, safe=",:")
    return json.dumps({**page._asdict(), "link": f"{page.name}?{query}".removesuffix("?")})


def think(job: str, progress: Callable[[int, int], object]) -> str:
    """Make the HTML of a hint or a review, which a page has asked for."""
    kind, record, effort = job.split()
    story = games.story_of(unpacked(record))
    return (advice.hint if kind == "hint" else advice.review)(story, int(effort), progress)
